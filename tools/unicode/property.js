import { scriptAliases } from "./newest.js";
import { array, database, unicode, writeTables } from "./table.js";

// The properties that ECMAScript admits in \p{…}.
const BINARY = `ASCII ASCII_Hex_Digit Alphabetic Any Assigned Bidi_Control Bidi_Mirrored Case_Ignorable Cased
  Changes_When_Casefolded Changes_When_Casemapped Changes_When_Lowercased Changes_When_NFKC_Casefolded
  Changes_When_Titlecased Changes_When_Uppercased Dash Default_Ignorable_Code_Point Deprecated Diacritic Emoji
  Emoji_Component Emoji_Modifier Emoji_Modifier_Base Emoji_Presentation Extended_Pictographic Extender Grapheme_Base
  Grapheme_Extend Hex_Digit IDS_Binary_Operator IDS_Trinary_Operator ID_Continue ID_Start Ideographic Join_Control
  Logical_Order_Exception Lowercase Math Noncharacter_Code_Point Pattern_Syntax Pattern_White_Space Quotation_Mark
  Radical Regional_Indicator Sentence_Terminal Soft_Dotted Terminal_Punctuation Unified_Ideograph Uppercase
  Variation_Selector White_Space XID_Continue XID_Start`.split(/\s+/);
const OF_STRINGS = `Basic_Emoji Emoji_Keycap_Sequence RGI_Emoji RGI_Emoji_Flag_Sequence RGI_Emoji_Modifier_Sequence
  RGI_Emoji_Tag_Sequence RGI_Emoji_ZWJ_Sequence`.split(/\s+/);

const aliasesOf = (row) => Object.keys(row).flatMap((key) => (key === "property" ? [] : row[key]));

const valuesOf = (property) => database("PropertyValueAliases").filter((row) => row.property === property);

const bounds = async (path) => (await unicode(`${path}/ranges`)).flatMap(({ begin, end }) => [begin, end]);

function boundsOfCodePoints(codePoints) {
  const all = new Set(codePoints);
  return codePoints.sort((a, b) => a - b).flatMap((one) => [all.has(one - 1) ? [] : one, all.has(one + 1) ? [] : one + 1].flat());
}

/** Longest first, then by code point: the order in which a character class keeps its strings. */
const byClassOrder = (a, b) => b.length - a.length || (a.map((one, at) => one - b[at]).find(Boolean) ?? 0);

async function* properties() {
  for (const row of valuesOf("gc"))
    yield { kind: "CATEGORY", names: aliasesOf(row), bounds: await bounds(`General_Category/${row.longName}`) };
  for (const name of BINARY) {
    const row = database("PropertyAliases").find(({ longName }) => longName === name) ?? { name };
    yield { kind: "BINARY", names: aliasesOf(row), bounds: await bounds(`Binary_Property/${name}`) };
  }
  for (const row of scriptAliases().filter(({ longName }) => longName !== "Katakana_Or_Hiragana")) {
    yield { kind: "SCRIPT", names: aliasesOf(row), bounds: await bounds(`Script/${row.longName}`) };
    yield { kind: "SCRIPT_EXTENSIONS", names: aliasesOf(row), bounds: await bounds(`Script_Extensions/${row.longName}`) };
  }
  for (const name of OF_STRINGS) {
    const members = (await unicode(`Sequence_Property/${name}/index`)).map((text) => Array.from(text, (one) => one.codePointAt(0)));
    yield {
      kind: "BINARY",
      names: [name],
      bounds: boundsOfCodePoints(members.filter(({ length }) => length === 1).flat()),
      strings: members.filter(({ length }) => length > 1).sort(byClassOrder),
    };
  }
}

const varint = (number) => (number < 0x80 ? [number] : [(number & 0x7f) | 0x80, ...varint(number >> 7)]);

/** Each string is its length, how much it shares with the one before, and the rest of its code points. */
function encodeStrings(strings) {
  return strings.flatMap((string, at) => {
    const shared = Math.max(0, string.findIndex((one, index) => one !== strings[at - 1]?.[index]));
    return [string.length, shared, ...string.slice(shared)];
  });
}

export async function writeProperty() {
  const data = [];
  const offsets = new Map();
  const rows = [];
  let allNames = "";
  for await (const { kind, names, bounds, strings = [] } of properties()) {
    const bytes = [...bounds.map((bound, at) => bound - (bounds[at - 1] ?? 0)), ...encodeStrings(strings)].flatMap(varint);
    if (!offsets.has(bytes.join())) offsets.set(bytes.join(), data.push(...bytes) - bytes.length);
    const list = ` ${[...new Set(names)].join(" ")} `;
    if (!allNames.endsWith(list)) allNames += list;
    const fields = [allNames.length - list.length, list.length, offsets.get(bytes.join()), bounds.length, strings.length];
    rows.push(`{PROPERTY_${kind},${fields}}`);
  }
  writeTables(
    "property",
    `static const char property_names[] =\n${allNames.replace(/.{1,108}/g, '"$&"\n')};\n`,
    array("PropertyRow", "property_rows", rows),
    array("uint8_t", "property_data", data),
  );
}
