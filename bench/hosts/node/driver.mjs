// Times each job that it is sent on both services, one `execute` at a time. They take turns, and must agree.
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import * as cordon from "../../../hosts/node/dist/index.js";
import { median } from "../../report.mjs";

const ROUNDS = 3;
const ROUND_MS = 80;
const START_UP_MS = 1000;

const peer = createRequire(`${process.argv[2]}/`)("@memberjunction/code-execution");
const services = { cordon: new cordon.CodeExecutionService(), MemberJunction: new peer.CodeExecutionService() };

/** Adds the times of as many runs as fit, and gives their output. */
async function sample(service, params, milliseconds, times = []) {
  const end = performance.now() + milliseconds;
  for (;;) {
    const start = performance.now();
    const { success, error, output } = await service.execute(params);
    times.push(performance.now() - start);
    assert(success, error);
    if (performance.now() > end) return output;
  }
}

// Both start their workers, and V8 compiles the host's side of each, before anything is timed.
const started = Promise.all(Object.values(services).map((service) => sample(service, { code: "0", language: "javascript" }, START_UP_MS)));

process.on("message", async ({ code, input, calls = 1 }) => {
  await started;
  const params = {
    code,
    language: "javascript",
    inputData: input && JSON.parse(input),
    memoryLimitMB: 512,
    bridgeHandlers: { echo: async (args) => args },
    maxBridgeCalls: calls,
  };
  const times = { cordon: [], MemberJunction: [] };
  const expected = await sample(services.MemberJunction, params, 0);
  assert.deepEqual(await sample(services.cordon, params, 0), expected);
  for (let round = 0; round < ROUNDS; round++) {
    for (const name in services) await sample(services[name], params, ROUND_MS, times[name]);
  }
  process.send(Object.fromEntries(Object.entries(times).map(([name, list]) => [name, { ns: (median(list) * 1e6) / calls }])));
});

process.on("disconnect", () => process.exit());
