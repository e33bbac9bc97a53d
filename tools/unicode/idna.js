import { createRequire } from "node:module";
import { CODE_POINTS, array, codeUnits, database, eachInRange, trie, unicode, writeTables } from "./table.js";

const require = createRequire(import.meta.url);
const { STATUS_MAPPING: STATUS } = require("tr46/lib/statusMapping.js");

// The classes that the bidi rule tells apart, in the order of src/unicode/idna.c's Direction.
const DIRECTIONS = [
  [],
  ["Left_To_Right"],
  ["Right_To_Left", "Arabic_Letter"],
  ["Arabic_Number"],
  ["European_Number"],
  ["European_Separator", "Common_Separator", "European_Terminator", "Other_Neutral", "Boundary_Neutral"],
  ["Nonspacing_Mark"],
];
const TRAIT = { valid: 8, mark: 16, joinsAfter: 32, joinsBefore: 64, transparent: 128 };
const JOINING = { L: TRAIT.joinsAfter, R: TRAIT.joinsBefore, D: TRAIT.joinsAfter | TRAIT.joinsBefore, T: TRAIT.transparent };

export async function writeIdna() {
  const traits = new Uint8Array(CODE_POINTS);
  const offsets = new Uint16Array(CODE_POINTS);
  const mappings = [0];
  const known = new Map();
  for (const [range, status, text = ""] of require("tr46/lib/mappingTable.json")) {
    const [first, last = first] = [range].flat();
    if (status === STATUS.valid || status === STATUS.deviation) traits.fill(TRAIT.valid, first, last + 1);
    if (status !== STATUS.mapped && status !== STATUS.ignored) continue;
    if (!known.has(text)) {
      known.set(text, mappings.length);
      mappings.push(text.length, ...codeUnits(Array.from(text, (one) => one.codePointAt(0))));
    }
    offsets.fill(known.get(text), first, last + 1);
  }

  const addToValid = (codePoint, trait) => (traits[codePoint] &&= traits[codePoint] | trait);
  for (const [direction, names] of DIRECTIONS.entries())
    for (const name of names) for (const one of await unicode(`Bidi_Class/${name}/code-points`)) addToValid(one, direction);
  for (const one of await unicode("General_Category/Mark/code-points")) addToValid(one, TRAIT.mark);
  for (const { range, type } of database("extracted/DerivedJoiningType"))
    eachInRange(range, (one) => addToValid(one, JOINING[type] ?? 0));

  writeTables("idna", array("uint16_t", "idna_mappings", mappings), trie("idna_mapping_offset", offsets), trie("idna_traits", traits));
}
