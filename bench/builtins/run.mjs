// Times each builtin in cordon, QuickJS and V8, and lists the worst ratios and whatever grows faster than its input.
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { CASES, CONSTANTS, DATA } from "./cases.mjs";

const [SMALL, LARGE, HUGE] = [8, 4000, 40000];
/** Ten times the input may take this many times as long, which allows for a logarithm and for leaving the cache. */
const MOST_GROWTH = 30;
const LISTED = 40;

const text = { type: "string", default: "" };
const { values: flags } = parseArgs({ options: { build: text, "conda-dir": text, peers: text, only: text } });
const output = join(flags.build, "bench-results");
const script = join(output, "builtins.js");
const cordon = [join(flags.build, "cordon"), "run", "--timeout", "600s", "--memory", "1G"];
const PEERS = {
  quickjs: ["QuickJS", join(flags["conda-dir"], "bin/qjs")],
  // V8's optimizing tiers would drop a call whose result is constant or unused.
  v8: ["V8", join(flags["conda-dir"], "bin/node"), "--max-opt=1"],
};
const peers = flags.peers.split(" ").filter((name) => name in PEERS).map((name) => PEERS[name]);

function execute([program, ...args]) {
  const child = spawnSync(program, args, { encoding: "utf8", maxBuffer: 1 << 28, env: { ...process.env, TZ: "UTC" } });
  if (child.status !== 0) throw new Error(`${program}: ${child.error?.message ?? child.signal ?? child.stderr}`);
  return child.stdout + child.stderr;
}

/** Every function that hangs from a global of the language must have a case. The locale's methods are Intl's work. */
function requireEveryBuiltin() {
  const listing = `const names = [], seen = new Set();
    const note = (name, value) => typeof value === "function" && !seen.has(value) && (seen.add(value), names.push(name));
    const globals = Object.getOwnPropertyNames(globalThis);
    const roots = globals.slice(0, globals.indexOf("global")).filter((name) => name !== "globalThis").map((name) => [name, globalThis[name]]);
    for (const [root, value] of [...roots, ["TypedArray", Object.getPrototypeOf(Int8Array)]])
      for (const [path, holder] of [[root, value], [root + ".prototype", value?.prototype]])
        for (const key of Object(holder) === holder ? Object.getOwnPropertyNames(holder) : []) {
          const { value, get } = Object.getOwnPropertyDescriptor(holder, key);
          if (key !== "constructor" && key !== "prototype") note(path + "." + key, value ?? get);
        }
    for (const [root, value] of roots) note(root.replace(/\\w+\\d+\\w*Array/, "TypedArray"), value);
    return names`;
  const timed = new Set(CASES.map(([name]) => name.split(" ")[0]));
  const exempt = /toLocale\w*String|^RegExp\.(\$|input|last|left|right)|^Function.prototype.(arguments|caller)|\.stack$/;
  const missing = JSON.parse(execute([...cordon, "-e", listing])).filter((name) => !timed.has(name) && !exempt.test(name));
  if (missing.length > 0) throw new Error(`bench/builtins/cases.mjs has no case for ${missing.join(", ")}`);
}

function planFor(sizes) {
  return CASES.filter(([name]) => new RegExp(flags.only).test(name)).flatMap(([name, expression]) => {
    const used = Object.entries(DATA).filter(([datum]) => new RegExp(`(?<![\\w.]|const )${datum}\\b|\\.\\.\\.${datum}\\b`).test(expression));
    const setup = [...Object.entries(CONSTANTS), ...used].map(([datum, value]) => `const ${datum} = ${value};`).join("\n");
    return sizes.filter((size) => used.length > 0 || size === SMALL).map((size) => ({ name, size, setup, expression }));
  });
}

function time(command, plan) {
  writeFileSync(script, `${readFileSync(new URL("time.js", import.meta.url))}\ntimeAll(${JSON.stringify(plan)});`);
  const lines = execute([...command, script]).split("\n").filter((line) => line.startsWith("["));
  return new Map(lines.map(JSON.parse).map(([name, size, ns, answer]) => [`${name} @${size}`, { name, size, ns, answer }]));
}

const duration = (ns) => (ns == null ? "–" : ns < 1e3 ? `${ns.toFixed(0)} ns` : ns < 1e6 ? `${(ns / 1e3).toFixed(1)} µs` : `${(ns / 1e6).toFixed(1)} ms`);
const times = (ratio) => (ratio ? `${ratio.toFixed(2)} ×` : "–");
const line = (cells) => `| ${cells.join(" | ")} |`;
function tableOf(rows) {
  const heading = ["Builtin", "Size", "cordon", ...peers.flatMap(([label]) => [label, "Lead"])];
  const cells = ({ name, size, ns, theirs }) => [name, size, duration(ns), ...theirs.flatMap((other) => [duration(other), times(other / ns)])];
  return [heading, heading.map(() => "---"), ...rows.map(cells)].map(line).join("\n");
}

mkdirSync(output, { recursive: true });
requireEveryBuiltin();
const ours = time(cordon, planFor([SMALL, LARGE, HUGE]));
const others = peers.map(([, ...command]) => time(command, planFor([SMALL, LARGE])));
for (const [key, { ns, answer }] of ours) {
  if (ns === null) throw new Error(`${key}: ${answer}`);
  const answers = others.map((other) => other.get(key)).filter((row) => row?.ns);
  if (answers.length > 0 && answers.every((row) => row.answer !== answer)) throw new Error(`${key}: cordon's answer is not its peers'`);
}
const rows = [...ours].filter(([, { size }]) => size !== HUGE).map(([key, row]) => ({ ...row, theirs: others.map((other) => other.get(key).ns) }));

const sections = peers.map(([label], peer) => {
  const lead = (row) => row.theirs[peer] / row.ns;
  const shared = rows.filter(lead).sort((a, b) => lead(a) - lead(b));
  const mean = Math.exp(shared.reduce((sum, row) => sum + Math.log(lead(row)), 0) / shared.length);
  const under = (bound) => shared.filter((row) => lead(row) < bound).length;
  return `## Beside ${label}\n\n${shared.length} rows, geometric mean ${times(mean)}, ${under(1)} slower, ${under(2)} under 2 ×. The worst:\n\n${tableOf(shared.slice(0, LISTED))}`;
});
const growth = (row) => row.ns / ours.get(`${row.name} @${LARGE}`).ns;
const isSteep = (row) => row.size === HUGE && growth(row) > MOST_GROWTH;
// A long batch is seldom left undisturbed, so a steep row gets two more chances.
let steep = [...ours.values()].filter(isSteep);
for (let round = 0; round < 2; round++)
  steep = [...time(cordon, planFor([HUGE]).filter((one) => steep.some(({ name }) => name === one.name))).values()].filter(isSteep);
sections.push(`## Over ${MOST_GROWTH} times as long for ten times the input\n\n${steep.map((row) => `- ${row.name}: ${times(growth(row))}`).join("\n") || "Nothing."}`);

writeFileSync(join(output, "builtins.md"), `${sections.join("\n\n")}\n\n## Every row\n\n${tableOf(rows)}\n`);
console.log(`${sections.join("\n\n")}\n\nEvery row is in ${output}/builtins.md`);
