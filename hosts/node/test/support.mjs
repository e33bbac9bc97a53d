import assert from "node:assert/strict";
import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { setTimeout as sleep } from "node:timers/promises";
import { Sandbox } from "cordon";
import { PATIENCE_MS } from "../../../tests/command/support.mjs";

export { execute, PATIENCE_MS, ROOT, scratch } from "../../../tests/command/support.mjs";

export const never = () => new Promise(() => {});

/** A promise with its `resolve` as `open`. */
export function gate() {
  let open;
  const promise = new Promise((resolve) => (open = resolve));
  return Object.assign(promise, { open });
}

export async function until(condition) {
  for (const start = Date.now(); !condition(); await sleep(2)) {
    assert(Date.now() - start < PATIENCE_MS, `never came true: ${condition}`);
  }
}

/** A sandbox that lasts as long as the test. On a busy machine a sound worker can be silent for long. */
export function sandboxFor(t, options) {
  const sandbox = new Sandbox({ unresponsiveMs: PATIENCE_MS, ...options });
  t.after(() => sandbox.close());
  return sandbox;
}

/** A list that gets each child process that this one makes during the test. */
export function childrenOf(t) {
  const children = [];
  const add = (message) => children.push(message.process);
  subscribe("child_process", add);
  t.after(() => unsubscribe("child_process", add));
  return children;
}

export async function valueOf(running) {
  const { ok, value, error } = await running;
  assert(ok, error?.message);
  return value;
}

export async function errorOf(running, kind) {
  const { ok, error } = await running;
  assert.equal(ok, false);
  assert.equal(error.kind, kind, error.message);
  return error;
}

/** A seeded source of integers below a bound. */
export function randomFrom(seed) {
  return (bound) => Math.floor(((seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32) * bound);
}
