// A locale's records for numbers, currencies, units and plurals.
import { fields, pluralFields } from "./output.js";
import { entriesOf, localeData, readXml, supplemental } from "./sources.js";

/** The units that ECMA-402 sanctions. */
export const UNITS = `acre bit byte celsius centimeter day degree fahrenheit fluid-ounce foot gallon gigabit gigabyte
  gram hectare hour inch kilobit kilobyte kilogram kilometer liter megabit megabyte meter microsecond mile
  mile-scandinavian milliliter millimeter millisecond minute month nanosecond ounce percent petabyte pound second
  stone terabit terabyte week yard year`.split(/\s+/);

const rootXml = readXml("main/root.xml");

/** The symbols that a numbering system has in locales that say nothing of it. */
function rootSymbols(system) {
  const element = rootXml.match(new RegExp(`<symbols numberSystem="${system}">(.*?)</symbols>`, "s"))[1];
  return Object.fromEntries([...element.matchAll(/<(\w+)>(.*?)</g)].map((match) => match.slice(1)));
}

function addSymbols(records, numbers) {
  const own = Object.keys(numbers).flatMap((key) => key.match(/^symbols-numberSystem-(\w+)$/)?.[1] ?? []);
  for (const system of new Set([...own, "arab", "arabext"])) {
    const part = (name) => numbers[`${name}-numberSystem-${own.includes(system) ? system : "latn"}`];
    const symbols = own.includes(system) ? part("symbols") : rootSymbols(system);
    const names = "decimal group percentSign plusSign minusSign approximatelySign exponential infinity nan currencyDecimal currencyGroup";
    const { standard, accounting } = part("currencyFormats");
    const patterns = [part("decimalFormats").standard, part("percentFormats").standard, standard, accounting];
    records.set(`n.${system}`, fields(...names.split(" ").map((name) => symbols[name]), ...patterns, part("miscPatterns").range));
  }
  records.set("n", fields(numbers.defaultNumberingSystem, numbers.minimumGroupingDigits));
}

function addCompact(records, numbers) {
  const { short, long } = numbers[`decimalFormats-numberSystem-${numbers.defaultNumberingSystem}`];
  const currency = numbers[`currencyFormats-numberSystem-${numbers.defaultNumberingSystem}`];
  const latin = numbers["currencyFormats-numberSystem-latn"];
  const styles = { s: short.decimalFormat, l: long.decimalFormat, c: (currency.short ?? latin.short).standard };
  for (const [letter, patterns] of Object.entries(styles)) {
    for (let magnitude = 3; patterns[`1${"0".repeat(magnitude)}-count-other`]; magnitude++)
      records.set(`k${letter}${magnitude}`, pluralFields(patterns, `1${"0".repeat(magnitude)}-count-`));
  }
  records.set("N", pluralFields({ ...latin, ...currency }, "unitPattern-count-") || "{0} {1}");
}

function addCurrencies(records, locale) {
  for (const [code, currency] of entriesOf(localeData("numbers", locale, "currencies").numbers.currencies)) {
    const symbol = currency.symbol === code ? "" : currency.symbol;
    const narrow = currency["symbol-alt-narrow"] === symbol ? "" : currency["symbol-alt-narrow"];
    records.set(`$${code}`, fields(symbol, narrow, currency.pattern, currency.decimal, currency.group));
    records.set(`N${code}`, pluralFields({ "displayName-count-other": currency.displayName, ...currency }, "displayName-count-"));
  }
}

function addUnits(records, locale) {
  const { units } = localeData("units", locale, "units");
  for (const width of ["long", "short", "narrow"]) {
    for (const [key, unit] of entriesOf(units[width])) {
      const name = key.slice(key.indexOf("-") + 1);
      const parts = name.split("-per-");
      if (parts.length > 2 || !parts.every((part) => UNITS.includes(part))) continue;
      records.set(`u${width[0]}${name}`, pluralFields(unit, "unitPattern-count-"));
      if (parts.length === 1) records.set(`u${width[0]}/${name}`, unit.perUnitPattern ?? "");
    }
    records.set(`u${width[0]}/`, units[width].per.compoundUnitPattern);
  }
}

const cardinals = supplemental("plurals")["plurals-type-cardinal"];
const ordinals = supplemental("ordinals")["plurals-type-ordinal"];
const ranges = supplemental("pluralRanges").plurals;
const FORMS = ["other", "one", "few", "many", "two", "zero"];

function compactRule(rule = "") {
  const condition = rule.split("@")[0].replaceAll(" or ", ";").replaceAll(" and ", "&");
  return condition.replaceAll("!=", "!").replaceAll("..", "-").replaceAll(" ", "");
}

function addPlurals(records, locale) {
  const find = (table) => table[locale] ?? table[locale.split("-")[0]] ?? {};
  const rules = (table) => fields(...FORMS.map((form) => compactRule(table[`pluralRule-count-${form}`])));
  records.set("Pc", rules(find(cardinals)));
  records.set("Po", rules(find(ordinals)));
  const formOfRange = (start, end) => FORMS.indexOf(find(ranges)[`pluralRange-start-${start}-end-${end}`] ?? "other");
  records.set("Pr", FORMS.flatMap((start) => FORMS.map((end) => formOfRange(start, end))).join(""));
}

export function addNumberRecords(records, locale) {
  const { numbers } = localeData("numbers", locale, "numbers");
  addSymbols(records, numbers);
  addCompact(records, numbers);
  addCurrencies(records, locale);
  addUnits(records, locale);
  addPlurals(records, locale);
}
