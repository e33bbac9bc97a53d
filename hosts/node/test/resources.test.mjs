import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { Dataset, Module, run } from "cordon";
import { childrenOf, errorOf, gate, ROOT, sandboxFor, scratch, valueOf } from "./support.mjs";

test("modules are CommonJS, ES or TypeScript, and each run has its own instance", async () => {
  const modules = {
    counter: "let n = 0; exports.next = () => ++n",
    twice: "import { next } from 'counter'; export default () => [next(), next()]",
    typed: Module.from("export const n: number = 3", "typescript"),
  };
  for (let round = 0; round < 2; round++) {
    assert.deepEqual(await valueOf(run("import twice from 'twice'; [...twice(), require('typed').n]", { modules })), [1, 2, 3]);
  }
  await errorOf(run("require('counter')"), "security");
  assert.equal((await run("require('bad')", { modules: { bad: "let let" } })).error.name, "SyntaxError");
});

test("runs in one worker may have different modules of one name", async (t) => {
  const sandbox = sandboxFor(t, { workers: 1 });
  const running = Array.from({ length: 600 }, (_, n) => {
    return valueOf(sandbox.run("await wait(); require('own')", { modules: { own: `module.exports = ${n % 300}` }, functions: { wait() {} } }));
  });
  assert.deepEqual(await Promise.all(running), running.map((_, n) => n % 300));
});

test("a module loads from a file or a package's folder, and reaches nothing outside it", async (t) => {
  const folder = scratch(t, {
    "secret.json": "1",
    "table.json": "\ufeff[2]\r\n",
    "latin.js": Buffer.from("module.exports = 'é'", "latin1"),
    "one.ts": "\ufeffexport default 3 as number\r\n",
    "kit/package.json": JSON.stringify({ exports: { ".": { import: "./es/main.js", require: "./main.cjs" }, "./extra": "./es/extra.ts" } }),
    "kit/es/main.js": "export { default } from './extra.js'",
    "kit/es/extra.ts": "export default 4 as number",
    "kit/main.cjs": "module.exports = 5",
    "kit/.hidden.json": "1",
    "kit/node_modules/inner.js": "",
  });
  assert.throws(() => Module.load(join(folder, "latin.js")), /latin\.js is not UTF-8/);
  symlinkSync(join(folder, "secret.json"), join(folder, "kit/link.json"));
  const modules = {
    table: Module.load(join(folder, "table.json")),
    one: Module.load(pathToFileURL(join(folder, "one.ts"))),
    kit: Module.load(join(folder, "kit")),
  };
  const code = "import one from 'one'; import kit from 'kit/es/main'; import extra from 'kit/es/extra'; [require('table'), one, kit, extra, require('kit/main')]";
  assert.deepEqual(await valueOf(run(code, { modules })), [[2], 3, 4, 4, 5]);
  for (const name of ["kit/link.json", "kit/.hidden.json", "kit/node_modules/inner.js", "kit/../secret.json"]) {
    await errorOf(run(`require("${name}")`, { modules }), "security");
  }
});

test("an npm package loads from its folder", async () => {
  const modules = { lodash: Module.load(join(ROOT, "node_modules/lodash")) };
  const code = "import { chunk } from 'lodash'; import fp from 'lodash/fp'; [chunk([1, 2, 3], 2), fp.map('a')([{ a: 1 }]), require('lodash/sum')([1, 2])]";
  assert.deepEqual(await valueOf(run(code, { modules })), [[[1, 2], [3]], [1], 3]);
});

test("a dataset is charged by use, changed for one run alone, and survives a release and a crash", async (t) => {
  const children = childrenOf(t);
  const sandbox = sandboxFor(t, { workers: 1 });
  const rows = Dataset.from(new Map(Array.from({ length: 5e4 }, (_, n) => [`k${n}`, { n, text: "x".repeat(100) }])));
  const options = { globals: { rows, step: 2 }, memoryBytes: 2 ** 20 };
  const bump = () => sandbox.run("rows.k777.n += step", options);
  assert.deepEqual([await valueOf(bump()), await valueOf(bump())], [779, 779]);

  const released = gate();
  const held = sandbox.run("await wait(); rows.k5.n", { ...options, functions: { wait: () => released } });
  rows[Symbol.dispose]();
  released.open();
  assert.deepEqual([await valueOf(held), await valueOf(bump())], [5, 779]);

  children[0].kill("SIGKILL");
  await errorOf(bump(), "crashed");
  assert.equal(await valueOf(bump()), 779);
  assert.match((await errorOf(run("1", { globals: { inside: [rows] } }), "boundary")).message, /inside\[0\].*by itself/);
});

test("a dataset takes a JSON file as it was saved, and nothing that isn't JSON", async () => {
  const text = '\ufeff{\r\n  "id": 12345678901234567890,\n\n  "name": "é\\n"\r\n}\n';
  for (const data of [Dataset.fromJSON(text), Dataset.fromJSON(Buffer.from(text))]) {
    assert.deepEqual(await valueOf(run("data", { globals: { data } })), { id: 12345678901234567890n, name: "é\n" });
  }
  for (const wrong of ["", '1,"name":"1"', '"a\nb"', Buffer.from('"é"', "latin1"), Buffer.from("\ufeff1", "utf16le")]) {
    assert.throws(() => Dataset.fromJSON(wrong), /JSON/);
  }
  await errorOf(run("1", { globals: { data: Dataset.fromJSON(`${"[".repeat(1e5)}${"]".repeat(1e5)}`) } }), "invalid");
  assert.equal(await valueOf(run("data", { globals: { data: Dataset.from(null) } })), null);
});
