// Times cordon beside its peers: `make bench` sets them up and starts this. Each measurement is a process of
// its own, the engines take turns, and a row's figure is the median of its rounds.
import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { chart, describeRow, markdown, median } from "./report.mjs";
import { workloads } from "./workloads.mjs";

const ROUNDS = 3;
const STREAM_RUNS = 200_000;

const text = { type: "string", default: "" };
const { values: flags } = parseArgs({ options: { build: text, "peers-dir": text, "conda-dir": text, peers: text, only: text } });
const packages = resolve(flags["peers-dir"], "node_modules");
const output = join(flags.build, "bench-results");

const ENGINES = {
  cordon: { label: "cordon", command: [join(flags.build, "bench-cordon")] },
  quickjs: { label: "QuickJS", command: [join(flags.build, "bench-quickjs")] },
  v8: {
    label: "V8",
    command: [
      join(flags["conda-dir"], "bin/node"),
      "--no-node-snapshot",
      fileURLToPath(new URL("drivers/v8.mjs", import.meta.url)),
      `--packages=${packages}`,
    ],
  },
  // It has part of the language and no modules, so it is tried on the short rows and may fail them.
  zapcode: { label: "zapcode", command: [join(flags["peers-dir"], "cargo/release/bench-zapcode")], only: /sandbox|kB/ },
};

const engines = ["cordon", ...flags.peers.split(" ").filter(Boolean)].map((name) => {
  if (!Object.hasOwn(ENGINES, name)) throw new Error(`${name} is not one of ${Object.keys(ENGINES).join(", ")}`);
  return ENGINES[name];
});

function execute([program, ...args], options) {
  const child = spawnSync(program, args, { maxBuffer: 1 << 28, ...options });
  if (child.status !== 0) throw new Error(`${program}: ${child.error?.message ?? child.signal ?? child.stderr}`);
  return child.stdout;
}

function measure(engine, args) {
  const printed = execute([...engine.command, ...args], { timeout: engine.only ? 3000 : 120_000 });
  const [figures, result] = String(printed).split("\n");
  return { ...JSON.parse(figures), answer: JSON.stringify(JSON.parse(result)) };
}

function driverArguments({ script, input, library, echo }) {
  const inputFile = join(output, "input.json");
  if (input) writeFileSync(inputFile, input());
  return [script, "--time", "100ms", input && ["--input", inputFile], library && ["--library", library], echo && "--echo"]
    .flat()
    .filter(Boolean);
}

function timeRow(workload) {
  const args = driverArguments(workload);
  const samples = new Map(engines.filter(({ only }) => only?.test(workload.group) ?? true).map((engine) => [engine, []]));
  let agreed;
  for (let round = 0; round < ROUNDS; round++) {
    for (const [engine, list] of samples) {
      try {
        list.push(measure(engine, args));
        agreed ??= list[0].answer;
        if (list.at(-1).answer !== agreed) throw new Error(`${engine.label} and cordon differ on ${workload.name}`);
      } catch (error) {
        if (!engine.only) throw error;
        samples.delete(engine);
      }
    }
  }
  const summary = (list) => ({ ns: median(list.map(({ ns }) => ns)), peakKiB: median(list.map(({ peakKiB }) => peakKiB)) });
  return Object.fromEntries([...samples].map(([engine, list]) => [engine.label, summary(list)]));
}

/** The cost of each run in a long stream of trivial ones, through the worker's pipes. */
function timeWorkerStream() {
  const lines = Array.from({ length: STREAM_RUNS }, (_, id) => `{"type":"start","id":"r${id}","code":"1 + 2 * 3"}\n`);
  const input = Buffer.from(lines.join(""));
  const times = Array.from({ length: ROUNDS }, () => {
    const start = performance.now();
    const printed = execute([join(flags.build, "cordon"), "worker"], { input });
    const ns = ((performance.now() - start) * 1e6) / STREAM_RUNS;
    if (String(printed).split('"ok":true,"value":7,').length !== STREAM_RUNS + 1) throw new Error("the worker lost a run");
    return ns;
  });
  return { cordon: { ns: median(times) } };
}

const chosen = [...workloads(packages), { group: "worker", name: "stream", time: timeWorkerStream }].filter(({ group, name }) =>
  new RegExp(flags.only).test(`${group}/${name}`),
);
if (!chosen.length) throw new Error(`no row matches ${flags.only}`);

mkdirSync(output, { recursive: true });
const rows = chosen.map((workload) => {
  const row = { group: workload.group, name: workload.name, figures: (workload.time ?? timeRow)(workload) };
  console.error(describeRow(row));
  return row;
});

const peers = engines.slice(1).map(({ label }) => label);
const tables = markdown(rows, peers);
writeFileSync(join(output, "results.md"), tables);
writeFileSync(join(output, "results.svg"), chart(rows, peers));
console.log(`\n${tables}\nWritten to ${output}/results.md and results.svg`);
