import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { later, run, withContext } from "cordon";
import { childrenOf, errorOf, gate, never, sandboxFor, valueOf } from "./support.mjs";

/** A journal as a host would keep it, with the callback that fills it. */
function store() {
  const kept = { bytes: Buffer.alloc(0) };
  kept.onRecord = (bytes, offset) => void (kept.bytes = Buffer.concat([kept.bytes.subarray(0, offset), bytes]));
  return kept;
}

test("a run suspends on later answers, and resumes elsewhere with nothing repeated", async (t) => {
  const code = `
    const luck = Math.random();
    console.log("asking");
    const [price, first, second] = await Promise.all([quote(luck), approve("a"), approve("b").catch((e) => e.code)]);
    console.log("asked");
    [price === luck, first, second]`;
  let quotes = 0;
  const functions = { quote: (luck) => (quotes++, sleep(20, luck)), approve: async () => later };
  const first = await run(code, { functions, durable: true });
  assert.deepEqual([first.error.kind, first.logs.length, first.pending.map(({ args }) => args)], ["suspended", 1, [["a"], ["b"]]]);
  const [a, b] = first.pending.map(({ id }) => id);

  const second = await sandboxFor(t).run(code, { functions, journal: first.journal, answers: { [a]: { value: new Set([1]) } } });
  assert.deepEqual([second.error.kind, second.logs, second.pending], ["suspended", [], [first.pending[1]]]);

  const answers = { [a]: { value: "again" }, [b]: { error: Object.assign(new Error("no"), { code: "DENIED" }) } };
  const third = await run(code, { functions, journal: second.journal, answers });
  assert.deepEqual([third.value, third.logs.map(({ text }) => text), quotes], [[true, [1], "DENIED"], ["asked"], 1]);
  assert.deepEqual(await valueOf(run(code, { functions, journal: third.journal })), third.value);
});

test("no call goes out until its record is stored", async () => {
  const events = [];
  async function onRecord() {
    events.push("storing");
    await sleep(10);
    events.push("stored");
  }
  await valueOf(run("await pay(); await pay()", { functions: { pay: () => void events.push("pay") }, onRecord }));
  assert.match(events.join(" "), /^(storing stored )+pay (storing stored )+pay storing stored$/);
});

test("a record that can't be stored stops the run before its call", async () => {
  let paid = 0;
  const functions = { pay: () => paid++ };
  const cause = new Error("disk full");
  const { error } = await run("await pay()", { functions, onRecord: () => Promise.reject(cause) });
  assert.deepEqual([error.kind, error.cause, paid], ["killed", cause, 0]);
  const hung = await run("await pay()", { functions, onRecord: never, timeoutMs: 50 });
  assert.deepEqual([hung.error.kind, paid], ["timeout", 0]);
});

test("after a crash a call's outcome is unknown, and it is repeated only on request, with the same id", async (t) => {
  const children = childrenOf(t);
  const sandbox = sandboxFor(t);
  const [kept, called, ids] = [store(), gate(), []];
  const pay = withContext(({ id }) => (ids.push(id) === 1 ? (called.open(), never()) : "paid"));
  const options = { functions: { pay }, onRecord: kept.onRecord };
  const crashing = sandbox.run("await pay(5)", options);
  await called;
  children[0].kill("SIGKILL");
  assert.deepEqual((await crashing).journal, kept.bytes);

  const restored = await sandbox.run("await pay(5)", { ...options, journal: kept.bytes });
  assert.deepEqual([restored.error.kind, restored.pending], ["suspended", [{ call: 1, id: ids[0], name: "pay", args: [5], started: true }]]);
  const repeated = sandbox.run("await pay(5)", { ...options, journal: kept.bytes, answers: { [ids[0]]: { repeat: true } } });
  assert.deepEqual([await valueOf(repeated), ids], ["paid", [ids[0], ids[0]]]);
  await sandbox.run("await pay(5)", options);
  assert.notEqual(ids[2], ids[0]);
});

test("a journal that is cut anywhere carries on to the same result, and is stored whole", async () => {
  const code = "(await next(1)) + (await next(2))";
  const functions = { next: (n) => n * 10 };
  const { journal } = await run(code, { functions, durable: true });
  for (let length = 0; length <= journal.length; length++) {
    const kept = store();
    kept.bytes = journal.subarray(0, length);
    let result = await run(code, { functions, journal: kept.bytes, onRecord: kept.onRecord });
    const answers = Object.fromEntries(result.pending.map(({ id }) => [id, { repeat: true }]));
    if (!result.ok) result = await run(code, { functions, journal: kept.bytes, onRecord: kept.onRecord, answers });
    assert.deepEqual([result.value, result.journal], [30, kept.bytes]);
  }
});

test("misuse of a journal is refused, and loses nothing", async () => {
  const functions = { approve: () => later };
  const { journal, pending } = await run("await approve()", { functions, durable: true });
  const refused = await run("await approve(1)", { functions, journal, onRecord: assert.fail });
  assert.deepEqual([refused.error.kind, refused.journal], ["invalid", journal]);
  assert.deepEqual((await run("await approve()", { functions, journal, signal: AbortSignal.abort() })).journal, journal);
  for (const [options, message] of [
    [{}, /approve answered "later", which needs the option "durable"/],
    [{ journal: "base64" }, /journal must be/],
    [{ answers: {} }, /answers need the journal/],
    [{ journal, answers: { [pending[0].id]: true } }, /must be \{ value \}/],
    [{ journal, answers: { [pending[0].id]: { value: 1, repeat: true } } }, /must be \{ value \}/],
  ]) {
    assert.match((await errorOf(run("await approve()", { functions, ...options }), "invalid")).message, message);
  }
});
