// A run that is cut at any suspension, and restored in a new process, does what it would have done.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { answer, cases, prepare } from "./cases.mjs";
import { Worker } from "./support.mjs";

/** Runs a case from `journal` in a process of its own. `serve(worker, message)` sees each message. */
async function play(t, testCase, journal, serve) {
  const worker = new Worker(t);
  const seen = { journal, calls: [], logs: [] };
  worker.onMessage = (message) => {
    const { type, id, call, callId, name, args } = message;
    if (type === "record") {
      assert.equal(message.offset, seen.journal.length);
      seen.journal = Buffer.concat([seen.journal, Buffer.from(message.data, "base64")]);
      worker.send({ type: "stored", id });
    }
    if (type === "call") seen.calls.push({ call, callId, name, args });
    if (type === "log") seen.logs.push(message.text);
    serve(worker, message, seen);
  };
  const { line, error, stats } = await worker.run({ ...prepare(worker, testCase), record: true, journal: journal.toString("base64") });
  worker.child.stdin.end();
  const reachedLimit = !!error && (/timeout|memory/.test(error.kind) || stats.wallUs >= testCase.limits?.timeoutMs * 1000);
  return { ...seen, reachedLimit, ending: line.replace(/,"stats".*/, "") };
}

/** The whole run, with what had happened at each point where it waited, and what the host sent when. */
async function record(t, testCase) {
  const rules = structuredClone(testCase.host);
  const cuts = [];
  const sent = [];
  const whole = await play(t, testCase, Buffer.alloc(0), (worker, message, seen) => {
    function send(reply, call) {
      sent.push({ reply, call, at: performance.now() });
      worker.send(reply);
    }
    if (message.type === "ready" && testCase.abort)
      setTimeout(() => send({ type: "abort", id: "case", reason: testCase.abort.reason }), testCase.abort.afterMs).unref();
    if (message.type === "call") answer(send, rules, message);
    if (message.type === "record") cuts.push({ journal: seen.journal, at: performance.now() });
    // What follows a record is covered by it.
    if (cuts.length) Object.assign(cuts.at(-1), { calls: [...seen.calls], logs: [...seen.logs] });
  });
  return { whole, cuts, sent };
}

/** Sends the host's messages again, in the same order and at the same pace. Those for answered calls are ignored. */
function resume(t, testCase, cut, sent, callCount) {
  const known = new Set(cut.calls.map(({ call }) => call));
  let heard = () => {};
  async function repeatHost(worker) {
    worker.send({ type: "sync", id: "case" });
    await worker.expect({ type: "waiting" });
    const began = performance.now();
    for (const { reply, call, at } of sent) {
      while (call && !known.has(call)) await new Promise((done) => (heard = done));
      const wait = at - cut.at - (performance.now() - began);
      if (wait > 5) await sleep(wait, null, { ref: false });
      worker.send(reply);
    }
  }
  return play(t, testCase, cut.journal, (worker, message) => {
    const { type, call } = message;
    // A limit may strike later than it did, after calls that have no answer to repeat.
    if (type === "call" && call > callCount) answer((reply) => worker.send(reply), structuredClone(testCase.host), message);
    if (type === "ready") repeatHost(worker).catch(() => {}); // the run may end before it waits
    if (type === "call") heard(known.add(call));
  });
}

async function checkEveryCut(t, testCase) {
  const { whole, cuts: allCuts, sent } = await record(t, testCase);
  // Every cut of a journal of many megabytes would be gigabytes of replay.
  const cuts = whole.journal.length < 4e6 ? allCuts : [allCuts[0], allCuts[allCuts.length >> 3]];
  const kindOf = ({ ending }) => /"kind":"\w+"/.exec(ending)?.[0];
  async function check(cut) {
    const rest = await resume(t, testCase, cut, sent, whole.calls.length);
    const calls = [...cut.calls, ...rest.calls];
    // Where a limit strikes is a matter of chance, and no record covers that ending or its last log lines.
    if (whole.reachedLimit) {
      assert.equal(kindOf(rest), kindOf(whole));
      assert.deepEqual(calls.slice(0, whole.calls.length), whole.calls.slice(0, calls.length));
      return;
    }
    assert.equal(rest.ending, whole.ending);
    assert.deepEqual(calls, whole.calls);
    assert.deepEqual([...cut.logs, ...rest.logs], whole.logs);
  }
  for (let first = 0; first < cuts.length; first += 4) await Promise.all(cuts.slice(first, first + 4).map(check));
}

describe("each case that calls the host, cut at each record", { concurrency: 4 }, () => {
  // On a busy machine a timer can win a race that it lost the first time. A fault fails every attempt.
  for (const testCase of cases.filter(({ host }) => host)) {
    const attempt = (t) => checkEveryCut(t, testCase);
    test(testCase.name, (t) => attempt(t).catch(() => attempt(t)).catch(() => attempt(t)));
  }
});

// Each tells the host, and logs, what chance gave it. After a cut it may go another way, but its result must agree
// with all that both processes have seen.
const CHANCY = {
  clocks: "for (let i = 0; i < 4; i++) await tell(Date.now(), performance.now(), new Date().toISOString());",
  "a busy clock": "for (let i = 0; i < 3; i++) { let n = 0; for (const end = Date.now() + 3; Date.now() < end; ) n++; await tell(n); }",
  "random numbers": "for (let i = 0; i < 4; i++) await tell(Math.random(), crypto.randomUUID());",
  timers: `let ticks = 0; setInterval(() => ticks++, 1);
    for (let i = 0; i < 4; i++) { await pause(Math.random() * 4); await tell(ticks); }`,
  races: `for (let i = 0; i < 5; i++)
    await tell(await Promise.race([tell("a").then(() => "a"), tell("b").then(() => "b"), pause(2).then(() => "timer")]));`,
  signals: `for (let i = 0; i < 5; i++) await tell(await slow(AbortSignal.timeout(2)).catch((error) => error.name));`,
  "work that is not awaited": "setTimeout(() => console.log('late', Date.now()), 5); await tell(Math.random());",
};
const PRELUDE = `const told = [], pause = (ms) => new Promise((done) => setTimeout(done, ms));
  const tell = (...what) => (told.push(what), console.log("told", what), report(...what));`;

describe("scripts that depend on time and chance", { concurrency: 4 }, () => {
  for (const [name, body] of Object.entries(CHANCY)) {
    test(name, async (t) => {
      const testCase = { code: `${PRELUDE} ${body} told`, host: { report: [{ delayMs: 2 }], slow: [{ delayMs: 2 }] } };
      const serve = (worker, message) => /call|unknown/.test(message.type) && answer((reply) => worker.send(reply), testCase.host, message);
      for (const cut of (await record(t, testCase)).cuts) {
        const rest = await play(t, testCase, cut.journal, serve);
        const { value } = JSON.parse(`${rest.ending}}`);
        const reported = [...cut.calls, ...rest.calls].filter((call) => call.name === "report");
        assert.deepEqual(reported.map(({ args }) => args), value);
        const logs = [...cut.logs, ...rest.logs].filter((line) => line.startsWith("told"));
        assert.deepEqual(logs, value.map((what) => `told ${JSON.stringify(what)}`));
        const again = await play(t, testCase, rest.journal, serve);
        assert.deepEqual(again, { ...rest, calls: [], logs: [] });
      }
    });
  }
});
