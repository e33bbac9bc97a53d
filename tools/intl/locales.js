// Every shipped locale's records, each stored as its differences from an earlier locale, and the shared records.
import { readdirSync } from "node:fs";
import { addDateRecords } from "./date_records.js";
import { addNumberRecords, UNITS } from "./number_records.js";
import { cArray, cRecords, fields, recordText } from "./output.js";
import { allLocales, entriesOf, LANGUAGES, likelySubtags, readJson, regionOf, shippedLocales, supplemental } from "./sources.js";

const MAX_DEPTH = 5;

function differences(records, parent) {
  const keys = new Set([...records.keys(), ...parent.keys()]);
  return new Map([...keys].map((key) => [key, records.get(key) ?? ""]).filter(([key, value]) => value !== (parent.get(key) ?? "")));
}

const sizeOf = (records) => [...records].reduce((size, record) => size + Buffer.byteLength(record.join(" ")) + 1, 0);
const languageOf = (tag) => tag.split("-")[0];

function buildLocales(zones) {
  const locales = [];
  const rank = (tag) => (tag === "en" ? 0 : /\d/.test(tag) ? 1.5 : tag.split("-").length);
  for (const tag of shippedLocales.toSorted((left, right) => rank(left) - rank(right))) {
    const records = new Map();
    addNumberRecords(records, tag);
    addDateRecords(records, tag, zones);
    const relatives = locales.filter((other) => other.depth < MAX_DEPTH && (["en", "nb"].includes(other.tag) || languageOf(other.tag) === languageOf(tag)));
    const [best] = [undefined, ...relatives]
      .map((parent) => ({ parent, own: differences(records, parent?.records ?? new Map()) }))
      .map((choice) => ({ ...choice, cost: sizeOf(choice.own) + 300 * (choice.parent?.depth ?? 0) }))
      .sort((left, right) => left.cost - right.cost);
    locales.push({ tag, records, ...best, depth: (best.parent?.depth ?? 0) + 1 });
  }
  return locales;
}

/** Tags that CLDR knows map to a shipped locale and their region, or to "-". */
function addTags(records, locales) {
  const defaults = readJson("cldr-core/defaultContent.json").defaultContent;
  const indexOf = (tag) => locales.findIndex((locale) => locale.tag === tag);
  // ICU has Bokmål under no region, and reports it so.
  for (const tag of [...allLocales, ...defaults].filter((name) => !name.startsWith("nb-"))) {
    const index = indexOf(defaults.includes(tag) ? tag.replace(/-[^-]+$/, "") : tag);
    if (index >= 0) {
      records.set(`t${tag}`, fields(index, regionOf(tag)));
      const [language, script, region] = tag.split("-");
      if (region && (likelySubtags[`${language}-${region}`] ?? likelySubtags[language]).includes(script))
        records.set(`t${language}-${region}`, fields(index, region));
    } else if (tag !== "und" && (LANGUAGES.includes(languageOf(tag)) || !tag.includes("-"))) {
      records.set(`t${tag}`, "-");
    }
  }
}

function addAliases(records) {
  const { alias } = supplemental("aliases").metadata;
  const kinds = { l: alias.languageAlias, s: alias.scriptAlias, r: alias.territoryAlias, v: alias.variantAlias, d: alias.subdivisionAlias };
  for (const [letter, aliases] of Object.entries(kinds)) {
    for (const [from, { _replacement: to }] of entriesOf(aliases)) {
      if (letter !== "r" || !/^[A-Z]{3}$/.test(from)) records.set(`a${letter}${from.toLowerCase()}`, fields(...to.toLowerCase().split(" ")));
    }
  }
  // Where a region has split, the language chooses among its successors.
  const successors = new Set(Object.values(alias.territoryAlias).flatMap(({ _replacement: to }) => (to.includes(" ") ? to.split(" ").slice(1) : [])));
  for (const [tag, likely] of Object.entries(likelySubtags)) {
    if (/^([a-z]{2}|und-[A-Z][a-z]{3})$/.test(tag) && successors.has(regionOf(likely)))
      records.set(`ah${tag.toLowerCase()}`, regionOf(likely).toLowerCase());
  }
  for (const file of readdirSync(new URL("node_modules/cldr-bcp47/bcp47", import.meta.url))) {
    for (const [key, values] of Object.values(readJson(`cldr-bcp47/bcp47/${file}`).keyword).flatMap(entriesOf)) {
      for (const [value, { _preferred, _alias = "" }] of entriesOf(values)) {
        const aliases = _preferred ? [value] : _alias.toLowerCase().split(" ");
        for (const from of aliases.filter((name) => /^\w{3,8}(-\w{3,8})*$/.test(name) && name !== (_preferred ?? value)))
          records.set(`ak${key}-${from}`, _preferred ?? value);
      }
    }
  }
}

function sharedRecords(locales) {
  const records = new Map();
  addTags(records, locales);
  addAliases(records);
  records.set("languages", LANGUAGES.join(", "));
  records.set("units", fields(...UNITS));
  const calendars = entriesOf(readJson("cldr-bcp47/bcp47/calendar.json").keyword.u.ca);
  records.set("calendars", fields(...calendars.map(([name]) => name)));
  for (const [name, { _digits }] of entriesOf(supplemental("numberingSystems").numberingSystems)) {
    if (_digits) records.set(`n${name}`, _digits);
  }
  for (const [code, { _digits }] of entriesOf(supplemental("currencyData").currencyData.fractions)) {
    if (_digits !== "2") records.set(`$${code}`, _digits);
  }
  // A currency symbol that ends in one of these needs no space before a digit.
  const symbols = locales.flatMap((locale) => [...locale.own].filter(([key]) => key.startsWith("$")).map(([, value]) => value));
  records.set("signs", [...new Set(symbols.join("").match(/[^\P{S}|]|\p{Z}/gu))].sort().join(""));
  return records;
}

export function localeTables(zones) {
  const locales = buildLocales(zones);
  let offset = 0;
  const rows = locales.map(({ own, parent }) => [(offset += sizeOf(own)) - sizeOf(own), sizeOf(own), locales.indexOf(parent)]);
  const text = locales.map(({ tag, own }) => `/* ${tag} */\n${recordText(own)}`).join("\n");
  return `static const char locale_text[] =\n${text};\n\n${cArray("LocaleData", "locale_rows", rows)}${cRecords("shared_text", sharedRecords(locales))}`;
}
