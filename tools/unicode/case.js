import { CODE_POINTS, Pool, array, database, hex, trie, unicode, writeTables } from "./table.js";

/** For each code point that folds like another, the next one that does. */
function variantCycles(folds) {
  const classes = new Map();
  for (const [from, to] of folds) classes.set(to, [...(classes.get(to) ?? [to]), from]);
  return new Map([...classes.values()].flatMap((all) => all.map((one, at) => [one, all[(at + 1) % all.length]])));
}

export async function writeCase() {
  const upper = await unicode("Simple_Case_Mapping/Uppercase/code-points");
  const lower = await unicode("Simple_Case_Mapping/Lowercase/code-points");
  const folds = new Map([
    ...(await unicode("Case_Folding/C/code-points")),
    ...(await unicode("Case_Folding/S/code-points")),
  ]);
  const variants = variantCycles(folds);
  const cased = new Set(await unicode("Binary_Property/Cased/code-points"));
  const ignorable = new Set(await unicode("Binary_Property/Case_Ignorable/code-points"));
  const special = new Map(
    database("SpecialCasing")
      .filter((row) => !row.conditions)
      .map((row) => [hex(row.codepoint), row]),
  );

  const expansions = new Pool();
  const expansion = (sequence = []) => expansions.indexOf(sequence.length > 1 ? sequence.map(hex) : [0]);
  expansion();
  const records = new Pool();
  const indices = Uint16Array.from({ length: CODE_POINTS }, (_, codePoint) =>
    records.indexOf([
      ...[upper, lower, folds, variants].map((map) => (map.get(codePoint) ?? codePoint) - codePoint),
      expansion(special.get(codePoint)?.upperSequence),
      expansion(special.get(codePoint)?.lowerSequence),
      Number(cased.has(codePoint)),
      Number(ignorable.has(codePoint)),
    ]),
  );

  const runStarts = [...variants.keys()].filter((codePoint) => !variants.has(codePoint - 1)).sort((a, b) => a - b);
  const braced = (pool) => pool.items.map((item) => `{${item}}`);
  writeTables(
    "case",
    array("CaseRecord", "case_records", braced(records)),
    array("CaseExpansion", "case_expansions", braced(expansions)),
    array("uint32_t", "variant_run_starts", [...runStarts, CODE_POINTS]),
    trie("case_record_index", indices),
  );
}
