// Datasets and journals, through the C API.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const ROUNDS = 3;
const here = (name) => fileURLToPath(new URL(`durable/${name}`, import.meta.url));

export function rows({ build, output, workloads, timeRow, execute, median }) {
  const search = workloads.find(({ group }) => group === "spec-search");

  function measure(driver, script, input) {
    const file = join(output, "durable-input.json");
    writeFileSync(file, input);
    const rounds = Array.from({ length: ROUNDS }, () =>
      String(execute([join(build, driver), script, "--input", file])).trim().split("\n").map((line) => JSON.parse(line)),
    );
    return { ns: median(rounds.map(([{ ns }]) => ns)), results: rounds.map(([, result]) => result) };
  }

  function searchDataset() {
    const { ns, results } = measure("bench-dataset", search.script, search.input());
    if (!results[0].length) throw new Error("the search found nothing");
    const fromText = Object.entries(timeRow(search, ["cordon", "V8"])).map(([label, figures]) => [`${label} from text`, figures]);
    return { cordon: { ns }, ...Object.fromEntries(fromText) };
  }

  function lookUp() {
    const { ns, results } = measure("bench-dataset", here("look-up.js"), search.input());
    if (results[0] !== "List repository issues") throw new Error(`the look-up gave ${results[0]}`);
    const trivial = timeRow(workloads.find(({ name }) => name === "start-up"), ["cordon"]).cordon;
    return { cordon: { ns }, "a trivial run": trivial };
  }

  function restore() {
    const orders = Array.from({ length: 40 }, (_, id) => ({ id, customer: `customer ${id % 7}`, total: id * 1.5 }));
    const answer = JSON.stringify({ orders });
    const { ns, results } = measure("bench-restore", here("ten-calls.js"), answer);
    const [{ calls, journalBytes }] = results;
    const beyondAnswers = journalBytes - calls * answer.length;
    const source = readFileSync(here("ten-calls.js")).length;
    return {
      cordon: { ns },
      "its computing": { ns: 1000 * median(results.map(({ computeUs }) => computeUs)) },
      note: `journal of ${journalBytes} bytes: the ${calls} answers and ${beyondAnswers} more; the source has ${source}`,
    };
  }

  return [
    { group: "dataset search", name: "spec-search", time: searchDataset },
    { group: "dataset look-up", name: "one path", time: lookUp },
    { group: "journal", name: "ten calls restored", time: restore },
  ];
}
