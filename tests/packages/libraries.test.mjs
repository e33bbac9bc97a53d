// Unmodified npm packages do the work in work/, loaded in each way that they can be, and must give Node's answers.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { makeInput } from "../../bench/inputs.mjs";
import { CORDON, ROOT, scratch } from "../command/support.mjs";
import { installed, outputOf } from "./support.mjs";

/**
 * `files` are builds that stand alone, and `inside` are other entries in the package's folder.
 * `isDefault` says that `import` gives the library as the default export.
 */
const LIBRARIES = {
  acorn: { files: ["dist/acorn.js", "dist/acorn.mjs"] },
  "date-fns": {},
  dayjs: { files: ["dayjs.min.js"], isDefault: true },
  "js-yaml": { files: ["dist/js-yaml.cjs.js", "dist/js-yaml.mjs"] },
  jstat: { files: ["dist/jstat.js", "dist/jstat.min.js", "dist/jstat.cjs.js", "dist/jstat.esm.mjs"], isDefault: true },
  lodash: { files: ["lodash.js", "lodash.min.js"], isDefault: true },
  marked: { files: ["lib/marked.umd.js", "lib/marked.esm.js"] },
  mathjs: { files: ["lib/browser/math.js"] },
  papaparse: { files: ["papaparse.js", "papaparse.min.js"], isDefault: true },
  rxjs: { files: ["dist/bundles/rxjs.umd.min.js"], inside: ["src/index.ts"] },
  typescript: { files: ["lib/typescript.js"], isDefault: true },
  validator: { files: ["validator.js", "validator.min.js"], isDefault: true },
  zod: { inside: ["src/index.ts"] },
};

const read = (path) => readFileSync(installed(path), "utf8");

const input = JSON.stringify({
  ...makeInput("orders-report", 1e5),
  ...makeInput("csv-pivot", 5e4),
  documents: ["zod", "marked", "validator"].map((name) => read(`${name}/README.md`)),
  javascript: read("js-yaml/dist/js-yaml.mjs"),
  typescript: read("zod/src/v3/types.ts"),
});

function folderOptions(name) {
  const { dependencies = {} } = JSON.parse(read(`${name}/package.json`));
  return [name, ...Object.keys(dependencies)].flatMap((each) => ["--module", `${each}=${installed(each)}`]);
}

for (const [name, { files = [], inside = [], isDefault }] of Object.entries(LIBRARIES)) {
  test(name, async (t) => {
    const work = join(ROOT, "tests/packages/work", `${name}.cjs`);
    const inputFile = join(scratch(t, { "input.json": input }), "input.json");
    const imported = `import ${isDefault ? "" : "* as "}library from "${name}";`;
    const inNode = `${imported}
      import { readFileSync } from "node:fs";
      const work = await import(process.argv[1]);
      console.log(JSON.stringify(await work.default(library, JSON.parse(readFileSync(process.argv[2])))));`;
    const expected = JSON.parse(await outputOf(process.execPath, ["--input-type=module", "-e", inNode, work, inputFile]));

    const agrees = (title, load, options) =>
      t.test(title, async () => {
        const script = `${load} require("work")(library, input)`;
        const args = ["run", "-e", script, "--input", inputFile, "--module", `work=${work}`, ...options];
        assert.deepEqual(JSON.parse(await outputOf(CORDON, args)), expected);
      });
    const required = (path) => `const library = require("${path}");`;
    await agrees("the folder, imported", imported, folderOptions(name));
    await agrees("the folder, required", required(name), folderOptions(name));
    for (const path of inside) await agrees(path, required(`${name}/${path}`), folderOptions(name));
    for (const path of files) await agrees(path, imported, ["--module", `${name}=${installed(`${name}/${path}`)}`]);
  });
}
