// Every standard option of Intl's constructors, with the Gregorian calendar and each locale's own digits.
import { code, raw } from "../random.mjs";
import { instant, LATIN, locale, number, SCRIPTS, zone } from "../values.mjs";

const BOOLEANS = [true, false];
const WIDTHS = "long short narrow";
const MATCHER = { localeMatcher: ["lookup", "best fit"] };
const CURRENCIES = Intl.supportedValuesOf("currency");
const UNITS = Intl.supportedValuesOf("unit");

const construct = (random, name, options) => raw(code`new Intl.${raw(name)}(${locale(random)}, ${{ ...options, ...random.options(0.05, MATCHER) }})`);

function digitOptions(random) {
  const options = random.options(0.15, {
    notation: "standard scientific engineering compact compact compact",
    compactDisplay: "short long",
    minimumIntegerDigits: [1, 2, 5],
    minimumFractionDigits: [0, 1, 2, 2, 4],
    maximumFractionDigits: [0, 1, 2, 2, 4, 20],
    minimumSignificantDigits: [1, 2, 3],
    maximumSignificantDigits: [1, 3, 5, 21],
    roundingPriority: "auto morePrecision lessPrecision",
    roundingMode: "ceil floor expand trunc halfCeil halfFloor halfExpand halfTrunc halfEven",
    trailingZeroDisplay: "auto stripIfInteger",
  });
  if (random.chance(0.05)) {
    options.roundingIncrement = random.pick([2, 5, 10, 20, 25, 50, 100, 250, 5000]);
    options.minimumFractionDigits = options.maximumFractionDigits = random.integer(0, 3);
  }
  return options;
}

function numberOptions(random) {
  const style = random.pick([undefined, "decimal", "percent", "currency", "currency", "unit"]);
  const options = { style, ...digitOptions(random) };
  if (style === "currency") {
    options.currency = random.pick(random.chance(0.7) ? "USD EUR GBP JPY CNY INR CHF SEK BRL CAD KRW KWD usd" : CURRENCIES);
    Object.assign(options, random.options(0.4, { currencyDisplay: "symbol narrowSymbol code name", currencySign: "standard accounting" }));
  } else if (style === "unit") {
    options.unit = random.list(1, 2, () => random.pick(UNITS)).join("-per-");
    Object.assign(options, random.options(0.7, { unitDisplay: WIDTHS }));
  }
  return { ...options, ...random.options(0.2, { useGrouping: [true, false, "always", "auto", "min2"], signDisplay: "auto never always exceptZero negative" }) };
}

export function NumberFormat(random) {
  const options = numberOptions(random);
  const format = construct(random, "NumberFormat", options);
  const exact = `${random.integer(-1e9, 1e9)}${random.integer(1e14, 1e15)}`;
  const value = random.chance(0.95) ? number(random) : random.pick([BigInt(exact), `${exact}.125`]);
  return random.pick([
    () => code`${format}.format(${value})`,
    () => code`${format}.format(${value})`,
    () => code`(${value}).toLocaleString(${locale(random)}, ${options})`,
    () => code`${format}.formatToParts(${value})`,
    () => (random.chance(0.5) ? code`${format}.resolvedOptions()` : code`(${value}).toLocaleString(${locale(random)})`),
  ])();
}

export function NumberFormatRange(random) {
  const format = construct(random, "NumberFormat", numberOptions(random));
  const start = number(random);
  const end = random.pick([start, start + 1, start * 3, number(random)]);
  return code`${format}.${raw(random.pick("formatRange formatRange formatRangeToParts"))}(${start}, ${end})`;
}

function dateOptions(random) {
  const digits = "numeric 2-digit";
  const date = () => ({
    ...random.options(0.75, { year: digits, month: `${digits} ${WIDTHS} long short`, day: digits }),
    ...random.options(0.3, { weekday: WIDTHS }),
    ...random.options(0.08, { era: WIDTHS }),
  });
  const time = () => ({
    ...random.options(0.85, { hour: digits, minute: digits }),
    ...random.options(0.4, { second: digits }),
    ...random.options(0.08, { dayPeriod: WIDTHS, fractionalSecondDigits: [1, 2, 3] }),
    ...random.options(0.3, { timeZoneName: "short long shortOffset longOffset shortGeneric longGeneric" }),
  });
  const styles = () => random.options(0.7, { dateStyle: "full long medium short", timeStyle: "full long medium short" });
  return {
    ...random.pick([() => ({}), date, time, () => ({ ...date(), ...time() }), styles])(),
    ...(random.chance(0.7) && { timeZone: zone(random) }),
    ...random.options(0.12, { hour12: BOOLEANS, hourCycle: "h11 h12 h23 h24" }),
    ...random.options(0.03, { calendar: "gregory", formatMatcher: ["basic", "best fit"] }),
  };
}

export function DateTimeFormat(random) {
  const options = dateOptions(random);
  const format = construct(random, "DateTimeFormat", options);
  const method = raw(random.pick("toLocaleString toLocaleDateString toLocaleTimeString"));
  return random.pick([
    () => code`${format}.format(${instant(random)})`,
    () => code`new Date(${instant(random)}).${method}(${locale(random)}, ${options})`,
    () => (random.chance(0.7) ? code`${format}.formatToParts(${instant(random)})` : code`${format}.resolvedOptions()`),
  ])();
}

export function DateTimeFormatRange(random) {
  const format = construct(random, "DateTimeFormat", dateOptions(random));
  const start = instant(random);
  const end = start + Math.floor(random.fraction() * random.pick([1e4, 36e5, 4e7, 1e9, 1e10, 1e11]));
  return code`${format}.${raw(random.pick("formatRange formatRange formatRangeToParts"))}(${start}, ${end})`;
}

export function Collator(random) {
  const options = random.options(0.25, {
    usage: "sort sort search",
    sensitivity: "base accent case variant",
    numeric: BOOLEANS,
    caseFirst: "upper lower false",
    ignorePunctuation: BOOLEANS,
  });
  Object.assign(options, random.options(0.05, { collation: "phonebk pinyin stroke trad emoji eor zhuyin unihan" }));
  const collator = construct(random, "Collator", options);
  const letters = random.chance(0.6) ? LATIN : random.chance(0.8) ? random.pick(SCRIPTS) : [...LATIN, ...SCRIPTS.flat()];
  const stem = random.text(0, 2, letters);
  const words = random.list(2, 8, () => stem + random.text(0, 3, letters));
  return random.pick([
    () => code`${words}.sort(${collator}.compare)`,
    () => code`${words[0]}.localeCompare(${words[1]}, ${locale(random)}, ${options})`,
    () => (random.chance(0.2) ? code`${collator}.resolvedOptions()` : code`${words}.sort((left, right) => left.localeCompare(right))`),
  ])();
}

export function PluralRules(random) {
  const rules = construct(random, "PluralRules", { ...random.options(0.5, { type: "cardinal ordinal" }), ...(random.chance(0.4) && digitOptions(random)) });
  if (random.chance(0.8)) return code`${rules}.select(${number(random)})`;
  return random.chance(0.7) ? code`${rules}.selectRange(${number(random)}, ${number(random)})` : code`${rules}.resolvedOptions()`;
}

export function RelativeTimeFormat(random) {
  const format = construct(random, "RelativeTimeFormat", random.options(0.6, { style: WIDTHS, numeric: "always auto" }));
  const unit = random.pick("second minute hour day week month quarter year") + random.pick(["", "s"]);
  const value = random.chance(0.5) ? random.integer(-3, 3) : number(random);
  return random.chance(0.05) ? code`${format}.resolvedOptions()` : code`${format}.${raw(random.pick("format format formatToParts"))}(${value}, ${unit})`;
}

export function ListFormat(random) {
  const format = construct(random, "ListFormat", random.options(0.7, { style: WIDTHS, type: "conjunction disjunction unit" }));
  const items = random.list(0, 5, () => random.pick("Ana Iris hijo hielo otro Hotel 8 11 110 東京 Юля علي"));
  return random.chance(0.05) ? code`${format}.resolvedOptions()` : code`${format}.${raw(random.pick("format format formatToParts"))}(${items})`;
}

export function Segmenter(random) {
  const granularity = random.pick([undefined, "grapheme", "word", "sentence"]);
  const segmenter = construct(random, "Segmenter", { granularity });
  const spaced = SCRIPTS.filter((letters) => !/[\p{sc=Han}]/u.test(letters.join("")));
  const letters = [...LATIN, ...random.pick(granularity === "word" ? spaced : SCRIPTS)];
  const marks = [" ", " ", " ", ". ", ", ", "? ", "! ", "\n", ": ", ":", "@", " (", ") ", '" ', "3.14", "etc. ", "'s "];
  const text = random.list(0, 6, () => random.text(1, 5, letters) + random.pick(marks)).join("");
  if (random.chance(0.2)) return code`${segmenter}.segment(${text}).containing(${random.integer(-1, text.length)})`;
  return code`Array.from(${segmenter}.segment(${text}), (part) => [part.segment, part.isWordLike])`;
}

export function LocaleTags(random) {
  const text = random.text(0, 5, [..."aIİıiΣσςßǅJ ", "\u0307", "\u0301"]);
  const tag = [
    random.pick("en EN de zh iw sh no pt sr und e"),
    ...random.list(0, 2, () => random.pick("US gb Hant latn DD SU 419 840 1996 posix u-ca-gregory u-kn-true u-hc-h23 u-co-phonebk x-private")),
  ].join("-");
  return random.pick([
    () => code`${text}.${raw(random.pick("toLocaleUpperCase toLocaleLowerCase"))}(${locale(random)})`,
    () => code`Intl.getCanonicalLocales(${tag})`,
    () => code`Intl.DateTimeFormat.supportedLocalesOf(${[locale(random), "zz", locale(random)]})`,
  ])();
}
