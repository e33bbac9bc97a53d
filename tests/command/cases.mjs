// Reads the acceptance cases, and plays their host. tests/cases/README.md gives their format.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { ROOT } from "./support.mjs";

const folder = join(ROOT, "tests/cases");

export const cases = readdirSync(folder)
  .filter((name) => name.endsWith(".jsonl"))
  .flatMap((name) => readFileSync(join(folder, name), "utf8").split("\n").filter(Boolean))
  .map((line) => JSON.parse(line));

const isRecord = (value) => value !== null && typeof value === "object" && !Array.isArray(value);

export const contains = (actual, wanted) =>
  isRecord(wanted)
    ? isRecord(actual) && Object.entries(wanted).every(([key, value]) => contains(actual[key], value))
    : isDeepStrictEqual(actual, wanted);

/** Answers a call by the first rule that fits it. */
export function answer(send, rules, { id, call, name, args }) {
  const rule = rules[name].find((each) => !each.used && (!("when" in each) || contains(args[0], each.when))) ?? {
    error: { message: `no reply is scripted for this call of ${name}` },
  };
  rule.used = rule.once;
  if (rule.hang) return;
  let reply = { type: "resolve", id, call, value: rule.echo ? args : rule.value };
  if (rule.json) reply = `{"type":"resolve","id":"${id}","call":${call},"value":${rule.json}}\n`;
  if (rule.error) reply = { type: "reject", id, call, error: rule.error };
  if (rule.delayMs) setTimeout(() => send(reply, call), rule.delayMs).unref();
  else send(reply, call);
}

/** Registers what the case needs with the worker, and gives the members of its `start`. */
export function prepare(worker, { code, language, result, globals, limits, host = {}, modules, datasets }) {
  const request = { id: "case", code, language, result, globals, functions: Object.keys(host) };
  for (const [name, source] of Object.entries(modules ?? {})) {
    worker.send({ type: "module", name, source });
    (request.modules ??= []).push(name);
  }
  for (const [name, value] of Object.entries(datasets ?? {})) {
    worker.send({ type: "dataset", name, value });
    (request.datasets ??= {})[name] = name;
  }
  return { ...request, limits: { timeoutMs: 5000, ...limits } };
}
