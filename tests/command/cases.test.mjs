// The acceptance cases, each against a fresh worker. tests/cases/README.md gives their format.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { isDeepStrictEqual } from "node:util";
import { ROOT, Worker } from "./support.mjs";

const isRecord = (value) => value !== null && typeof value === "object" && !Array.isArray(value);

const contains = (actual, wanted) =>
  isRecord(wanted)
    ? isRecord(actual) && Object.entries(wanted).every(([key, value]) => contains(actual[key], value))
    : isDeepStrictEqual(actual, wanted);

/** Answers a call by the first rule that fits it. */
function answer(worker, rules, { id, call, name, args }) {
  const rule = rules[name].find((each) => !each.used && (!("when" in each) || contains(args[0], each.when))) ?? {
    error: { message: `no reply is scripted for this call of ${name}` },
  };
  rule.used = rule.once;
  if (rule.hang) return;
  let reply = { type: "resolve", id, call, value: rule.echo ? args : rule.value };
  if (rule.json) reply = `{"type":"resolve","id":"${id}","call":${call},"value":${rule.json}}\n`;
  if (rule.error) reply = { type: "reject", id, call, error: rule.error };
  if (rule.delayMs) setTimeout(() => worker.send(reply), rule.delayMs).unref();
  else worker.send(reply);
}

function start(worker, { code, language, result, globals, limits, host = {}, modules, datasets, abort }) {
  const request = { id: "case", code, language, result, globals, functions: Object.keys(host) };
  for (const [name, source] of Object.entries(modules ?? {})) {
    worker.send({ type: "module", name, source });
    (request.modules ??= []).push(name);
  }
  for (const [name, value] of Object.entries(datasets ?? {})) {
    worker.send({ type: "dataset", name, value });
    (request.datasets ??= {})[name] = name;
  }
  worker.onMessage = (message) => message.type === "call" && answer(worker, host, message);
  if (abort) setTimeout(() => worker.send({ type: "abort", id: "case", reason: abort.reason }), abort.afterMs).unref();
  return worker.run({ ...request, limits: { timeoutMs: 5000, ...limits } });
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

const folder = join(ROOT, "tests/cases");
for (const file of readdirSync(folder).filter((name) => name.endsWith(".jsonl"))) {
  for (const line of readFileSync(join(folder, file), "utf8").split("\n").filter(Boolean)) {
    const testCase = JSON.parse(line);
    test(testCase.name, (t) => check(t, testCase));
  }
}
