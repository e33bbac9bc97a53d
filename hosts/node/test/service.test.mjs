import assert from "node:assert/strict";
import { test } from "node:test";
import { CodeExecutionService, getAllowedModuleNames, isModuleAllowed, withContext } from "cordon";
import { childrenOf, gate, never, until } from "./support.mjs";

function serviceFor(t, options) {
  const service = new CodeExecutionService(options);
  t.after(() => service.shutdown());
  async function execute(code, params) {
    const { executionTimeMs, ...result } = await service.execute({ code, language: "javascript", ...params });
    assert(executionTimeMs >= 0);
    return result;
  }
  return { service, execute };
}

test("input, output and logs", async (t) => {
  const { service, execute } = serviceFor(t);
  assert.deepEqual(service.getStats(), { totalWorkers: 2, activeWorkers: 0, busyWorkers: 0, queueLength: 0 });
  assert.deepEqual(await execute("output = input.a + 1", { inputData: { a: 1 } }), { success: true, output: 2 });
  assert.deepEqual(service.getStats(), { totalWorkers: 2, activeWorkers: 2, busyWorkers: 0, queueLength: 0 });
  assert.deepEqual(await execute("'use strict'; output = output ?? 3"), { success: true, output: 3 });
  assert.deepEqual(await execute("const output = [input]", { inputData: null }), { success: true, output: [null] });
  assert.deepEqual(await execute("output = [typeof input, 2 ** 60]"), { success: true, output: ["undefined", 2 ** 60] });
  assert.deepEqual(await execute("console.log('a', 1); console.info(2); console.warn(3); console.error(4); 5"), {
    success: true,
    logs: ["[LOG] a 1", "[INFO] 2", "[WARN] 3", "[ERROR] 4"],
  });
});

test("each kind of failure has its type, and keeps the logs", async (t) => {
  const { service, execute } = serviceFor(t);
  for (const [code, errorType, message, params] of [
    ["throw new Error('Unexpected memory limit')", "RUNTIME_ERROR", /^Unexpected memory limit$/],
    ["for (;;);", "TIMEOUT", /timeout of 0.3 seconds/, { timeoutSeconds: 0.3 }],
    ["await __bridgeCall('hang')", "TIMEOUT", /timeout of 0.3 seconds/, { timeoutSeconds: 0.3, bridgeHandlers: { hang: never } }],
    ["for (const kept = []; ; ) kept.push([kept])", "MEMORY_LIMIT", /memory/, { memoryLimitMB: 4 }],
    ["require('fs')", "SECURITY_ERROR", /'fs'.*lodash, date-fns, mathjs, papaparse, jstat, uuid/],
    ["require('http')", "SECURITY_ERROR", /^Security Error: .*'http'/],
    ["await fetch('https://example.com')", "SECURITY_ERROR", /fetch/],
  ]) {
    const { error, ...rest } = await execute(`console.log("first"); ${code}`, params);
    assert.deepEqual(rest, { success: false, errorType, logs: ["[LOG] first"] });
    assert.match(error, message);
  }
  const { errorType, error } = await execute("\nlet a: number");
  assert.match(`${errorType} ${error}`, /^SYNTAX_ERROR .*\(line 2, column 6\)$/);
  assert.match((await service.execute({ code: "", language: "javascript" })).error, /Code parameter is required/);
  assert.match((await service.execute({ code: "1", language: "python" })).error, /Unsupported language: python/);
});

test("bridge calls reach own handlers alone", async (t) => {
  const { execute } = serviceFor(t);
  const bridgeHandlers = { echo: (...args) => args, nothing() {}, aborted: withContext(({ signal }, args) => [signal.aborted, args]) };
  const code = "output = await Promise.all([__bridgeCall('echo', { a: 1 }, 2), __bridgeCall('echo'), __bridgeCall('nothing'), __bridgeCall('aborted', 1)])";
  assert.deepEqual((await execute(code, { bridgeHandlers })).output, [[{ a: 1 }], [null], null, [false, 1]]);
  for (const name of ["missing", "constructor", "__proto__", "toString"]) {
    for (const params of [{ bridgeHandlers }, {}]) {
      assert.match((await execute(`await __bridgeCall("${name}")`, params)).error, new RegExp(`'${name}' is not registered`));
    }
  }
  assert.match((await execute("await __bridgeCall(['echo'])", { bridgeHandlers })).error, /is not registered/);
});

test("the call after maxBridgeCalls is refused", async (t) => {
  const { execute } = serviceFor(t);
  for (const maxBridgeCalls of [undefined, 0, 3, 150]) {
    let served = 0;
    const params = { maxBridgeCalls, bridgeHandlers: { ping: () => served++ } };
    const { output } = await execute("try { for (;;) await __bridgeCall('ping') } catch (e) { output = `${e.code} ${e.message}` }", params);
    assert.equal(served, maxBridgeCalls ?? 100);
    assert.match(output, new RegExp(`^BRIDGE_LIMIT .*maxBridgeCalls=${served}\\b`));
  }
  assert.match((await execute("await Promise.all(Array.from({ length: 2e4 }, () => __bridgeCall('ping')))")).error, /maxBridgeCalls=100\b/);
});

test("an abort rejects the calls in flight, and ends even a script that goes on", async (t) => {
  const { execute } = serviceFor(t);
  for (const rest of ["output = 1", "for (;;);"]) {
    const controller = new AbortController();
    const params = { abortSignal: controller.signal, timeoutSeconds: 1e4, bridgeHandlers: { hang: () => (controller.abort("user left"), never()) } };
    const result = await execute(`await __bridgeCall('hang').catch((e) => console.log(e.message)); ${rest}`, params);
    assert.deepEqual(result, { success: false, error: "user left", errorType: "TIMEOUT", logs: ["[LOG] user left"] });
  }
});

test("the queue is bounded, and a shutdown ends everything", async (t) => {
  const { service, execute } = serviceFor(t, { poolSize: 1, maxQueueSize: 2 });
  await service.shutdown();
  const running = [1, 2, 3, 4].map(() => execute("for (;;);"));
  assert.deepEqual(service.getStats(), { totalWorkers: 1, activeWorkers: 1, busyWorkers: 1, queueLength: 2 });
  assert.match((await execute("1")).error, /queue is full/);
  await service.shutdown();
  for (const { error } of await Promise.all([...running, execute("1")])) assert.match(error, /shutting down/);
  assert.equal(service.getStats().activeWorkers, 0);
});

test("a crash names the calls in flight, and a worker that keeps crashing rests", async (t) => {
  const children = childrenOf(t);
  const { service, execute } = serviceFor(t, { poolSize: 1, maxCrashesPerWorker: 2 });
  for (const activeWorkers of [1, 0]) {
    const called = gate();
    const running = execute("await __bridgeCall('pay')", { bridgeHandlers: { pay: () => (called.open(), never()) } });
    await called;
    children.at(-1).kill("SIGKILL");
    assert.match((await running).error, /SIGKILL.*may or may not have taken effect: pay$/);
    await until(() => service.getStats().activeWorkers === activeWorkers);
  }
  assert.match((await execute("output = 1")).error, /crashed too often/);
  const aMinuteOn = performance.now() + 60_000;
  t.mock.method(performance, "now", () => aMinuteOn);
  assert.equal((await execute("output = 1")).output, 1);
});

test("the list of libraries", () => {
  assert.deepEqual(getAllowedModuleNames(), ["lodash", "date-fns", "mathjs", "papaparse", "jstat", "uuid", "validator"]);
  assert.deepEqual(["uuid", "fs"].map(isModuleAllowed), [true, false]);
});
