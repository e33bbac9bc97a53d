// The acceptance cases, each against a fresh worker. tests/cases/README.md gives their format.
import assert from "node:assert/strict";
import { test } from "node:test";
import { answer, cases, contains, prepare } from "./cases.mjs";
import { Worker } from "./support.mjs";

function start(worker, testCase) {
  const { host, abort } = testCase;
  worker.onMessage = (message) => message.type === "call" && answer((reply) => worker.send(reply), host, message);
  if (abort) setTimeout(() => worker.send({ type: "abort", id: "case", reason: abort.reason }), abort.afterMs).unref();
  return worker.run(prepare(worker, testCase));
}

function endsAs(done, { value, lineIncludes, error }) {
  if (lineIncludes) return done.ok && done.line.includes(lineIncludes);
  if (!error) return done.ok && JSON.stringify(done.value) === JSON.stringify(value);
  const { mentions = [], ...members } = error;
  return contains(done.error, members) && mentions.every((text) => done.error.message.includes(text));
}

async function check(t, testCase) {
  const { expect } = testCase;
  const worker = new Worker(t);
  await worker.expect({ type: "ready" });
  const began = performance.now();
  const done = await start(worker, testCase);
  const ms = performance.now() - began;
  const sent = (type) => worker.messages.filter((message) => message.type === type);
  const logs = sent("log").map(({ text }) => text);

  assert.equal((await worker.run({ code: "6 * 7" })).value, 42, "the worker serves the next run");
  assert((expect.anyOf ?? [expect]).some((outcome) => endsAs(done, outcome)), `got ${done.line.slice(0, 500)}`);
  for (const text of expect.logsMention ?? []) assert(logs.some((line) => line.includes(text)), `no log has ${text}`);
  if (expect.logs) assert.deepEqual(logs, expect.logs);
  if (expect.calls) assert.deepEqual(sent("call").map(({ name, args }) => ({ name, args })), expect.calls);
  if ("pending" in expect) assert.equal(done.pending.length, expect.pending);
  if (expect.maxMs) assert(ms <= expect.maxMs, `took ${ms} ms`);
  if (expect.maxMiB) assert(worker.status("VmHWM") <= expect.maxMiB * 1024, `held ${worker.status("VmHWM")} kB`);
}

for (const testCase of cases) test(testCase.name, (t) => check(t, testCase));
