import { normalizationRows } from "./newest.js";
import { CODE_POINTS, array, codeUnits, database, eachInRange, hex, trie, unicode, writeTables } from "./table.js";

// In the order of NormalForm.
const QUICK_CHECKS = ["NFC_QC", "NFD_QC", "NFKC_QC", "NFKD_QC"];

export async function writeNormalize() {
  const excluded = new Set(await unicode("Binary_Property/Full_Composition_Exclusion/code-points"));
  const traits = new Uint16Array(CODE_POINTS);
  const offsets = new Uint16Array(CODE_POINTS);
  const decompositions = [0];
  const compositions = [];

  for (const row of await normalizationRows()) {
    const codePoint = hex(row.codepoint);
    traits[codePoint] = Number(row.canonicalCombiningClass);
    if (!row.characterDecompositionMapping) continue;
    const words = row.characterDecompositionMapping.split(" ");
    const compatibility = words[0].startsWith("<");
    if (compatibility) traits[codePoint] |= (0x100 << QUICK_CHECKS.indexOf("NFKC_QC")) | (0x100 << QUICK_CHECKS.indexOf("NFKD_QC"));
    const parts = words.slice(Number(compatibility)).map(hex);
    const units = codeUnits(parts);
    offsets[codePoint] = decompositions.length;
    decompositions.push(units.length * 2 + Number(compatibility), ...units);
    if (!compatibility && !excluded.has(codePoint))
      compositions.push([...parts, codePoint].reduce((packed, part) => (packed << 21n) | BigInt(part), 0n));
  }
  for (const { range, property } of database("DerivedNormalizationProps")) {
    const form = QUICK_CHECKS.indexOf(property);
    if (form >= 0) eachInRange(range, (codePoint) => (traits[codePoint] |= 0x100 << form));
  }

  writeTables(
    "normalize",
    array("uint16_t", "decompositions", decompositions),
    array("uint64_t", "compositions", compositions.sort((a, b) => Number(a - b)).map((packed) => `0x${packed.toString(16)}`)),
    trie("normalization_traits", traits),
    trie("decomposition_offset", offsets),
  );
}
