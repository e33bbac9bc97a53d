// The host's modules: ES, CommonJS, JSON and TypeScript, and the ways across between them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Worker } from "./support.mjs";

/** Runs `code` with these modules, by name.  */
function run(t, sources, code) {
  const worker = new Worker(t);
  for (const [name, source] of Object.entries(sources)) worker.send({ type: "module", name, source });
  return worker.run({ code, modules: Object.keys(sources) });
}

function gives(title, sources, code, expected) {
  test(title, async (t) => {
    const { value, error } = await run(t, sources, code);
    assert.deepEqual(error ?? value, expected);
  });
}

/** An expression for the name and message of what `action` throws. */
const caught = (action) => `await (async () => ${action})().then(() => "nothing", String)`;

gives(
  "every form of import and export",
  {
    base: `export var a = 1, { b, c: [d] } = { b: 2, c: [3] }; var unset, local = 4, other;
      export function f() {} export class K {} export { local as "a b", local as default, unset }; other = other ?? 5; export const e = other;`,
    relay: `export * from "base"; export * as all from "base"; export { default as first, "a b" as spaced } from "base" with { type: "js" };
      import value, * as space from "base"; export { value, space }; export default function () {}`,
  },
  `import anonymous, * as relay from "relay"; import { "a b" as spaced, e } from "base"; import {} from "base";
   [Object.keys(relay), anonymous.name, spaced, e, relay.all === relay.space, relay.value, relay.first]`,
  [["K", "a", "a b", "all", "b", "d", "default", "e", "f", "first", "space", "spaced", "unset", "value"], "default", 4, 5, true, 4, 4],
);

gives(
  "default exports are named",
  { arrow: "export default () => {}", class: "export default class {}", named: "export default async function own() {}" },
  `["arrow", "class", "named"].map((name) => require(name).default.name)`,
  ["default", "default", "own"],
);

gives(
  "bindings are live and can't be assigned",
  { counter: "export let count = 0; export const bump = () => ++count;" },
  `import { count, bump } from "counter"; import * as space from "counter";
   bump(); [count, (() => space.count)(), eval("count"), ${caught("count = 5")}]`,
  [1, 1, 1, "TypeError: Assignment to constant variable."],
);

gives(
  "a namespace is a sealed, sorted view",
  { m: "export let b = 1, a = 2; export { a as '0' }" },
  `import * as m from "m";
   const keys = []; for (const key in m) keys.push(key);
   [keys, String(m[Symbol.toStringTag]), Object.getPrototypeOf(m), Object.isSealed(m), Object.getOwnPropertyDescriptor(m, "a"), "c" in m, "a" in m, m[0],
    Reflect.set(m, "a", 1), Reflect.deleteProperty(m, "a"), Reflect.deleteProperty(m, "c"), Reflect.setPrototypeOf(m, {}), Reflect.setPrototypeOf(m, null),
    [{ value: 2 }, { value: 3 }, { writable: false }, { get() {} }].map((change) => Reflect.defineProperty(m, "a", change)), Reflect.defineProperty(m, "c", {})]`,
  [["0", "a", "b"], "Module", null, true, { value: 2, writable: true, enumerable: true, configurable: false }, false, true, 2,
    false, false, true, false, true, [true, false, false, false], false],
);

gives(
  "in a cycle, functions are ready and other bindings are not",
  {
    a: `import { seen } from "b"; export function early() { return 1; } export let late = 2; export var plain = 3; export { seen };`,
    b: `import { early, late, plain } from "a"; import * as a from "a"; export const seen = [early(), String(plain)];
      for (const read of [() => late, () => a.late, () => Object.keys(a)]) try { read(); } catch (error) { seen.push(error.name); }`,
  },
  `import { seen } from "a"; seen`,
  [1, "undefined", "ReferenceError", "ReferenceError", "ReferenceError"],
);

gives(
  "top-level await holds up only the modules that depend on it",
  {
    log: "export default []",
    slow: `import log from "log"; log.push("slow starts"); await new Promise((done) => setTimeout(done, 1)); log.push("slow ends");`,
    quick: `import log from "log"; log.push("quick");`,
    left: `import log from "log"; import "slow"; import "right"; log.push("left");`,
    right: `import log from "log"; import "left"; import "slow"; await 0; log.push("right");`,
    last: `import log from "log"; import "slow"; log.push("last");`,
    top: `import log from "log"; import "left"; import "quick"; import "last"; log.push("top");`,
  },
  `import log from "log"; await Promise.all([import("top"), import("top"), import("right")]); log`,
  ["slow starts", "quick", "slow ends", "last", "right", "left", "top"],
);

gives(
  "an ES module that fails runs once, and fails all that import it",
  {
    now: `globalThis.runs++; throw new Error("now"); export {}`,
    later: `await 0; throw new Error("later")`,
    "uses-now": `import "now"`,
    "uses-later": `import "later"`,
    waits: "await 0",
    "fails-after": `import "waits"; throw new Error("after")`,
  },
  `globalThis.runs = 0; const errors = [];
   for (const name of ["uses-now", "now", "uses-later", "later", "fails-after"]) errors.push(await import(name).catch((error) => error.message));
   [errors, runs, ${caught('require("now")')}]`,
  [["now", "now", "later", "later", "after"], 1, "Error: now"],
);

gives(
  "names that can't be linked",
  {
    one: "export const same = 1",
    two: "export const same = 2",
    both: `export * from "one"; export * from "two"; export * from "both"`,
    ambiguous: `import { same } from "both"`,
    missing: `export { nope } from "one"`,
    circular: `export { a } from "circular"`,
  },
  `[Object.keys(await import("both")), ${["ambiguous", "missing", "circular"].map((name) => caught(`import("${name}")`))}]`,
  [
    [],
    "SyntaxError: The requested module 'both' contains conflicting star exports for name 'same'",
    "SyntaxError: The requested module 'one' does not provide an export named 'nope'",
    "SyntaxError: The requested module 'circular' does not provide an export named 'a'",
  ],
);

gives(
  "CommonJS has its variables, sees partial exports in a cycle, and runs again after it fails",
  {
    "lib/a.js": `exports.early = 1; exports.b = require("./b"); exports.own = [this === exports, __filename, __dirname, module.loaded, require.resolve("./b")]; return;`,
    "lib/b.js": `module.exports = Object.keys(require("./a.js"))`,
    flaky: `if (!globalThis.tried) { globalThis.tried = true; throw new Error("first"); } module.exports = "second"`,
  },
  `[require("lib/a"), ${caught('require("flaky")')}, require("flaky"), (${caught("require(1)")}).slice(0, 9)]`,
  [{ early: 1, b: ["early"], own: [true, "lib/a.js", "lib", false, "lib/b.js"] }, "Error: first", "second", "TypeError"],
);

gives(
  "importing CommonJS gives its exports as the default, and its members by name",
  {
    plain: `module.exports = Object.assign(() => 1, { a: 2 }); Object.defineProperty(module.exports, "bad", { enumerable: true, get() { throw 1; } })`,
    compiled: `Object.defineProperty(exports, "__esModule", { value: true }); exports.default = 3;
      Object.defineProperty(exports, "hidden", { value: 4 })`,
    relay: `export * from "plain"`,
  },
  `import f, { a, bad } from "plain"; import compiled, { hidden, __esModule } from "compiled";
   [f(), a, typeof bad, compiled.default, hidden, __esModule, Object.keys(require("relay"))]`,
  [1, 2, "undefined", 3, 4, true, ["a", "bad"]],
);

gives(
  "CommonJS runs in its turn among the imports of an ES module",
  {
    polyfill: `globalThis.order = ["polyfill"]; export {}`,
    old: `order.push("old"); exports.a = 1`,
    new: `order.push("new"); export {}`,
    app: `import "polyfill"; import { a } from "old"; import "new"; order.push(a)`,
  },
  `import "app"; order`,
  ["polyfill", "old", "new", 1],
);

gives(
  "a name that CommonJS turns out to lack fails only the module that wants it",
  {
    old: "exports.a = 1",
    wrong: `import { b } from "old"`,
    right: `import * as old from "old"; export { a } from "old"; export const names = Object.keys(old)`,
    throws: `throw new Error("no")`,
    "uses-throws": `import { a } from "throws"`,
  },
  `[${caught('import("wrong")')}, await import("right"), ${caught('import("uses-throws")')}, ${caught('import("throws")')}]`,
  ["SyntaxError: The requested module 'old' does not provide an export named 'b'", { a: 1, names: ["a", "default"] }, "Error: no", "Error: no"],
);

gives(
  "requiring an ES module",
  {
    plain: "export const a = 1",
    marked: "export default 2",
    replaced: `const value = 3; export { value as "module.exports" }`,
    waits: "await 0",
    "uses-waits": `import "waits"`,
    cycle: `import "cycle.cjs"`,
    "cycle.cjs": `require("cycle")`,
  },
  `[require("plain") === await import("plain"), { ...require("marked") }, require("replaced"),
    /top-level await/.test(${caught('require("uses-waits")')}), /cycle/.test(${caught('require("cycle")')})]`,
  [true, { __esModule: true, default: 2 }, 3, true, true],
);

gives(
  "JSON, import.meta and the options of import()",
  { "data.json": '{ "a": [1] }', "bad.json": "{", "pkg/meta.mjs": "globalThis.meta = [import.meta.url, import.meta === import.meta, this]" },
  `import data from "data.json" with { type: "json" }; import "pkg/meta";
   const faults = [import("bad.json"), import("data", 1), import("data", { with: 1 }), import("data", { with: { type: 1 } }), import(Symbol())];
   [data, data === require("./data") && data === (await import("data", { with: { type: "json" } },)).default, meta,
    (await Promise.allSettled(faults)).map(({ reason }) => reason.name)]`,
  [{ a: [1] }, true, ["file:///pkg/meta.mjs", true, null], ["SyntaxError", "TypeError", "TypeError", "TypeError", "TypeError"]],
);

gives(
  "how names are found",
  {
    "pkg/package.json": '{ "exports": { "import": "./es.mjs", "require": "./old.cjs" } }',
    "pkg/es.mjs": `export default "es"`,
    "pkg/old.cjs": `module.exports = "old"`,
    "pkg/deep/index.js": `module.exports = [require("../old.cjs"), require(".././deep//leaf.js").leaf, require("..")];
      try { require("../../../path"); } catch (error) { module.exports.push(error.code); }`,
    "pkg/deep/leaf.ts": `export const leaf: string = "leaf"`,
    path: `module.exports = "ours"`,
  },
  `import es from "pkg"; [es, require("pkg"), require("pkg/deep"), require("node:path"), await import("x".repeat(5000)).catch((error) => error.code)]`,
  ["es", "old", ["old", "leaf", "old", "MODULE_NOT_FOUND"], "ours", "ERR_MODULE_NOT_FOUND"],
);

gives(
  "TypeScript drops the imports and exports that are types",
  {
    "shapes.ts": `export interface Shape {} export type Id = 1; interface Local {} export { Local }; export default interface Main {}
      export enum Kind { A } export namespace Kind { export const all = [0]; } export declare const ambient: 1;
      export function area(a: 1): 1; export function area(a) { return a; } export abstract class Base {} export import all = Kind.all;`,
    "index.ts": `export { Shape, Kind, type Id } from "./shapes"; import { Local, area, type Id as Key } from "./shapes"; export { Local, area };
      import { Absent } from "absent"; import type from "./typed"; export type { Absent }; export const a: Absent = type; type T = 1; export default T;`,
    "typed.ts": `export default abstract class { static a = 1 }`,
    "old.ts": `import index = require("./index"); import type Absent = require("absent"); export = Object.keys(index); export as namespace Old;`,
  },
  `import { Shape, Kind } from "index"; const kind: Shape = Kind.A; [kind, require("old"), Object.keys(require("shapes"))]`,
  [0, ["Kind", "a", "area"], ["Base", "Kind", "all", "area"]],
);

test("a module that doesn't compile says where, when it is loaded", async (t) => {
  const faults = {
    "export { missing }": "Export 'missing' is not defined in module (m.mjs:1:10)",
    'export { "text" }': "Export 'text' is not defined",
    "let a; export { a, a }": "Duplicate export of 'a'",
    "export default 1; export default 2": "Duplicate export of 'default'",
    'import a from "a"; let a': "'a' has already been declared",
    'import "a" with { b: "1", b: "2" }': "duplicate key 'b'",
    'export * as "\\ud800" from "a"': "unpaired surrogate",
    '\n{ import "a" }': "only appear at the top level (m.mjs:2:3)",
    "export 1": "Unexpected number",
    return: "Illegal return",
  };
  for (const [source, message] of Object.entries(faults)) {
    const { error } = await run(t, { "m.mjs": source }, `import "m.mjs"`);
    assert(error.message.includes(message), error.message);
  }
  // Of its two readings, the one that gets further is reported.
  assert.match((await run(t, { m: "export const a = 1;\nlet 2" }, `require("m")`)).error.message, /\(m:2:/);
});

test("an unknown name lists the packages, and not all their files", async (t) => {
  const files = Array.from({ length: 50 }, (_, index) => [`pkg/${index}.js`, ""]);
  const { error } = await run(t, { pkg: "", ...Object.fromEntries(files) }, `import "fs"`);
  assert.equal(error.kind, "security");
  assert.match(error.message, /Cannot find module 'fs'.*: pkg\.$/);
});

test("a module's file may have a byte-order mark, a #! line and CRLF", async (t) => {
  for (const ending of ["module.exports = { text }", "export { text }"]) {
    const source = `\ufeff#!/usr/bin/env node\r\nconst text = \`a\r\nb\`;\r\n${ending}\r\n`;
    assert.equal((await run(t, { m: source }, `require("m").text`)).value, "a\nb");
  }
});

test("TypeScript's faults are named", async (t) => {
  const faults = {
    'const a = <div className="b">c</div>': "JSX is not supported",
    "const a = <><b /></>": "JSX is not supported",
    "const a = <p>text</p>": "JSX is not supported",
    "function f() { return (\n  <ul>{items.map((item) => <li>{item}</li>)}</ul>\n); }": "JSX is not supported",
    "render(<App />)": "JSX is not supported",
    "@sealed class A {}": "decorators are not supported",
    "export @sealed class A {}": "decorators are not supported",
    "class A { @log() m() {} }": "decorators are not supported",
    "class A { @observable a = 1 }": "decorators are not supported",
    "class A { constructor(@Inject() a) {} }": "decorators are not supported",
    'enum A { B = "b", C }': "must have initializer",
    "enum A { 1 }": "name of an enum member",
    "let a: = 1": "Unexpected token '='",
    "(a: number) 1": "Unexpected number",
  };
  const worker = new Worker(t);
  for (const [code, message] of Object.entries(faults)) {
    const { error } = await worker.run({ code });
    assert.equal(error.kind, "syntax", code);
    assert(error.message.includes(message), `${code}: ${error.message}`);
  }
});
