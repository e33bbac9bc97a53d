import assert from "node:assert/strict";
import { test } from "node:test";
import { besideEndlessRuns, mixedRuns, waitingRuns } from "./load.mjs";
import { Worker } from "./support.mjs";

test("ten thousand runs wait at once, in 32 kB each", async (t) => {
  const kilobytes = await waitingRuns(new Worker(t), 10_000);
  assert(kilobytes <= 32, `${kilobytes} kB`);
});

test("runs of every ending leave the worker's memory flat", async (t) => {
  const resident = await mixedRuns(new Worker(t), 30_000);
  assert(resident[9] - resident[2] < 2048, resident.join(" "));
});

test("a short run beside endless ones doesn't wait for them", async (t) => {
  const times = await besideEndlessRuns(new Worker(t), 20);
  assert(times[10] < 500, `${times[10]} ms`);
});
