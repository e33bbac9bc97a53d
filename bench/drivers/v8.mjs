// V8 through isolated-vm, with the flags and output of driver.c. A sandbox is an isolate and a context, since
// only an isolate has a memory limit. The library is compiled once, to a code cache that each run reads.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { parseArgs } from "node:util";

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    packages: { type: "string" },
    input: { type: "string" },
    library: { type: "string" },
    echo: { type: "boolean" },
    time: { type: "string", default: "200ms" },
  },
});
const ivm = createRequire(`${flags.packages}/`)("isolated-vm");

const read = (path) => path && readFileSync(path, "utf8");
const script = read(positionals[0]);
const input = read(flags.input);
const library =
  flags.library &&
  `var require = () => { const module = { exports: {} };
   (function (module, exports) {${read(flags.library)}\n}).call(module.exports, module, module.exports);
   return module.exports; };`;

const body = `
  ${input ? "globalThis.input = JSON.parse($0);" : ""}
  ${flags.echo ? "globalThis.echo = async (...args) => JSON.parse($1(JSON.stringify(args)));" : ""}
  const value = (${script.trim().replace(/;$/, "")}\n);
  return typeof value === "function" ? value().then(JSON.stringify) : JSON.stringify(value);`;

/** The cache is taken after a run, so that it can also hold the functions that V8 compiled lazily. */
let cachedData;

function run() {
  const isolate = new ivm.Isolate({ memoryLimit: 512 });
  const context = isolate.createContextSync();
  if (library) isolate.compileScriptSync(library, { cachedData }).runSync(context);
  const echo = flags.echo ? new ivm.Callback((text) => text) : undefined;
  // The job queue empties before a call into the isolate returns, so the result is there to fetch.
  context.evalClosureSync(
    `Promise.resolve((() => {${body}})()).then((json) => (globalThis.result = json));`,
    [input, echo],
  );
  const result = context.global.getSync("result");
  if (library) cachedData ??= isolate.compileScriptSync(library, { produceCachedData: true }).cachedData;
  isolate.dispose();
  return result;
}

const result = run();
const samples = [];
const end = performance.now() + parseInt(flags.time);
do {
  const start = performance.now();
  run();
  samples.push((performance.now() - start) * 1e6);
} while (performance.now() < end);

const ns = samples.sort((a, b) => a - b)[samples.length >> 1];
const peakKiB = Number(/VmHWM:\s*(\d+)/.exec(read("/proc/self/status"))[1]);
console.log(`${JSON.stringify({ ns, peakKiB })}\n${result}`);
