// The locales, zones, numbers, instants and texts that the suites draw on.
import { readFileSync } from "node:fs";

const tables = readFileSync(new URL("../../src/web/intl/locale_tables.inc", import.meta.url), "utf8");
const LOCALES = Array.from(tables.matchAll(/^\/\* ([\w-]+) \*\/$/gm), (match) => match[1]);
const BY_LANGUAGE = Object.values(Object.groupBy(LOCALES, (tag) => tag.split("-")[0]));
const COMMON_LOCALES = `en-US en-GB en-CA en-AU en-IN de-DE de-CH fr-FR fr-CA es-ES es-MX it-IT pt-BR pt-PT nl-NL sv-SE nb-NO da-DK fi-FI
  pl-PL cs-CZ ru-RU uk-UA tr-TR ar-SA ar-EG hi-IN id-ID ja-JP ko-KR zh-CN zh-TW zh-HK`;

/** Half are the tags that scripts mostly use. The rest are any shipped locale of any language. */
export const locale = (random) => random.pick(random.chance(0.5) ? COMMON_LOCALES : random.pick(BY_LANGUAGE));

export const ZONES = Intl.supportedValuesOf("timeZone");
const OTHER_ZONES = "UTC utc Etc/UTC GMT Asia/Kolkata Europe/Kyiv US/Pacific america/new_york Etc/GMT+5 EST5EDT +05:30 -08";
export const zone = (random) => random.pick(random.chance(0.9) ? ZONES : OTHER_ZONES);

export function number(random) {
  const sign = random.chance(0.25) ? -1 : 1;
  return random.pick([
    () => random.pick([0, -0, 1, 2, 0.5, 1.005, 2.5, 999.9995, 999999, 1e6, 1e21, 1e-7, NaN, Infinity, -Infinity]),
    () => sign * random.integer(0, 125),
    () => (sign * random.integer(0, 1e6)) / 100,
    () => sign * random.integer(1, 999) * 10 ** random.integer(0, 14),
    () => sign * random.fraction() * 10 ** random.integer(-5, 16),
  ])();
}

/** Mostly from 1970 to 2040, and one in ten from the years -500 to 2500. */
export function instant(random) {
  const [first, last] = random.chance(0.9) ? [1970, 2040] : [-500, 2500];
  const time = random.integer(Date.UTC(first, 0), Date.UTC(last, 0));
  return random.chance(0.2) ? time - (time % 3600000) : time;
}

export const LATIN = [..."aaabcdeeehilnorsstuvwyzAABCEHILNOSZ  -_.,'&0012789áàâäãåæçčďéèêëěğíıİñńóöõøőœřśšşßťúüůýźżžÁÄÅÆÇČÉÑÖØŠÜŽłŁ", "ch", "Ch", "aa", "e\u0301"];
export const SCRIPTS = [
  [..."абвгґдеёєжиіїйкоуыьэяАБГЕЁИЙЯ "],
  [..."αβγάέσςωΑΣΩ "],
  [..."ابتثجحةىيأإآءَُ١٢ "],
  [..."अआकखगमरािीुंँ़्१ "],
  [..."あいかがきゃっはばぱんアイカガッーｱ亜愛東京大阪山田"],
  [..."가각간나다라한국어김이박韓國"],
  [..."中国文北京上海张王李赵刘陈爱重长國張"],
  ["😀", "👍🏽", "👨‍👩‍👧", "🇳🇴", "🇸", "❤️", "€", "$", "©", "½", "ﬁ", "\t", "\r\n", "\u200b", "\u00a0", "a", "1"],
];
