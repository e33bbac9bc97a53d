import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Sandbox, withContext } from "cordon";
import { childrenOf, errorOf, execute, gate, never, randomFrom, ROOT, sandboxFor, scratch, until, valueOf } from "./support.mjs";

const SPIN = "for (;;);";
const isGone = ({ exitCode, signalCode }) => exitCode !== null || signalCode !== null;

test("workers start as they are needed, and runs spread over them", async (t) => {
  const sandbox = sandboxFor(t, { workers: 3 });
  for (let n = 0; n < 3; n++) await sandbox.run("1");
  assert.equal(sandbox.stats.workers, 1);
  const running = [1, 2, 3, 4].map((n) => valueOf(sandbox.run(`${n}`)));
  assert.deepEqual(sandbox.stats, { workers: 3, busyWorkers: 3, running: 4, queued: 0 });
  assert.deepEqual(await Promise.all(running), [1, 2, 3, 4]);
});

test("a run that waits, for a call or a timer, holds no slot", async (t) => {
  const sandbox = sandboxFor(t, { workers: 1, runsPerWorker: 1 });
  const sleeper = sandbox.run("await new Promise((done) => setTimeout(done, 1e6))", { timeoutMs: Infinity });
  const allHere = gate();
  let here = 0;
  const meet = () => (++here === 300 && allHere.open(), allHere);
  const running = Array.from({ length: 300 }, (_, n) => valueOf(sandbox.run(`await meet(); ${n}`, { functions: { meet } })));
  assert.deepEqual(await Promise.all(running), [...running.keys()]);
  await sandbox.close();
  await errorOf(sleeper, "killed");
});

test("a full queue refuses, and a queued run can time out or be aborted", async (t) => {
  const sandbox = sandboxFor(t, { workers: 1, runsPerWorker: 1, maxQueue: 3 });
  const [spinner, impatient] = [new AbortController(), new AbortController()];
  const spinning = sandbox.run(SPIN, { signal: spinner.signal, graceMs: 0 });
  const globals = { n: 1 };
  const [kept, aborted, expired] = [{ globals }, { signal: impatient.signal }, { timeoutMs: 5 }].map((options) => sandbox.run("n", options));
  globals.n = 2;
  assert.match((await errorOf(sandbox.run("1"), "refused")).message, /queue is full, with 3 runs/);
  impatient.abort();
  await errorOf(aborted, "aborted");
  assert.match((await errorOf(expired, "timeout")).message, /not started/);
  assert.equal(sandbox.stats.queued, 1);
  spinner.abort();
  await errorOf(spinning, "aborted");
  assert.equal(await valueOf(kept), 1);
});

test("a crash fails that worker's runs alone, lists their calls, and repeats nothing", async (t) => {
  const children = childrenOf(t);
  const sandbox = sandboxFor(t, { workers: 2 });
  const [answer, signals] = [gate(), []];
  const functions = { pay: withContext(({ signal }) => (signals.push(signal), answer)) };
  const [doomed, spared] = [1, 2].map((n) => sandbox.run(`console.log("paying"); await pay(${n})`, { functions }));
  await until(() => signals.length === 2);
  children[0].kill("SIGKILL");
  const { error, logs, pending } = await doomed;
  assert.deepEqual([error.kind, error.message, logs[0].text], ["crashed", "The worker ended with SIGKILL", "paying"]);
  assert.deepEqual(pending, [{ call: 1, name: "pay", args: [1], started: true }]);
  assert.equal(signals.filter(({ aborted }) => aborted).length, 1);
  assert.equal(await valueOf(sandbox.run("3")), 3);
  assert.equal(children.length, 3);
  answer.open("paid");
  assert.deepEqual([await valueOf(spared), signals.length], ["paid", 2]);
});

test("a worker that stops answering is killed, and the queue moves to a new one", async (t) => {
  const children = childrenOf(t);
  const sandbox = sandboxFor(t, { workers: 1, runsPerWorker: 1, unresponsiveMs: 1500 });
  await sandbox.start();
  children[0].kill("SIGSTOP");
  const [stuck, queued] = [sandbox.run("1", { globals: { large: "x".repeat(1e7) } }), sandbox.run("2")];
  assert.match((await errorOf(stuck, "crashed")).message, /no answer for 1500 ms/);
  assert.deepEqual([await valueOf(queued), children[0].signalCode], [2, "SIGKILL"]);
});

test("neither a long computation nor a blocked host is taken for a stuck worker", async (t) => {
  const sandbox = sandboxFor(t, { unresponsiveMs: 1000 });
  const block = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1200);
  await errorOf(sandbox.run(`await block(); ${SPIN}`, { functions: { block }, timeoutMs: 2600 }), "timeout");
});

test("closing ends every run, and leaves no process", async (t) => {
  const children = childrenOf(t);
  const sandbox = new Sandbox({ workers: 1, runsPerWorker: 1 });
  const called = gate();
  const waiting = sandbox.run("await hang()", { functions: { hang: () => (called.open(), never()) } });
  await called;
  const [spinning, queued] = [sandbox.run(SPIN), sandbox.run("1")];
  await sandbox[Symbol.asyncDispose]();
  assert.deepEqual(children.map(isGone), [true]);
  assert.equal((await waiting).pending.length, 1);
  await Promise.all([errorOf(waiting, "killed"), errorOf(spinning, "killed"), errorOf(queued, "refused"), errorOf(sandbox.run("1"), "refused")]);
  await sandbox.close();
});

test("a command that can't start rejects, and says how to build it", async (t) => {
  const folder = scratch(t, { foreign: "\x7fELF for another machine", failing: "#!/bin/sh\necho no filter >&2; exit 1\n" });
  for (const name of ["foreign", "failing"]) chmodSync(join(folder, name), 0o755);
  for (const [name, cause] of [["missing", /ENOENT/], ["foreign", /make -B -C/], ["failing", /no filter/], ["failing/x", /ENOTDIR/]]) {
    const sandbox = sandboxFor(t, { binary: join(folder, name), workers: 1, runsPerWorker: 1 });
    await Promise.all([1, 2, 3].map(() => assert.rejects(sandbox.run("1"), cause)));
    await assert.rejects(sandbox.start(), cause);
  }
});

test("a worker whose output makes no sense is killed", async (t) => {
  const binary = join(scratch(t, { babble: `#!/bin/sh\necho '{"type":"ready"}'; echo nonsense; read a; read b\n` }), "babble");
  chmodSync(binary, 0o755);
  assert.match((await errorOf(sandboxFor(t, { binary }).run("1"), "crashed")).message, /can't be read/);
});

test("a worker keeps to its memory budget", async (t) => {
  const sandbox = sandboxFor(t, { workerMemoryBytes: 2 ** 24, seccomp: false });
  const code = "const kept = new Uint8Array(5e7).fill(1); await hang(); kept";
  assert.match((await errorOf(sandbox.run(code, { functions: { hang: never } }), "memory")).message, /budget/);
});

test("a pool's bounds can be lifted", async (t) => {
  const sandbox = sandboxFor(t, { runsPerWorker: Infinity, maxQueue: Infinity, workerMemoryBytes: Infinity, unresponsiveMs: Infinity });
  await errorOf(sandbox.run(SPIN, { timeoutMs: 100 }), "timeout");
});

test("an idle pool lets Node exit, and a busy one doesn't", () => {
  const program = `require("cordon").run("await new Promise((done) => setTimeout(done, 100)); 7").then(({ value }) => console.log(value))`;
  const { status, stdout } = execute(process.execPath, ["-e", program], { cwd: ROOT });
  assert.deepEqual([status, stdout], [0, "7\n"]);
});

test("no worker outlives a host that is killed", async () => {
  // The worker inherits descriptor 3 from the host, so it closes when both are gone.
  const program = `
    const processes = require("node:child_process"), { spawn } = processes;
    processes.spawn = (file, args, options) => spawn(file, args, { ...options, stdio: ["pipe", "pipe", "pipe", 3] });
    require("cordon").run("await started(); ${SPIN}", { timeoutMs: 2e5, functions: { started: () => void setTimeout(console.log, 20) } });`;
  const host = spawn(process.execPath, ["-e", program], { cwd: ROOT, stdio: ["ignore", "pipe", "inherit", "pipe"] });
  await once(host.stdout, "data");
  host.kill("SIGKILL");
  await until(() => host.stdio[3].resume().readableEnded);
});

test("under random kills, aborts and hangs, every run settles once and nothing is left", async (t) => {
  const children = childrenOf(t);
  const sandbox = sandboxFor(t, { workers: 2, runsPerWorker: 2, maxQueue: 20 });
  const random = randomFrom(9);
  const [running, begun] = [[], []];
  for (let n = 0; n < 600; n++) {
    const controller = new AbortController();
    const step = [() => n, () => sleep(random(5), n), never][random(3)];
    const functions = { begin: () => void begun.push(n), step };
    const code = random(20) ? "await begin(); await step()" : SPIN;
    running.push(sandbox.run(code, { functions, signal: controller.signal, timeoutMs: 100, graceMs: 5 }));
    if (!random(4)) setTimeout(() => controller.abort(), random(10));
    if (!random(60)) children.at(-1).kill("SIGKILL");
    if (!random(3)) await sleep(1);
  }
  for (const [n, { ok, value, error }] of (await Promise.all(running)).entries()) {
    assert(ok ? value === n : ["timeout", "aborted", "crashed", "refused"].includes(error.kind), error?.message);
  }
  assert.equal(new Set(begun).size, begun.length);
  assert.deepEqual([sandbox.stats.running, sandbox.stats.queued], [0, 0]);
  await sandbox.close();
  assert(children.length > 2 && children.every(isGone));
});

test("ended runs, datasets and closed pools are all collected", () => {
  const program = `
    import { Dataset, Sandbox, withContext } from "cordon";
    const { signal } = new AbortController();
    const kept = new Sandbox({ workers: 1, runsPerWorker: 1 }), references = [];
    const watched = (object) => (references.push(new WeakRef(object)), object);
    async function use(sandbox) {
      const options = () => ({
        signal,
        globals: { data: watched(Dataset.from([1])) },
        functions: { hang: watched(withContext((context) => new Promise(() => context.signal))) },
        timeoutMs: 50,
      });
      await Promise.all(["data", "await hang()", "1"].map((code) => sandbox.run(code, options()).then(watched)));
    }
    await use(kept);
    await (async (sandbox) => (await use(sandbox), sandbox.close()))(watched(new Sandbox()));
    await new Promise((done) => setTimeout(done, 10));
    gc();
    console.log(references.length, references.filter((reference) => reference.deref()).length, kept.stats.workers);`;
  const { stdout, stderr } = execute(process.execPath, ["--expose-gc", "--input-type=module", "-e", program], { cwd: ROOT });
  assert.equal(stdout + stderr, "19 0 1\n");
});
