// A worker under load. `make worker-figures` runs this file, and load.test.mjs runs small versions.
import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { Worker } from "./support.mjs";

const LONG = { timeoutMs: 600_000 };

/** The kilobytes of resident memory that each of `count` waiting runs adds. */
export async function waitingRuns(worker, count) {
  const code = `const user: { id: number } = await crm.find({ email: input.email });
    console.log("found", user.id);
    return (await Promise.all([1, 2].map(async (n) => n + user.id))).length + user.id;`;
  const request = { code, functions: ["crm.find"], globals: { input: { email: "ada@example.com" } }, limits: LONG };
  await worker.run({ code: "1" });
  const before = worker.status("VmRSS");
  const ids = Array.from({ length: count }, (_, id) => id);
  const runs = ids.map((id) => worker.run({ id, ...request }));
  for (const id of ids) worker.send({ type: "sync", id });
  await new Promise((done) => {
    let waiting = 0;
    worker.onMessage = ({ type }) => type === "waiting" && ++waiting === count && done();
  });
  const kilobytes = ((worker.status("VmRSS") - before) * 1.024) / count;
  for (const id of [...ids].reverse()) worker.send({ type: "resolve", id, call: 1, value: { id } });
  assert.deepEqual((await Promise.all(runs)).map(({ value }) => value - 2), ids);
  return kilobytes;
}

const ASK = { code: "await ask(input)", functions: ["ask"], globals: { input: [1] } };
// An ending, how often it comes in a thousand runs, the request, and the host's reply to a call.
const MIX = [
  ["ok", 300, { code: "console.log('hi'); [1, 2].map((n: number) => ({ n }))" }],
  ["ok", 100, { code: "require('m') + data.list[1]", modules: ["m"], datasets: { data: "d" } }],
  ["ok", 150, ASK, { type: "resolve", value: { text: "answer" } }],
  ["suspended", 50, { ...ASK, record: true, awaitStored: false }, { type: "defer" }],
  ["host", 50, ASK, { type: "reject", error: "no" }],
  ["aborted", 50, ASK, { type: "abort" }],
  ["killed", 50, ASK, { type: "kill" }],
  ["syntax", 40, { code: "const = (" }],
  ["runtime", 40, { code: "null.x" }],
  ["deadlock", 30, { code: "await new Promise(() => {})" }],
  ["security", 30, { code: "require('fs')" }],
  ["boundary", 30, { code: "const a = []; a.push(a); a" }],
  ["call_limit", 30, { ...ASK, limits: { maxCalls: 0 } }],
  ["invalid", 30, { code: "1", timeZone: "Nowhere" }],
  ["timeout", 12, { ...ASK, limits: { timeoutMs: 1 } }],
  ["timeout", 2, { code: "for (;;);", limits: { timeoutMs: 1 } }],
  ["memory", 4, { code: "for (const a = []; ; ) a.push({})", limits: { memoryBytes: 300_000 } }],
  ["runtime", 2, { code: "const f = () => 1 + f(); f()" }],
];

/** The worker's resident kilobytes after each tenth of `count` runs, which end in every way there is. */
export async function mixedRuns(worker, count) {
  worker.keepsMessages = false;
  worker.send({ type: "module", name: "m", source: "module.exports = 1" });
  worker.send({ type: "dataset", name: "d", value: { list: [1, 2] } });
  const thousand = MIX.flatMap((row) => Array(row[1]).fill(row));
  const rowOf = (id) => thousand[(id * 387) % 1000];
  worker.onMessage = ({ type, id, call }) => type === "call" && rowOf(id)[3] && worker.send({ ...rowOf(id)[3], id, call });
  const resident = [];
  let next = 0;
  async function keepOneRunning(end) {
    while (next < end) {
      const id = next++;
      const done = await worker.run({ id, ...rowOf(id)[2] });
      assert.equal(done.error?.kind ?? (done.ok ? "ok" : done.type), rowOf(id)[0], done.line);
    }
  }
  for (let tenth = 1; tenth <= 10; tenth++) {
    await Promise.all(Array.from({ length: 100 }, () => keepOneRunning((count * tenth) / 10)));
    resident.push(worker.status("VmRSS"));
  }
  return resident;
}

/** The milliseconds, in rising order, that `count` short runs with a host call each took beside four endless ones. */
export async function besideEndlessRuns(worker, count) {
  const ids = ["a", "b", "c", "d"];
  const endless = ids.map((id) => worker.run({ id, code: "console.log('begun'); for (;;);", limits: LONG }));
  for (const id of ids) await worker.expect({ type: "log", id });
  worker.onMessage = ({ type, id, call }) => type === "call" && worker.send({ type: "resolve", id, call, value: 6 });
  const times = [];
  while (times.length < count) {
    const began = performance.now();
    assert.equal((await worker.run({ ...ASK, code: "7 * (await ask())" })).value, 42);
    times.push(performance.now() - began);
  }
  for (const id of ids) worker.send({ type: "kill", id });
  for (const { error } of await Promise.all(endless)) assert.equal(error.kind, "killed");
  return times.sort((a, b) => a - b);
}

async function withWorker(measure, count) {
  let stop;
  const worker = new Worker({ after: (action) => (stop = action), patienceMs: 0 });
  return measure(worker, count).finally(stop);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  console.log(`10,000 waiting runs: ${(await withWorker(waitingRuns, 10_000)).toFixed(1)} kB each`);
  const times = await withWorker(besideEndlessRuns, 500);
  const [median, slowest] = [times[250], times.at(-1)].map((ms) => ms.toFixed(1));
  console.log(`a short run beside four endless ones: median ${median} ms, slowest of 500 ${slowest} ms`);
  console.log(`a million mixed runs, resident kB after each tenth: ${(await withWorker(mixedRuns, 1e6)).join(" ")}`);
}
