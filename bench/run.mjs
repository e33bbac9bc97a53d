// Times cordon beside its peers: `make bench` sets them up and starts this. Each measurement is a process of
// its own, the engines take turns, and a row's figure is the median of its rounds.
import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { chart, describeRow, markdown, median } from "./report.mjs";
import { workloads } from "./workloads.mjs";

const ROUNDS = 3;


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

/** The figures of a workload, by engine: all that can run it, or only those whose labels are given. */
function timeRow(workload, labels = workload.labels) {
  const args = driverArguments(workload);
  const takesPart = ({ label, only }) => labels?.includes(label) ?? only?.test(workload.group) ?? true;
  const samples = new Map(engines.filter(takesPart).map((engine) => [engine, []]));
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

// Each module in hosts/ exports rows(context), a list of {group, name, time}. time() gives the row's figures,
// which are {cordon: {ns}, "What it is set beside": {ns}, …}, with any other measurement as {note: "text"}.
const context = { build: flags.build, condaDir: flags["conda-dir"], packages, output, workloads: workloads(packages), timeRow, execute, median };
const hostFiles = readdirSync(new URL("hosts", import.meta.url)).filter((file) => file.endsWith(".mjs"));
const hosts = await Promise.all(hostFiles.map((file) => import(`./hosts/${file}`)));
const chosen = [...context.workloads, ...hosts.flatMap(({ rows }) => rows?.(context) ?? [])].filter(({ group, name }) =>
  new RegExp(flags.only).test(`${group}/${name}`),
);
if (!chosen.length) throw new Error(`no row matches ${flags.only}`);

mkdirSync(output, { recursive: true });
const rows = [];
for (const { group, name, time, ...workload } of chosen) {
  const { note, ...figures } = time ? await time() : timeRow({ group, name, ...workload });
  rows.push({ group, name, figures, note, isHost: Boolean(time) });
  console.error(describeRow(rows.at(-1)));
}

const peers = engines.slice(1).map(({ label }) => label);
const tables = markdown(rows, peers);
writeFileSync(join(output, "results.md"), tables);
writeFileSync(join(output, "results.svg"), chart(rows.filter(({ isHost }) => !isHost), peers));
console.log(`\n${tables}\nWritten to ${output}/results.md and results.svg`);
