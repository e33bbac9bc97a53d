// The rows of the benchmark. `input` makes the text of the global of that name, when its row is chosen.
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { makeInput } from "./inputs.mjs";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const scriptsIn = (folder) => readdirSync(here(folder)).map((file) => basename(file, ".js"));
const generated = (job, bytes) => () => JSON.stringify(makeInput(job, bytes));

const JOB_SIZES = { "2 kB": 2e3, "200 kB": 2e5, "5 MB": 5e6 };

/** @param packages the folder that holds bench/package.json's dependencies */
export function workloads(packages) {
  const read = (path) => readFileSync(join(packages, path), "utf8");
  const libraries = [
    ["lodash", "lodash/lodash.js", generated("orders-report", 2e5)],
    ["acorn", "acorn/dist/acorn.js", () => JSON.stringify({ source: read("js-yaml/dist/js-yaml.js") })],
    ["marked", "marked/lib/marked.umd.js", generated("ticket-digest", 5e4)],
    ["js-yaml", "js-yaml/dist/js-yaml.js", generated("orders-report", 1e5)],
    ["papaparse", "papaparse/papaparse.js", generated("csv-pivot", 2e5)],
  ];
  return [
    { group: "sandbox", name: "start-up", script: here("start-up.js") },
    { group: "sandbox", name: "host-call", script: here("host-call.js"), echo: true },
    ...Object.entries(JOB_SIZES).flatMap(([size, bytes]) =>
      scriptsIn("jobs").map((name) => ({
        group: `jobs ${size}`,
        name,
        script: here(`jobs/${name}.js`),
        input: generated(name, bytes),
      })),
    ),
    {
      group: "spec-search",
      name: "from text",
      script: here("spec-search.js"),
      input: () => read("@octokit/openapi/generated/api.github.com.json"),
    },
    ...scriptsIn("kernels").map((name) => ({ group: "kernels", name, script: here(`kernels/${name}.js`) })),
    // QuickJS has no Intl.
    ...scriptsIn("intl").map((name) => ({ group: "intl", name, script: here(`intl/${name}.js`), labels: ["cordon", "V8"] })),
    ...libraries.map(([name, file, input]) => ({
      group: "libraries",
      name,
      script: here(`libraries/${name}.js`),
      library: join(packages, file),
      input,
    })),
  ];
}
