import assert from "node:assert/strict";
import { AsyncLocalStorage } from "node:async_hooks";
import { getEventListeners } from "node:events";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, run, Sandbox, withContext } from "cordon";
import { errorOf, gate, never, valueOf } from "./support.mjs";

test("a result has the value, the logs and the figures", async () => {
  const seen = [];
  const { stats, ...rest } = await run("const n: number = a * 2; console.log('n is', n); console.warn({ n }); n", {
    globals: { a: 21, absent: undefined },
    onLog: (log) => seen.push(log),
  });
  const logs = [
    { level: "log", text: "n is 42" },
    { level: "warn", text: '{"n":42}' },
  ];
  assert.deepEqual(rest, { ok: true, value: 42, logs, pending: [] });
  assert.deepEqual(seen, logs);
  assert.deepEqual(Object.keys(stats), ["wallUs", "computeUs", "peakBytes", "calls"]);
});

test("a script's fault is a result, with its place and the logs so far", async () => {
  const { error, logs } = await run("console.log('before');\nnull.x");
  assert.deepEqual([error.kind, error.name, error.line, logs[0].text], ["runtime", "TypeError", 2, "before"]);
  await errorOf(run("let = = 1"), "syntax");
  await errorOf(run("let a: number", { language: "javascript" }), "syntax");
  await errorOf(run("require('fs')"), "security");
  await errorOf(run("await new Promise(() => {})"), "deadlock");
});

test("every limit and setting reaches the engine", async () => {
  const functions = { ping: () => 1 };
  await errorOf(run("for (;;);", { timeoutMs: 20.5 }), "timeout");
  await errorOf(run("for (;;);", { computeMs: 20, timeoutMs: Infinity }), "timeout");
  await errorOf(run("'x'.repeat(1e7).split('')", { memoryBytes: 1e6 }), "memory");
  await errorOf(run("await ping(); await ping()", { functions, maxCalls: 1 }), "call_limit");
  await errorOf(run("'x'.repeat(100)", { resultBytes: 50 }), "boundary");
  assert.equal((await run("for (let i = 0; i < 9; i++) console.log('abcd')", { logBytes: 10 })).logs.length, 3);
  assert.equal((await run("for (let i = 0; i < 150; i++) await ping()", { functions, maxCalls: Infinity })).stats.calls, 150);
  assert.equal(await valueOf(run("output = 1; 2", { result: "output" })), 1);
  const local = run("[new Date(0).getHours(), (1234.5).toLocaleString()]", { timeZone: "Asia/Tokyo", locale: "de-DE" });
  assert.deepEqual(await valueOf(local), [9, "1.234,5"]);
  const draw = (seed) => valueOf(run("Math.random()", { seed }));
  assert.equal(await draw("abc"), await draw("abc"));
  assert.notEqual(await draw("abc"), await draw("abd"));
});

test("a wrong request is refused by name", async () => {
  const cycle = {};
  cycle.again = cycle;
  for (const [options, message] of [
    [null, /must be an object/],
    [{ timeout: 5 }, /"timeout" is not an option/],
    [{ timeoutMs: NaN }, /timeoutMs must be a number/],
    [{ maxCalls: "5" }, /maxCalls must be a number/],
    [{ maxConcurrentCalls: 0 }, /maxConcurrentCalls/],
    [{ language: "python" }, /language/],
    [{ locale: 5 }, /locale must be a string/],
    [{ timeZone: "Mars/Olympus" }, /Mars\/Olympus/],
    [{ signal: new AbortController() }, /signal must be/],
    [{ onLog: true }, /onLog/],
    [{ globals: new Map([["a", 1]]) }, /globals must be an object/],
    [{ globals: { fetchAll() {} } }, /globals.fetchAll is a function/],
    [{ functions: { db: new Date() } }, /functions.db must be/],
    [{ functions: { db: { url: "secret" } } }, /functions.db.url must be/],
    [{ functions: cycle }, /functions.again/],
    [{ functions: { "a.b": never, a: { b: never } } }, /Two functions are named a.b/],
    [{ modules: { a: 1 } }, /modules.a must be/],
  ]) {
    assert.match((await errorOf(run("1", options), "invalid")).message, message);
  }
  await errorOf(run(undefined), "invalid");
  assert.throws(() => new Sandbox({ worker: 1 }), /"worker" is not an option/);
  assert.throws(() => new Sandbox({ workers: 0 }), /workers must be/);
});

test("functions nest, keep their this, and may have any name", async () => {
  const tools = {
    "list-issues": async (...args) => args,
    "v1.2": { get: () => undefined },
    both() {
      return Object.keys(this);
    },
  };
  const code = `[await tools["list-issues"](1, { a: [] }), await tools["v1.2"].get(), await tools.both()]`;
  assert.deepEqual(await valueOf(run(code, { functions: { tools } })), [[1, { a: [] }], null, Object.keys(tools)]);
});

test("callbacks run in the async context of their own run", async () => {
  const tenant = new AsyncLocalStorage();
  async function serve() {
    let logged;
    const options = { functions: { who: () => tenant.getStore() }, onLog: () => (logged = tenant.getStore()), maxConcurrentCalls: 1 };
    return [...(await valueOf(run("console.log(); Promise.all([who(), who()])", options))), logged];
  }
  const names = Array.from({ length: 40 }, (_, n) => `tenant ${n}`);
  assert.deepEqual(await Promise.all(names.map((name) => tenant.run(name, serve))), names.map((name) => [name, name, name]));
});

test("calls run in parallel, up to the bound", async () => {
  for (const maxConcurrentCalls of [undefined, 1, 3]) {
    let [now, most] = [0, 0];
    async function double(n) {
      most = Math.max(most, ++now);
      await sleep(1);
      now--;
      return n * 2;
    }
    const code = "Promise.all([1, 2, 3, 4, 5, 6].map((n) => double(n)))";
    assert.deepEqual(await valueOf(run(code, { functions: { double }, maxConcurrentCalls })), [2, 4, 6, 8, 10, 12]);
    assert.equal(most, maxConcurrentCalls ?? 6);
  }
});

test("a long line of calls that throw at once is served", async () => {
  const functions = { first: () => sleep(200), fail: () => JSON.parse("") };
  const code = "(await Promise.allSettled([first(), ...Array.from({ length: 2e4 }, () => fail())])).length";
  assert.equal(await valueOf(run(code, { functions, maxCalls: Infinity, maxConcurrentCalls: 1 })), 20_001);
});

test("a script sees an error's name, message, code and status, and nothing else", async () => {
  const seenOf = (thrown) =>
    valueOf(
      run("try { await fail() } catch (e) { return { ...e, name: e.name, message: e.message, leak: /secret/.test(e.stack) } }", {
        functions: { fail: () => Promise.reject(thrown) },
      }),
    );
  const error = Object.assign(new RangeError("no", { cause: "secret" }), { code: "E", status: 404, stack: "secret", token: "secret" });
  assert.deepEqual(await seenOf(error), { name: "RangeError", message: "no", code: "E", status: 404, leak: false });
  assert.deepEqual(await seenOf("text"), { name: "Error", message: "text", leak: false });
  const { proxy, revoke } = Proxy.revocable({}, {});
  revoke();
  for (const thrown of [undefined, null, proxy, { code: { token: "secret" } }]) {
    assert.deepEqual(await seenOf(thrown), { name: "Error", message: "fail failed", leak: false });
  }
  await errorOf(run("await fail()", { functions: { fail: () => Promise.reject(error) } }), "host");
});

test("a handler that hangs is listed, and its signal fires, at the deadline", async () => {
  let context;
  const hang = withContext((given) => ((context = given), never()));
  const options = { functions: { hang }, timeoutMs: 500, maxConcurrentCalls: 1 };
  const { error, pending } = await run("await Promise.all([hang('a'), hang('b')])", options);
  assert.equal(error.kind, "timeout");
  assert.deepEqual(pending, [
    { call: 1, name: "hang", args: ["a"], started: true },
    { call: 2, name: "hang", args: ["b"], started: false },
  ]);
  assert.equal(context.signal.aborted, true);
});

test("the signal of a call that was answered fires when the run ends", async () => {
  let signal;
  const functions = { keep: withContext((context) => void (signal = context.signal)), isAborted: () => signal.aborted };
  assert.equal(await valueOf(run("await keep(); await isAborted()", { functions })), false);
  assert.equal(signal.reason.name, "AbortError");
});

test("a call that the script cancels fires its own signal alone", async () => {
  const signals = [];
  const functions = {
    slow: withContext(({ signal }, ...args) => (signals.push(signal), assert.deepEqual(args, [{}]), never())),
    look: withContext(({ signal }) => [signals[0].aborted, signal.aborted]),
  };
  const code = "await slow({ signal: AbortSignal.timeout(5) }).catch(() => {}); await look(); await look()";
  const { value, pending } = await run(code, { functions });
  assert.deepEqual([value, pending.map(({ name }) => name)], [[true, false], ["slow"]]);
});

test("an abort before a run starts nothing", async () => {
  const { error, logs, stats } = await run("console.log(1)", { signal: AbortSignal.abort("too late") });
  assert.deepEqual([error.kind, error.message, logs, stats.wallUs], ["aborted", "too late", [], 0]);
});

test("an abort during a run rejects its calls, starts no more, and lets it wind down", async () => {
  const controller = new AbortController();
  const reason = new Error("user left");
  const [called, signals] = [gate(), []];
  const hang = withContext(({ signal }) => (signals.push(signal), called.open(), never()));
  const code = "try { await Promise.all([hang(), hang()]) } catch (e) { console.log(e.name, e.message); await hang() }";
  const running = run(code, { functions: { hang }, signal: controller.signal, maxConcurrentCalls: 1 });
  await called;
  controller.abort(reason);
  assert.deepEqual(signals.map((signal) => signal.reason), [reason]);
  const { error, logs, pending } = await running;
  assert.deepEqual([error.kind, logs[0].text, signals.length], ["aborted", "AbortError user left", 1]);
  assert.deepEqual(pending.map(({ started }) => started), [true, false]);
});

test("a script that ignores an abort is killed after the grace", async () => {
  const controller = new AbortController();
  const options = { signal: controller.signal, graceMs: 10, timeoutMs: Infinity, functions: { go: () => controller.abort("stop") } };
  assert.equal((await errorOf(run("await go().catch(() => {}); for (;;);", options), "aborted")).message, "stop");
});

test("runs that share a signal leave no listener on it, and an abort afterwards does nothing", async () => {
  const controller = new AbortController();
  const running = Array.from({ length: 50 }, (_, n) => valueOf(run(`${n}`, { signal: controller.signal })));
  assert.equal(getEventListeners(controller.signal, "abort").length, 1);
  assert.deepEqual(await Promise.all(running), [...running.keys()]);
  assert.equal(getEventListeners(controller.signal, "abort").length, 0);
  controller.abort();
  assert.equal(await valueOf(run("1")), 1);
});

test("an onLog that fails kills the run, and not the host", async () => {
  const cause = new Error("disk full");
  for (const onLog of [() => assert.ifError(cause), () => Promise.reject(cause)]) {
    const error = await errorOf(run("console.log(1); await hang()", { onLog, functions: { hang: never } }), "killed");
    assert.match(error.cause.message, /disk full/);
  }
});

test("a description states what a run with those options can use", async () => {
  const options = { globals: { orders: 1n }, functions: { crm: { find: never } }, modules: { money: "" }, timeoutMs: 5000 };
  assert.match(await describe(options), /orders[^]*crm\.find[^]*money[^]*5 s/);
  await assert.rejects(describe({ language: "python" }), /language/);
});
