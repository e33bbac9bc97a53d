// What script tests can't see: the text of logs, and runs that have a zone or a locale. Dates are as Node 26 has them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { CORDON, execute } from "./support.mjs";

const run = (code, ...flags) => JSON.parse(execute(CORDON, ["run", "--json", "-e", code, ...flags], { env: { ...process.env, TZ: "Asia/Tokyo", LANG: "de_DE.UTF-8" } }).stdout);
const logsOf = (code) => run(code).logs.map(({ text }) => text);

test("a run ignores the machine's zone and locale", () => {
  assert.deepEqual(run("[new Date(0).getHours(), new Date(0).toLocaleString()]").value, [0, "1/1/1970, 12:00:00 AM"]);
});

test("Date follows the run's zone through its changes", () => {
  const code = `[
    String(new Date("2024-07-04T12:00")),
    new Date(2024, 2, 10, 2, 30),
    new Date(2024, 10, 3, 1, 30),
    new Date(new Date(2024, 2, 9, 12).setDate(10)),
    new Date("2024-01-01").getDate(),
    new Date(2024, 0).getTimezoneOffset(),
    Intl.DateTimeFormat().resolvedOptions().timeZone,
  ]`;
  assert.deepEqual(run(code, "--time-zone", "America/New_York").value, [
    "Thu Jul 04 2024 12:00:00 GMT-0400 (Eastern Daylight Time)",
    "2024-03-10T07:30:00.000Z",
    "2024-11-03T05:30:00.000Z",
    "2024-03-10T16:00:00.000Z",
    31,
    300,
    "America/New_York",
  ]);
});

test("the run's locale is the default", () => {
  const code = '[(1234.5).toLocaleString(), new Date(0).toLocaleDateString(), "ä".localeCompare("z")]';
  assert.deepEqual(run(code, "--locale", "sv-SE").value, ["1\u00a0234,5", "1970-01-01", 1]);
});

test("a zone or locale that isn't there is refused before the script starts", () => {
  for (const flags of [["--time-zone", "Mars/Olympus"], ["--locale", "th"], ["--locale", "en_US"]]) {
    const { error } = run("1", ...flags);
    assert.equal(error.kind, "invalid");
    assert.ok(error.message.includes(flags[1]), error.message);
  }
});

test("values print readably", () => {
  const printed = {
    '[undefined, 1n, Symbol("s"), "a"]': '[undefined,1,Symbol(s),"a"]',
    'new Error("a", { cause: new TypeError("b") })': 'Error: a {"cause":[TypeError: b]}',
    "new Map([[1, { a: new Set([2]) }]])": 'Map(1) {1 => {"a":Set(1) {2}}}',
    "[new Date(0), new Date(NaN), /a/g, Object(1)]": '["1970-01-01T00:00:00.000Z",Invalid Date,/a/g,1]',
    '[Buffer.from("hi"), new ArrayBuffer(1), new DataView(new ArrayBuffer(1))]': "[Buffer(2) [104,105],ArrayBuffer(1) [0],DataView(1) [0]]",
    "[class Point {}, new (class Point { x = 1 })(), Math.max, () => {}]": '[[class Point],Point {"x":1},[Function: max],[Function (anonymous)]]',
    "[Promise.resolve(1), new Promise(() => {})]": "[Promise {1},Promise {<pending>}]",
    '[new URL("a:b"), new URLSearchParams("a=1"), new AbortController().signal]': '[URL "a:b",URLSearchParams "a=1",AbortSignal {"aborted":false}]',
    '[new AbortController(), new CustomEvent("e", { detail: 1 })]': '[AbortController {"signal":AbortSignal {"aborted":false}},Event {"type":"e","detail":1}]',
    'await crypto.subtle.generateKey({ name: "HMAC", hash: "SHA-1" }, false, ["sign"])':
      'CryptoKey {"type":"secret","extractable":false,"algorithm":{"name":"HMAC","hash":{"name":"SHA-1"},"length":512},"usages":["sign"]}',
    "((loop) => (loop.self = loop))({})": '{"self":[Circular]}',
    "({ get broken() { throw 1 }, custom: { toJSON: () => 2 } })": '{"broken":[Threw 1],"custom":2}',
  };
  assert.deepEqual(logsOf(Object.keys(printed).map((value) => `console.log(${value});`).join("")), Object.values(printed));
});

test("a listener that throws fails the run, after the others", () => {
  const code = `const target = new EventTarget();
    target.addEventListener("e", () => { throw new Error("first") });
    target.addEventListener("e", () => console.log("second"));
    target.dispatchEvent(new Event("e"));`;
  const { error, logs } = run(code);
  assert.deepEqual([error.message, logs[0].text], ["first", "second"]);
});

test("a format takes the arguments after it", () => {
  const code = 'console.log("%s %s %d %i %f %o %c%% %s", { a: 1 }, { toString: () => "own" }, "4.5", 4.5, "x", "s", "css"); console.log("100%", 1)';
  assert.deepEqual(logsOf(code), ['{"a":1} own 4.5 4 NaN "s" % %s', "100% 1"]);
});

test("a table is Markdown", () => {
  const code = 'console.table([{ a: 1 }, { b: "x|y" }, 2]); console.table(new Map([["k", { a: 1, b: 2 }]]), ["b"]); console.table("text")';
  assert.deepEqual(logsOf(code), [
    '| (index) | a | b | Values |\n| --- | --- | --- | --- |\n| 0 | 1 |  |  |\n| 1 |  | "x|y" |  |\n| 2 |  |  | 2 |',
    "| (index) | b |\n| --- | --- |\n| k | 2 |",
    "text",
  ]);
});

test("groups, counters and stopwatches keep their state", () => {
  const code = `
    console.group("outer"); console.info("a\\nb"); console.groupEnd(); console.groupEnd(); console.clear();
    console.count(); console.count(); console.countReset(); console.count(); console.count("other");
    console.assert(true); console.assert(false, "%d left", 0); console.dir("s");
    console.time("t"); console.time("t"); console.timeLog("t", "so far"); console.timeEnd("t"); console.timeEnd("t");
    console.trace("here");`;
  assert.deepEqual(logsOf(code).map((text) => text.replace(/[\d.]+ms/, "TIME").replace(/:\d+$/, "")), [
    "outer",
    "  a\n  b",
    ...["default: 1", "default: 2", "default: 1", "other: 1"],
    "Assertion failed: 0 left",
    '"s"',
    "t: console.time() has already been called with this label",
    "t: TIME so far",
    "t: TIME",
    "t: console.time() has not been called with this label",
    "Trace: here\n    at script:6",
  ]);
});
