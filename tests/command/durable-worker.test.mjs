// The worker's part in journals: confirming records, and suspending. restore.test.mjs tests the replay itself.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Worker } from "./support.mjs";

const DURABLE = { id: "r", code: "console.log('up'); Promise.all([ask(1), ask(2)])", functions: ["ask"], record: true };

/** The types of the run's messages, once the worker has acted on all that it has been sent. */
async function typesSoFar(worker) {
  await worker.run({ code: "1" });
  return worker.messages.filter(({ id }) => id === "r").map(({ type }) => type).join(" ");
}

const journalOf = ({ messages }) =>
  Buffer.concat(messages.filter(({ type }) => type === "record").map(({ data }) => Buffer.from(data, "base64"))).toString("base64");

test("nothing follows a record until it is stored", async (t) => {
  const worker = new Worker(t);
  const done = worker.run(DURABLE);
  await worker.expect({ type: "record" });
  assert.equal(await typesSoFar(worker), "record");
  worker.send({ type: "stored", id: "r" });
  worker.send({ type: "stored", id: "r" });
  assert.equal(await typesSoFar(worker), "record log call call");
  worker.onMessage = ({ type }) => type === "record" && worker.send({ type: "stored", id: "r" });
  for (const call of [1, 2]) worker.send({ type: "resolve", id: "r", call, value: call });
  assert.deepEqual((await done).value, [1, 2]);
  assert.match(await typesSoFar(worker), /call (record )+done$/);
});

test("a run that ends with its record unconfirmed sends its logs and no call", async (t) => {
  for (const kind of ["killed", "timeout", "aborted"]) {
    const worker = new Worker(t);
    const done = worker.run({ ...DURABLE, limits: { timeoutMs: kind === "timeout" ? 1000 : 30_000 } });
    await worker.expect({ type: "record" });
    if (kind === "killed") worker.send({ type: "kill", id: "r" });
    if (kind === "aborted") {
      worker.onMessage = ({ type }) => type === "record" && worker.send({ type: "stored", id: "r" });
      worker.send({ type: "abort", id: "r" });
      worker.send({ type: "stored", id: "r" });
    }
    assert.equal((await done).error.kind, kind);
    assert.match(await typesSoFar(worker), /^record log (record )*done$/);
  }
});

test("a run is suspended when its calls are deferred, on request, or when the input closes", async (t) => {
  const ways = [
    (worker) => worker.send({ type: "defer", id: "r", call: 1 }),
    (worker) => worker.send({ type: "suspend", id: "r" }),
    (worker) => worker.child.stdin.end(),
  ];
  for (const suspend of ways) {
    const [first, second] = [new Worker(t), new Worker(t)];
    const ended = first.run({ ...DURABLE, awaitStored: false });
    const { callId } = await first.expect({ call: 1 });
    first.send({ type: "resolve", id: "r", call: 2, value: "early" });
    suspend(first);
    assert.equal((await ended).type, "suspended");

    const done = second.run({ ...DURABLE, record: false, journal: journalOf(first) });
    assert.deepEqual((await second.expect({ type: "unknown", callId })).args, [1]);
    second.send({ type: "resolve", id: "r", call: 1, value: "late" });
    assert.deepEqual((await done).value, ["late", "early"]);
    assert.equal(await typesSoFar(second), "unknown done");
  }
});

test("when the input closes, a call whose record is unconfirmed stays in", async (t) => {
  const worker = new Worker(t);
  worker.run(DURABLE);
  worker.child.stdin.end();
  assert.equal(await worker.exited, 0);
  assert.deepEqual(worker.messages.map(({ type }) => type), ["ready", "record", "log", "suspended"]);
});

test("only a run that records can be suspended", async (t) => {
  const worker = new Worker(t);
  worker.run({ ...DURABLE, record: false });
  worker.send({ type: "defer", id: "r", call: 1 });
  worker.send({ type: "suspend", id: "r" });
  await worker.expect({ call: 2 });
  assert.equal(await typesSoFar(worker), "log call call");
  assert.equal(worker.messages.filter(({ message }) => /started without "record"/.test(message)).length, 2);
});

test("a large journal is restored under the cap that its run had", async (t) => {
  const worker = new Worker(t);
  const code = "let length = 0; for (let i = 0; i < 40; i++) length += (await ask()).length; length";
  const request = { ...DURABLE, code, awaitStored: false, limits: { memoryBytes: 4e6 } };
  worker.onMessage = ({ type, call }) => type === "call" && worker.send({ type: "resolve", id: "r", call, value: "x".repeat(2e5 + call) });
  assert.equal((await worker.run(request)).value, 8_000_820);
  assert.equal((await worker.run({ ...request, journal: journalOf(worker) })).value, 8_000_820);
});
