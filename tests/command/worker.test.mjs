import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { CORDON, execute, Worker } from "./support.mjs";

const ASK = { code: "await ask()", functions: ["ask"] };
const ENDLESS = { code: "console.log('begun'); for (;;);", limits: { timeoutMs: 50_000 } };

/** Gives the worker all its input at once, and returns its messages after `ready`. */
function converse(input, ...args) {
  const { status, stdout, stderr } = execute(CORDON, ["worker", ...args], { input });
  assert.equal(status, 0, stderr);
  const [ready, ...messages] = stdout.trimEnd().split("\n").map((line) => JSON.parse(line));
  assert.deepEqual(ready, { type: "ready", protocol: 1 });
  return messages;
}

const startLine = (id, request) => `${JSON.stringify({ type: "start", id, ...request })}\n`;

test("calls go out together, and are answered in any order", async (t) => {
  const worker = new Worker(t);
  const code = "Promise.all([a['b.c'](1), d.e(), d.e().catch((e) => e.code)])";
  const done = worker.run({ id: "r", code, functions: [["a", "b.c"], "d.e"] });
  await worker.expect({ call: 3 });
  assert.deepEqual((await worker.expect({ call: 1, name: "a.b.c" })).args, [1]);
  worker.send({ type: "reject", id: "r", call: 3, error: { message: "no", code: "E" } });
  worker.send({ type: "resolve", id: "r", call: 2 });
  worker.send({ type: "resolve", id: "r", call: 2, value: "answered twice" });
  worker.send({ value: "\u2028", call: 1, id: "r", type: "resolve" });
  assert.deepEqual((await done).value, ["\u2028", null, "E"]);
});

test("lines may come in pieces, with CRLF, blank lines, a byte-order mark and no last line feed", async (t) => {
  const lines = `\ufeff{"type":"start","id":1,"code":"'é'"}\r\n\r\n\n { "code" : "2", "id" : "\\u0062", "t\\u0079pe" : "start", "limits" : null }`;
  assert.deepEqual(converse(lines).map(({ id, value }) => [id, value]), [[1, "é"], ["b", 2]]);
  const worker = new Worker(t);
  for (const byte of Buffer.from(startLine("é", { code: "3" }))) {
    worker.child.stdin.write(Buffer.of(byte));
    await sleep(1);
  }
  assert.equal((await worker.expect({ id: "é" })).value, 3);
});

test("a line that can't be used gets an error, and the worker goes on", () => {
  const wrong = [
    ["garbage", /not a JSON object/],
    ["[]", /not a JSON object/],
    ['{"type":"kill","id":"a"} x', /more text after the value at byte 26/],
    ['{"type":"kill","id":"a\x01"}', /control character/],
    ["{}", /"type" must be one of start, /],
    ['{"type":"launch"}', /not "launch"/],
    ['{"type":"start","code":"1"}', /"id" must be/],
    [`{"type":"start","id":"${"x".repeat(257)}","code":"1"}`, /at most 256 bytes/],
    ['{"type":"resolve","id":"a","call":"1"}', /"call" must be a number/],
    ['{"type":"reject","id":"a","call":1,"error":5}', /"error" must be/],
    ['{"type":"module","name":"m"}', /"source" must be a string/],
    ['{"type":"module","name":"m","source":"","group":1}', /"group" must be a string/],
    ['{"type":"drop"}', /needs a "module"/],
  ];
  const ignored = '{"type":"resolve","id":"gone","call":1}\n{"type":"abort","id":"gone"}\n{"type":"kill","id":"gone"}\n';
  const messages = converse(wrong.map(([line]) => `${line}\n`).join("") + ignored + startLine("last", { code: "1" }));
  assert.equal(messages.pop().value, 1);
  assert.deepEqual(messages.map(({ type }) => type), wrong.map(() => "error"));
  wrong.forEach(([, pattern], i) => assert.match(messages[i].message, pattern));
});

test("a wrong start ends as invalid", () => {
  const wrong = [
    ['"code":5', /"code" must be a string/],
    ['"code":"1', /not valid JSON/],
    ['"code":"1","language":"go"', /"language" must be/],
    ['"code":"1","result":1', /"result" must be/],
    ['"code":"1","bigIntegers":"no"', /"bigIntegers" must be/],
    ['"code":"1","limit":{}', /"limit" is not a member/],
    ['"code":"1","limits":{"timeout":1}', /"timeout" is not a limit/],
    ['"code":"1","limits":{"timeoutMs":-1}', /"timeoutMs" must be/],
    ['"code":"1","globals":[]', /"globals" must be an object/],
    ['"code":"1","globals":{"a" 1}', /"globals" is not valid JSON/],
    ['"code":"1","globals":{"a":[1,]}', /JSON/],
    ['"code":"1","functions":[[]]', /"functions" must be/],
    ['"code":"1","functions":[["a",1]]', /"functions" must be/],
    ['"code":"1","groups":["none"]', /No group is registered as "none"/],
    ['"code":"1","groups":[1]', /"groups" must be an array of strings/],
    ['"code":"1","datasets":{"a":1}', /"datasets" must be/],
    ['"code":"1","seed":"g"', /"seed" must be/],
    ['"code":"1","journal":"QQ==QQ=="', /"journal" must be base64/],
    ['"code":"1","journal":"QQ="', /"journal" must be base64/],
    ['"code":"1","journal":"QUI="', /not a journal/],
    ['"code":"1","modules":["none"]', /No module is registered as "none"/],
  ];
  const messages = converse(wrong.map(([members], id) => `{"type":"start","id":${id},${members}}\n`).join(""));
  assert.equal(messages.length, wrong.length);
  for (const { id, error } of messages) {
    assert.equal(error.kind, "invalid");
    assert.match(error.message, wrong[id][1]);
  }
});

test("any damage to a line leaves the worker serving", () => {
  const line = Buffer.from(startLine("a", { code: "f('\"')", globals: { g: [{ é: 1.5e3 }] }, functions: [["f"]], limits: { maxCalls: 1 } }));
  const damaged = [...line.keys()].flatMap((at) => [
    Buffer.concat([line.subarray(0, at), Buffer.from("\n")]),
    ...[0x00, 0x22, 0x5b, 0x5c, 0x7d, 0xff].map((byte) => Buffer.from(line).fill(byte, at, at + 1)),
  ]);
  const messages = converse(Buffer.concat([...damaged, Buffer.from(`\n${startLine("last", { code: "1" })}`)]));
  assert.equal(messages.find(({ id }) => id === "last").value, 1);
});

test("an id that is in use is refused, and is free again afterwards", async (t) => {
  const worker = new Worker(t);
  const first = worker.run({ id: "r", ...ASK });
  worker.send({ type: "start", id: "r", code: "2" });
  assert.match((await worker.expect({ type: "error" })).message, /"r" has not ended/);
  worker.send({ type: "resolve", id: "r", call: 1, value: 1 });
  assert.equal((await first).value, 1);
  assert.equal((await worker.run({ id: "r", code: "3" })).value, 3);
});

test("a run keeps the modules that it started with", async (t) => {
  const worker = new Worker(t);
  const request = { code: "require('m')", modules: ["m"] };
  worker.send({ type: "module", name: "m", source: "module.exports = 'old'" });
  const early = worker.run({ ...request, id: "early", code: "await ask(); require('m')", functions: ["ask"] });
  worker.send({ type: "module", name: "m", source: "module.exports = 'new' as string", language: "typescript" });
  assert.equal((await worker.run(request)).value, "new");
  worker.send({ type: "drop", module: "m" });
  assert.equal((await worker.run(request)).error.kind, "invalid");
  worker.send({ type: "resolve", id: "early", call: 1 });
  assert.equal((await early).value, "old");
});

test("each group has module names of its own", async (t) => {
  const worker = new Worker(t);
  for (const [group, value] of [["a", 0], ["a", 1], ["b", 2], [null, 3]])
    worker.send({ type: "module", group, name: "p/main.js", source: `module.exports = ${value}` });
  worker.send({ type: "module", group: "a", name: "p/package.json", source: '{"main": "main.js"}' });
  const load = async (request) => (await worker.run({ code: "require('p')", ...request })).value;
  const loaded = [await load({ groups: ["a"] }), await load({ groups: ["a", "b"] }), await load({ groups: ["a"], modules: ["p/main.js"] })];
  assert.deepEqual(loaded, [1, 2, 3]);
  worker.send({ type: "drop", group: "a" });
  assert.equal((await worker.run({ code: "1", groups: ["a"] })).error.kind, "invalid");
});

test("a run says that it waits after a sync, or always if it notifies", async (t) => {
  const worker = new Worker(t);
  worker.onMessage = ({ type, id }) => type === "waiting" && worker.send({ type: "resolve", id, call: 1 });
  const runs = [worker.run({ id: "synced", ...ASK }), worker.run({ id: "notified", ...ASK, notify: true })];
  worker.send({ type: "sync", id: "synced" });
  await Promise.all(runs);
  for (const id of ["synced", "notified"])
    assert.deepEqual(worker.messages.filter((message) => message.id === id).map(({ type }) => type), ["call", "waiting", "done"]);
});

test("a seed fixes a run's random numbers, as it does on the command line", () => {
  const [{ value }] = converse(startLine(1, { code: "Math.random()", seed: "2a" }));
  assert.equal(execute(CORDON, ["run", "-e", "Math.random()", "--seed", "2a"]).stdout, `${value}\n`);
});

test("a cancelled call is announced", async (t) => {
  const worker = new Worker(t);
  const done = await worker.run({ code: "await ask(AbortSignal.timeout(1)).catch(() => 'gave up')", functions: ["ask"] });
  assert.deepEqual([done.value, done.pending, (await worker.expect({ type: "cancel" })).call], ["gave up", [1], 1]);
});

test("busy runs starve neither other runs nor the input", async (t) => {
  const worker = new Worker(t);
  const ids = ["a", "b", "c", "d"];
  const endless = ids.map((id) => worker.run({ id, ...ENDLESS }));
  assert.equal((await worker.run({ code: "let n = 0; while (n < 1e6) n++; await new Promise((r) => setTimeout(r, 5)); n" })).value, 1e6);
  assert.equal((await worker.run({ code: "for (;;);", limits: { timeoutMs: 50 } })).error.kind, "timeout");
  for (const id of ids) await worker.expect({ type: "log", id });
  for (const id of ids) worker.send({ type: "kill", id });
  for (const done of await Promise.all(endless)) assert.equal(done.error.kind, "killed");
});

test("timers in many runs fire in the order that they are due", async (t) => {
  const worker = new Worker(t);
  const delays = [900, 100, 700, 300, 500];
  await Promise.all(delays.map((id) => worker.run({ id, code: `await new Promise((r) => setTimeout(r, ${id}))` })));
  assert.deepEqual(worker.messages.slice(1).map(({ id }) => id), [100, 300, 500, 700, 900]);
});

test("large lines cross in both directions, among small ones", async (t) => {
  const worker = new Worker(t);
  const texts = [300e3, 10, 20e6, 1e6, 10].map((size, i) => `${i}"\\é`.repeat(size / 10));
  worker.onMessage = ({ type, id, call, args }) => type === "call" && worker.send({ type: "resolve", id, call, value: args[0] });
  const runs = texts.map((text) => worker.run({ code: "await ask(text)", functions: ["ask"], globals: { text } }));
  for (const [i, { value }] of (await Promise.all(runs)).entries()) assert(value === texts[i]);
});

test("a line over the limit is refused without being held", async (t) => {
  const worker = new Worker(t, "--line-limit", "1K");
  const padded = (length) => startLine(length, { code: "1" }).replace("}", `${" ".repeat(length - startLine(length, { code: "1" }).length + 1)}}`);
  worker.send(padded(1024) + padded(1025));
  assert.equal((await worker.expect({ id: 1024 })).value, 1);
  assert.match((await worker.expect({ id: 1025 })).error.message, /limit of 1024 bytes/);
  const done = worker.run({ id: "r", ...ASK });
  worker.send({ type: "resolve", id: "r", call: 1, value: "x".repeat(64 << 20) });
  assert.match((await done).error.message, /line limit/);
  assert.equal((await worker.run({ code: "2" })).value, 2);
  assert(worker.status("VmHWM") < 32 << 10);
});

test("when the input closes, runs that wait on the host are aborted and the others finish", () => {
  const later = "await new Promise((r) => setTimeout(r, 50));";
  const input =
    startLine("waits", ASK) +
    startLine("will wait", { ...ASK, code: `${later} await ask()` }) +
    startLine("sleeps", { code: `${later} 1` }) +
    startLine("works", { code: "let n = 0; while (n < 5e6) n++; n" });
  const endings = converse(input).filter(({ type }) => type === "done").map((done) => [done.id, done.value ?? done.error.kind]);
  assert.deepEqual(Object.fromEntries(endings), { waits: "aborted", "will wait": "aborted", sleeps: 1, works: 5e6 });
});

test("when the output closes, the worker exits, busy or idle", async (t) => {
  for (const request of [ENDLESS, ASK]) {
    const worker = new Worker(t);
    worker.run({ ...request, id: "r" });
    await worker.expect({ id: "r" });
    worker.child.stdout.destroy();
    assert.equal(await worker.exited, 1);
  }
});

test("a host that stops reading stops the worker, and loses nothing", async (t) => {
  const worker = new Worker(t);
  const text = "x".repeat(50_000);
  await worker.expect({ type: "ready" });
  worker.child.stdout.pause();
  const runs = Array.from({ length: 2400 }, () => worker.run({ code: "text", globals: { text } }));
  await sleep(1000);
  assert(worker.status("VmHWM") < 64 << 10, `${worker.status("VmHWM")} kB`);
  worker.child.stdout.resume();
  for (const { value } of await Promise.all(runs)) assert(value === text);
});

test("past the budget the largest run ends, and near it new ones wait with their deadlines running", async (t) => {
  const worker = new Worker(t, "--memory-budget", "40M");
  const holding = (id, mebibytes) =>
    worker.run({ ...ASK, id, code: `const held = new Uint8Array(${mebibytes << 20}).fill(1); await ask(); held[0]` });
  const large = holding("large", 23);
  await worker.expect({ type: "call", id: "large" });
  const small = holding("small", 17);
  const { error, pending } = await large;
  assert.deepEqual([error.kind, pending], ["memory", [1]]);
  assert.match(error.message, /budget of 41943040 bytes/);

  const second = holding("second", 13);
  await worker.expect({ type: "call", id: "second" });
  const patient = worker.run({ id: "patient", code: "1" });
  assert.equal((await worker.run({ code: "1", limits: { timeoutMs: 50 } })).error.kind, "timeout");
  assert(!worker.messages.some(({ id }) => id === "patient"));
  for (const id of ["small", "second"]) worker.send({ type: "resolve", id, call: 1 });
  assert.deepEqual((await Promise.all([small, second, patient])).map(({ value }) => value), [1, 1, 1]);
});

test("the zone and locale are the worker's, unless the run names its own", () => {
  const code = "[new Date(0).getHours(), (1.5).toLocaleString()]";
  const input = startLine(1, { code }) + startLine(2, { code, timeZone: "UTC", locale: "en-US" });
  const messages = converse(input, "--time-zone", "Asia/Tokyo", "--locale", "de-DE");
  assert.deepEqual(messages.sort((a, b) => a.id - b.id).map(({ value }) => value), [[9, "1,5"], [0, "1.5"]]);
});

test("the system-call filter is on by default, and survives a stop and a continue", async (t) => {
  const [filtered, unfiltered] = [new Worker(t), new Worker(t, "--no-seccomp")];
  await Promise.all([filtered, unfiltered].map((worker) => worker.expect({ type: "ready" })));
  assert.equal(filtered.status("Seccomp_filters"), unfiltered.status("Seccomp_filters") + 1);

  const done = filtered.run({ id: "r", ...ASK });
  await filtered.expect({ type: "call" });
  filtered.child.kill("SIGSTOP");
  await sleep(20);
  filtered.child.kill("SIGCONT");
  filtered.child.stdin.end();
  assert.equal((await done).error.kind, "aborted");
  unfiltered.child.stdin.end();
  await once(unfiltered.child, "close");
  assert.deepEqual([await filtered.exited, await unfiltered.exited], [0, 0]);
});

test("describe ends as a run does", () => {
  const [good, bad] = converse('{"type":"describe","id":1,"functions":["crm.find"]}\n{"type":"describe","id":2,"limits":1}');
  assert.match(good.value, /crm\.find/);
  assert.equal(bad.error.kind, "invalid");
});
