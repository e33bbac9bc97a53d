// A locale's records for dates, zones, relative times and lists.
import { fields, pluralFields } from "./output.js";
import { entriesOf, localeData, regionOf, supplemental } from "./sources.js";

const STYLES = ["full", "long", "medium", "short"];
const PERIODS = "am pm noon morning1 morning2 afternoon1 afternoon2 evening1 evening2 night1 night2".split(" ");
const { timeData } = supplemental("timeData");
const { dayPeriodRuleSet } = supplemental("dayPeriods");
const { primaryZones } = supplemental("primaryZones");

/** Scripts split and parse dates at plain spaces, so V8 writes one for CLDR's narrow no-break space. */
const plain = (text) => (text._value ?? text).replaceAll("\u202f", " ");

function addNames(records, calendar) {
  const set = (key, names) => records.set(key, fields(...names.map((name) => plain(name ?? ""))));
  for (const [length, width, eras] of [[3, "abbreviated", "eraAbbr"], [4, "wide", "eraNames"], [5, "narrow", "eraNarrow"]]) {
    set(`dM${length}`, Object.values(calendar.months.format[width]));
    set(`dL${length}`, Object.values(calendar.months["stand-alone"][width]));
    set(`dE${length}`, Object.values(calendar.days.format[width]));
    set(`dc${length}`, Object.values(calendar.days["stand-alone"][width]));
    set(`dG${length}`, [calendar.eras[eras][0], calendar.eras[eras][1]]);
    set(`da${length}`, PERIODS.map((period) => calendar.dayPeriods.format[width][period]));
  }
}

function addClock(records, locale) {
  const language = locale.split("-")[0];
  const region = regionOf(locale);
  const { _preferred, _allowed } = timeData[`${language}-${region}`] ?? timeData[region] ?? timeData["001"];
  const rules = dayPeriodRuleSet[locale] ?? dayPeriodRuleSet[language];
  const periodAt = (hour) =>
    PERIODS.findIndex((period) => {
      const [from, before] = [rules[period]?._from, rules[period]?._before].map((clock) => parseInt(clock));
      return from < before ? hour >= from && hour < before : hour >= from || hour < before;
    });
  const periods = Array.from({ length: 24 }, (_, hour) => periodAt(hour).toString(16)).join("");
  records.set("dh", fields(_preferred, _allowed.includes("K") ? "K" : "h", periods, rules.noon ? "1" : ""));
}

function addPatterns(records, calendar, fieldNames) {
  const { availableFormats, appendItems, intervalFormats } = calendar.dateTimeFormats;
  const styles = (patterns) => fields(...STYLES.map((style) => plain(patterns[style])));
  records.set("dd", styles(calendar.dateFormats));
  records.set("dt", styles(calendar.timeFormats));
  records.set("dg", styles(calendar["dateTimeFormats-atTime"].standard));
  records.set("di", fields(plain(intervalFormats.intervalFormatFallback), plain(calendar.dateTimeFormats.medium)));

  const isUsable = (skeleton) => /^[GyMEcdaBhHKkmsvzZ]+$/.test(skeleton);
  for (const [skeleton, pattern] of entriesOf(availableFormats)) {
    if (isUsable(skeleton)) records.set(`f${skeleton}`, plain(pattern));
  }
  for (const [skeleton, patterns] of entriesOf(intervalFormats)) {
    if (!isUsable(skeleton)) continue;
    const find = (letters) => plain([...letters].map((letter) => patterns[letter]).find(Boolean) ?? "");
    records.set(`i${skeleton}`, fields(...["G", "y", "M", "d", "aB", "hH", "m"].map(find)));
  }

  const appended = { era: "Era", year: "Year", month: "Month", weekday: "Day-Of-Week", day: "Day", dayperiod: "",
    hour: "Hour", minute: "Minute", second: "Second", fraction: "", zone: "Timezone" };
  const append = ([field, item]) =>
    (appendItems[item] ?? "{0} ├{2}: {1}┤").replace("{2}", `'${fieldNames[field]?.displayName ?? "F14"}'`);
  records.set("dp", fields(...Object.entries(appended).map(append)));
}

function addZones(records, locale, { zones, metazones }) {
  const names = localeData("dates", locale, "timeZoneNames").dates.timeZoneNames;
  const { territories } = localeData("localenames", locale, "territories").localeDisplayNames;
  const variants = (entry) => ["long", "short"].flatMap((width) => ["standard", "daylight", "generic"].map((kind) => entry?.[width]?.[kind]));
  records.set("z", fields(names.gmtFormat, ...names.hourFormat.split(";"), names.regionFormat, names.fallbackFormat));
  for (const [index, name] of metazones.entries()) records.set(`m${index}`, fields(...variants(names.metazone[name])));
  for (const [index, { name, region }] of zones.entries()) {
    const entry = name.split("/").reduce((node, part) => node?.[part], names.zone);
    const isAlone = zones.filter((zone) => zone.region === region).length === 1 || primaryZones[region] === name;
    const city = entry?.exemplarCity ?? name.split("/").at(-1).replaceAll("_", " ");
    const place = region && (isAlone ? (territories[region] ?? region) : city);
    records.set(`z${index}`, fields(place, ...variants(entry)));
  }
}

const WIDTHS = { l: "", s: "-short", n: "-narrow" };

function addRelativeTimes(records, fieldNames) {
  for (const unit of "second minute hour day week month quarter year".split(" ")) {
    for (const [letter, suffix] of Object.entries(WIDTHS)) {
      const field = fieldNames[unit + suffix];
      records.set(`r${letter}${unit}`, fields(...[-2, -1, 0, 1, 2].map((offset) => field[`relative-type-${offset}`])));
      records.set(`r${letter}${unit}+`, pluralFields(field["relativeTime-type-future"], "relativeTimePattern-count-"));
      records.set(`r${letter}${unit}-`, pluralFields(field["relativeTime-type-past"], "relativeTimePattern-count-"));
    }
  }
}

function addLists(records, locale) {
  const { listPatterns } = localeData("misc", locale, "listPatterns");
  for (const [type, name] of Object.entries({ c: "standard", d: "or", u: "unit" })) {
    for (const [letter, suffix] of Object.entries(WIDTHS)) {
      const patterns = listPatterns[`listPattern-type-${name}${suffix}`];
      records.set(`l${letter}${type}`, fields(patterns[2], patterns.start, patterns.middle, patterns.end));
    }
  }
}

export function addDateRecords(records, locale, zones) {
  const calendar = localeData("dates", locale, "ca-gregorian").dates.calendars.gregorian;
  const fieldNames = localeData("dates", locale, "dateFields").dates.fields;
  addNames(records, calendar);
  addClock(records, locale);
  addPatterns(records, calendar, fieldNames);
  addZones(records, locale, zones);
  addRelativeTimes(records, fieldNames);
  addLists(records, locale);
}
