// Time zones: tzdata's compiled files, with CLDR's metazones, which name them, merged into their transitions.
import assert from "node:assert";
import { readFileSync } from "node:fs";
import { cArray, cRecords, fields, Numbering } from "./output.js";
import { entriesOf, readJson, supplemental } from "./sources.js";

const TIME_BIAS = 2 ** 32;

/** Reads the 64-bit part of a TZif file (RFC 8536). */
function readTzif(bytes) {
  const counts = (at) => [0, 1, 2, 3, 4, 5].map((index) => bytes.readUInt32BE(at + 20 + 4 * index));
  const [utc, standard, leaps, oldTimes, oldTypes, characters] = counts(0);
  const header = 44 + oldTimes * 5 + oldTypes * 6 + characters + leaps * 8 + standard + utc;
  const count = counts(header)[3];
  const start = header + 44;
  const type = (index) => {
    const at = start + 9 * count + 6 * index;
    return { offset: bytes.readInt32BE(at), daylight: bytes[at + 4] === 1 };
  };
  const periods = [{ from: -TIME_BIAS * 2, ...type(0) }];
  for (let index = 0; index < count; index++)
    periods.push({ from: Number(bytes.readBigInt64BE(start + 8 * index)), ...type(bytes[start + 8 * count + index]) });
  return { periods, footer: bytes.toString("latin1").split("\n").at(-2) };
}

function seconds(clock) {
  const [hours, minutes = 0, rest = 0] = clock.replace(/^[+-]/, "").split(":").map(Number);
  return (clock.startsWith("-") ? -1 : 1) * (hours * 3600 + minutes * 60 + rest);
}

/** The two yearly changes in a POSIX TZ string, earlier first, with their times made universal. */
function readRule(footer) {
  const [names, ...changes] = footer.split(",");
  if (changes.length === 0) return [];
  const [, standardText, daylightText] = names.split(/<[^>]*>|[A-Za-z]+/);
  const standard = 0 - seconds(standardText);
  const offsets = [daylightText ? 0 - seconds(daylightText) : standard + 3600, standard];
  return changes
    .map((change, index) => {
      const [, month, week, weekday, clock = "2"] = change.match(/^M(\d+)\.(\d)\.(\d)(?:\/(.*))?$/);
      const time = seconds(clock) - offsets[1 - index];
      return { month: month - 1, week: +week, weekday: +weekday, time, offset: offsets[index], daylight: index === 0 };
    })
    .sort((left, right) => left.month - right.month);
}

function changeTime({ month, week, weekday, time }, year) {
  const first = new Date(week === 5 ? Date.UTC(year, month + 1, -6) : Date.UTC(year, month, 7 * week - 6));
  return first / 1000 + ((weekday - first.getUTCDay() + 7) % 7) * 86400 + time;
}

function metazoneSpans(name) {
  const uses = name.split("/").reduce((node, part) => node?.[part], metaZones.metazoneInfo.timezone);
  const time = (text) => Date.parse(`${text.replace(" ", "T")}Z`) / 1000;
  return (Array.isArray(uses) ? uses : []).map(({ usesMetazone: use }) => ({
    name: use._mzone,
    from: use._from ? time(use._from) : 0,
    to: use._to ? time(use._to) : Infinity,
    daylightOffset: use._dstOffset && seconds(use._dstOffset),
  }));
}

/** tzdata calls a few winters "daylight saving time" with a negative shift. Names go by the clock. */
function isDaylight(periods, index) {
  const { offset, daylight } = periods[index];
  const around = [periods[index - 1], periods[index + 1]];
  const enclosed = (test) => around.every((other) => other && other.daylight !== daylight && test(other.offset));
  return daylight ? !enclosed((other) => other > offset) : enclosed((other) => other < offset);
}

const { metaZones } = supplemental("metaZones");

function describeZone(directory, file, name, metazones) {
  const { periods, footer } = readTzif(readFileSync(`${directory}/${file}`));
  const spans = metazoneSpans(name);
  const typeAt = (time, { offset }, daylight) => {
    const span = spans.find(({ from, to }) => from <= time && time < to);
    if (span?.daylightOffset !== undefined) daylight = offset === span.daylightOffset;
    return [offset, metazones.indexOf(span?.name ?? ""), +daylight];
  };
  const times = new Set([...periods.map(({ from }) => from), ...spans.flatMap(({ from, to }) => [from, to])]);
  const transitions = [];
  for (const time of [...times].filter(Number.isFinite).sort((left, right) => left - right)) {
    const index = periods.findLastIndex(({ from }) => from <= time);
    const type = typeAt(time, periods[index], isDaylight(periods, index));
    if (String(type) !== String(transitions.at(-1)?.type)) transitions.push({ time, type });
  }

  const rule = readRule(footer);
  for (const [index, change] of rule.entries())
    change.type = typeAt(2 ** 33, change, change.offset > rule[1 - index].offset);
  // Drops the transitions that the rule predicts, but for the first, from which it takes over.
  const predicted = Array.from({ length: 140 }, (_, year) =>
    rule.map((change) => ({ time: changeTime(change, 1960 + year), offset: change.offset, type: change.type })),
  ).flat();
  let index = predicted.findIndex(({ time }) => time === transitions.at(-1).time);
  const matches = (actual, expected) => actual?.time === expected?.time && String(actual.type) === String(expected.type);
  for (; index > 0 && matches(transitions.at(-2), predicted[index - 1]); index--) transitions.pop();
  return { transitions, rule };
}

/**
 * IANA gives zones that have agreed since 1970 one history, as Node does, but Debian builds in their earlier ones.
 * Returns a function from a zone to the one whose history it shares.
 */
function sharedHistories(directory) {
  const rows = (file) => [...readFileSync(`${directory}/${file}`, "utf8").matchAll(/^([A-Z,]+)\t\S+\t(\S+)/gm)];
  const [all, distinct] = [rows("zone.tab"), rows("zone1970.tab")];
  const since1970 = (name) => {
    const { periods } = readTzif(readFileSync(`${directory}/${name}`));
    const recent = periods.slice(periods.findLastIndex(({ from }) => from <= 0));
    const changes = recent.filter(({ offset }, index) => offset !== recent[index - 1]?.offset);
    return String(changes.map(({ from, offset }) => [Math.max(from, 0), offset]));
  };
  return (zone) => {
    const country = all.find(([, , name]) => name === zone)?.[1];
    if (!country || distinct.some(([, , name]) => name === zone)) return zone;
    return distinct.find(([, countries, name]) => countries.split(",").includes(country) && since1970(name) === since1970(zone))[2];
  };
}

export function readZones(directory) {
  const source = readFileSync(`${directory}/tzdata.zi`, "utf8");
  const names = [...source.matchAll(/^(?:Z|L \S+) (\S+)/gm)].map((match) => match[1]).filter((name) => name !== "Factory");
  const metazones = new Numbering();
  metazones.indexOf("");
  const zones = [];
  const historyOf = sharedHistories(directory);
  for (const [key, entry] of entriesOf(readJson("cldr-bcp47/bcp47/timezone.json").keyword.u.tz)) {
    const aliases = entry._alias?.split(" ") ?? [];
    const known = aliases.filter((alias) => names.includes(alias));
    if (known.length === 0 || entry._deprecated) continue;
    const primary = entry._iana ?? known[0];
    const region = entry._region ?? (key.length >= 5 && !/^utc|\d/.test(key) ? key.slice(0, 2).toUpperCase() : undefined);
    zones.push({ name: aliases[0], primary, aliases: known, region, ...describeZone(directory, historyOf(primary), aliases[0], metazones) });
  }
  zones.sort((left, right) => (right.name === "Etc/UTC") - (left.name === "Etc/UTC"));
  // ECMA-402 makes GMT another name of UTC.
  zones[0].aliases.push(...zones.splice(zones.findIndex(({ name }) => name === "Etc/GMT"), 1)[0].aliases);
  assert.deepEqual(names.filter((name) => !zones.some(({ aliases }) => aliases.includes(name))), []);
  return { version: source.match(/version (\S+)/)[1], zones, metazones: metazones.values };
}

export function zoneTables({ zones, metazones }) {
  const types = new Numbering();
  const rules = new Numbering();
  rules.indexOf([[0, 0, 0, 0, 0], [0, 0, 0, 0, 0]]);
  const [lowTimes, tags, rows] = [[], [], []];
  const names = new Map();
  for (const [index, { primary, aliases, transitions, rule }] of zones.entries()) {
    const changes = rule.map(({ time, type, month, week, weekday }) => [time, types.indexOf(type), month, week, weekday]);
    rows.push([tags.length, transitions.length, changes.length > 0 ? rules.indexOf(changes) : 0]);
    for (const { time, type } of transitions) {
      const biased = time + 2 * TIME_BIAS;
      lowTimes.push(biased % TIME_BIAS);
      tags.push(types.indexOf(type) * 4 + Math.floor(biased / TIME_BIAS));
    }
    const isListed = (name) => name === (index === 0 ? "UTC" : primary);
    for (const name of aliases) names.set(name.toLowerCase(), fields(name, index, isListed(name) ? "1" : ""));
  }

  // The zone that stands for each metazone: in the world at large, and in the regions that have their own.
  const references = new Map();
  for (const { mapZone } of metaZones.metazones) {
    const zone = zones.findIndex(({ aliases }) => aliases.includes(mapZone._type));
    references.set(`${metazones.indexOf(mapZone._other)}/${mapZone._territory}`, zone);
  }
  return (
    cArray("ZoneType", "zone_types", types.values) +
    cArray("YearlyRule", "yearly_rules", rules.values.map((changes) => [changes])) +
    cArray("ZoneHistory", "zone_histories", rows) +
    cArray("uint32_t", "transition_times", lowTimes) +
    cArray("uint16_t", "transition_tags", tags) +
    cRecords("zone_names", names) +
    cRecords("reference_zones", references)
  );
}
