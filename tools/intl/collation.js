// The root order and the locales' tailorings of it. src/web/intl/collation.c describes the formats.
import assert from "node:assert";
import { cArray, cRecords, Numbering } from "./output.js";
import { LANGUAGES, readXml } from "./sources.js";
import { readRules, Tailoring } from "./tailoring.js";

const UPPER_TERTIARIES = [0x08, 0x09, 0x0a, 0x0b, 0x0c, 0x0e, 0x11, 0x12, 0x1d];
const FIRST_IMPLICIT = 0xfb00;
const [FIRST_RANKED, RANKED_COUNT] = [0x4e00, 0x5200];
const TYPE_NAMES = { phonebook: "phonebk", traditional: "trad", dictionary: "dict" };
const LACKING_TYPES = ["unihan", "zhuyin", "searchjl", "compat"];

function readRoot() {
  const root = new Map();
  let lastVariable = 0;
  for (const [, codes, list] of readXml("uca/allkeys_CLDR.txt").matchAll(/^([0-9A-F ]+); (\S+)/gm)) {
    const text = String.fromCodePoint(...codes.trim().split(" ").map((hex) => parseInt(hex, 16)));
    const elements = [];
    for (const [, mark, ...hex] of list.matchAll(/\[(.)(\w+)\.(\w+)\.(\w+)\]/g)) {
      const [primary, secondary, tertiary] = hex.map((digits) => parseInt(digits, 16));
      if (mark === "*") lastVariable = Math.max(lastVariable, primary);
      // An ideograph's weight comes in two halves, which spell its code point.
      if (primary > 0 && secondary === 0) elements.at(-1).ideograph = ((elements.at(-1).weights[0].root & 0x3f) << 15) | (primary & 0x7fff);
      else if (tertiary > 0) elements.push({ weights: [primary, secondary, tertiary].map((root) => ({ root })), letterCase: UPPER_TERTIARIES.includes(tertiary) ? 2 : 0 });
    }
    if (text === text.normalize("NFD") || [...text].length > 1) root.set(text.normalize("NFD"), elements);
  }
  return { root, lastVariable };
}

function packRoot({ weights: [primary, secondary, tertiary], ideograph }) {
  if (ideograph) return 2 ** 31 + ideograph * 32 + tertiary.root;
  return (primary.root << 14) | (secondary.root << 5) | tertiary.root;
}

function packTailored({ weights, letterCase }) {
  const [primary, secondary, tertiary] = weights.map((weight, level) => {
    const [place, room] = [(weight.gap?.indexOf(weight) ?? -1) + 1, [4096, 128, 512][level]];
    assert(place < room);
    return BigInt(weight.root * room + place);
  });
  return `0x${((primary << 32n) | (secondary << 16n) | (BigInt(letterCase) << 14n) | tertiary).toString(16)}`;
}

const codesOf = (text) => [...text].map((character) => character.codePointAt(0));
const byCodePoints = ([left], [right]) => Buffer.compare(Buffer.from(left), Buffer.from(right));

function rootTables(root) {
  const [runs, expansions] = [[], []];
  for (const [text, elements] of [...root].filter(([key]) => codesOf(key).length === 1).sort(byCodePoints)) {
    const [code] = codesOf(text);
    const value = elements.length === 1 ? packRoot(elements[0]) : 2 ** 30 + expansions.length * 32 + elements.length;
    if (elements.length !== 1) expansions.push(...elements.map(packRoot));
    const last = runs.at(-1);
    if (last?.code + last?.length === code && value < 2 ** 30 && value === last.value + (last.length << 14) && last.length < 2047) last.length++;
    else runs.push({ code, length: 1, value });
  }
  return cArray("RootRun", "root_runs", runs.map(({ code, length, value }) => [code * 2048 + length, value])) + cArray("uint32_t", "root_expansions", expansions);
}

/** The root primaries of a script's letters and vowel signs, as a half-open range. */
function scriptRange(root, script) {
  if (script === "Hani") return [FIRST_IMPLICIT, FIRST_IMPLICIT + 0x200];
  const isLetter = new RegExp(`^(?=\\p{Script=${script}})[\\p{Ll}\\p{Lo}\\p{M}]$`, "u");
  const primaries = [...root]
    .filter(([text, elements]) => isLetter.test(text) && elements.length === 1 && text === text.normalize("NFKD"))
    .map(([, [element]]) => element.weights[0].root)
    .filter((primary) => primary >= root.get("a")[0].weights[0].root);
  return [Math.min(...primaries) - 1, Math.max(...primaries) + 1];
}

/** Gathers what all collations keep in shared arrays. */
class Collations {
  rows = new Numbering();
  mappings = [];
  elements = [];
  ranks = new Numbering();
  #lists = new Map();

  addMappings(mappings) {
    const sorted = [...mappings].sort(byCodePoints).map(([text, elements]) => [codesOf(text), elements.map(packTailored)]);
    const key = JSON.stringify(sorted);
    if (!this.#lists.has(key)) {
      this.#lists.set(key, [this.mappings.length, sorted.length]);
      for (const [codes, elements] of sorted) {
        this.mappings.push([codes, this.elements.length, elements.length]);
        this.elements.push(...elements);
      }
    }
    return this.#lists.get(key);
  }

  #addRanks({ ideographs, readings }) {
    if (ideographs.length + readings.size === 0) return -1;
    const ranks = new Array(RANKED_COUNT).fill(0);
    const isRanked = (text) => codesOf(text).length === 1 && codesOf(text)[0] - FIRST_RANKED in ranks;
    for (const [index, text] of ideographs.filter(isRanked).entries()) ranks[codesOf(text)[0] - FIRST_RANKED] = index + 1;
    for (const [text, reading] of readings) if (isRanked(text)) ranks[codesOf(text)[0] - FIRST_RANKED] = codesOf(reading)[0];
    return this.ranks.indexOf(ranks);
  }

  add(root, rules) {
    const tailoring = new Tailoring(root, rules);
    const { settings } = tailoring;
    const scripts = (settings.get("reorder") ?? []).map((script) => scriptRange(root, script));
    const flags = [settings.has("backwards"), settings.get("caseFirst")?.[0] === "upper"].map(Number);
    return this.rows.indexOf([this.addMappings(tailoring.mappings), this.#addRanks(tailoring), ...flags, scripts.length > 0 ? scripts : [[0]]]);
  }
}

export function collationTables() {
  const { root, lastVariable } = readRoot();
  const collations = new Collations();
  const contractions = collations.addMappings([...root].filter(([text]) => codesOf(text).length > 1));
  collations.add(root, "");
  const names = new Map();
  for (const locale of [...LANGUAGES, "fr_CA"]) {
    for (const [type, rules] of readRules(locale === "nb" ? "no" : locale)) {
      if (type.startsWith("private")) continue;
      const index = LACKING_TYPES.includes(type) ? "-" : collations.add(root, rules);
      names.set(`${locale.replace("_", "-")}/${TYPE_NAMES[type] ?? type}`, index);
    }
  }
  const search = collations.add(root, readRules("root").get("search"));
  for (const language of LANGUAGES) if (!names.has(`${language}/search`)) names.set(`${language}/search`, search);
  names.set("zh/standard", names.get("zh/pinyin"));
  for (const locale of ["zh-Hant", "zh-TW", "zh-HK", "zh-MO"]) names.set(`${locale}/standard`, names.get("zh/stroke"));

  const primaryOf = (text) => root.get(text)[0].weights[0].root;
  const constants = { LAST_VARIABLE: lastVariable, ZERO_PRIMARY: primaryOf("0"), FIRST_LETTER: primaryOf("a") - 1,
    ROOT_CONTRACTION_COUNT: contractions[1], UPPER_TERTIARIES: UPPER_TERTIARIES.reduce((bits, weight) => bits | (1 << weight), 0) };
  return (
    `enum { ${Object.entries(constants).map((entry) => entry.join(" = ")).join(", ")} };\n\n` +
    rootTables(root) +
    cArray("Mapping", "mappings", collations.mappings) +
    cArray("Element", "mapped_elements", collations.elements) +
    cArray("uint16_t", "ideograph_ranks", collations.ranks.values.flat()) +
    cArray("Tailoring", "tailorings", collations.rows.values) +
    cRecords("tailoring_names", names)
  );
}
