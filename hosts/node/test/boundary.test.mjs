import assert from "node:assert/strict";
import { Readable } from "node:stream";
import { test } from "node:test";
import { runInNewContext, runInThisContext } from "node:vm";
import { run } from "cordon";
import { errorOf, never, randomFrom, sandboxFor, valueOf } from "./support.mjs";

const echo = (value) => value;

test("a value crosses into a script just as the engine would send it out", async () => {
  for (const source of [
    "new Map([['b', 1], [2, new Set([1, 'x'])]])",
    "new Map([[1, 'a'], ['1', 'b']])",
    "new Map([[{ k: 1 }, undefined]])",
    "[new Uint8Array([1, 2]), new Float64Array([0.5, NaN]), new BigInt64Array([-(2n ** 63n)])]",
    "[new Uint16Array([258]).buffer, new DataView(new Uint8Array([1, 2, 3]).buffer, 1), Buffer.from('hi')]",
    "[/a.b/gi, new URLSearchParams('a=1&b=2'), new URL('https://example.com/a'), new Date(0), new Date(NaN)]",
    "Object.assign(new AggregateError([new TypeError('inner')], 'outer', { cause: 1 }), { code: 7 })",
    "({ a: undefined, b() {}, c: Symbol(), d: [undefined, () => {}, , NaN, -0], e: 5n })",
    "[new Number(1), new String('s'), new Boolean(false), Object(2n ** 70n)]",
    "({ deep: { toJSON: (key) => new Set([key]) }, point: new (class { x = 1; get y() { return 2 } })() })",
    "JSON.parse('{\"__proto__\":{\"a\":1}}')",
    "Array.from({ length: 1000 }).reduce((inner) => [inner], new Set([1]))",
  ]) {
    const expected = await valueOf(run(source));
    const value = runInThisContext(source);
    assert.deepEqual(await valueOf(run("[given, await get()]", { globals: { given: value }, functions: { get: () => value } })), [expected, expected]);
  }
  const foreign = runInNewContext("({ list: [new Map([['a', 1]])] })");
  assert.deepEqual(await valueOf(run("given", { globals: { given: foreign } })), { list: [{ a: 1 }] });
});

test("what can't cross is refused with its path", async () => {
  const cycle = { list: [] };
  cycle.list.push(cycle);
  for (const [given, message] of [
    [cycle, /^given\.list\[0\] .* contains itself/],
    [{ "a b": Promise.resolve() }, /^given\["a b"\] .* await/],
    [[new Map().keys()], /^given\[0\] .* iterator/],
    [Readable.from([]), /stream/],
    [new WeakMap(), /WeakMap/],
    [{ reply: new Response("data") }, /^given\.reply .* Response/],
    [{ toJSON: () => assert.fail("broken") }, /broken/],
    [Array.from({ length: 1e5 }).reduce((inner) => [inner], []), /^given\[0\].*…/],
  ]) {
    assert.match((await errorOf(run("1", { globals: { given } }), "boundary")).message, message);
  }
  const caught = await valueOf(run("get().catch((e) => e.message)", { functions: { get: () => cycle } }));
  assert.match(caught, /^get\(\)\.list\[0\] /);
});

test("a large bigint stays a bigint and a large double a number, in both directions", async () => {
  const given = [2n ** 53n, -(10n ** 30n), 10n ** 20n, 2 ** 53, 1e20, -(2 ** 62), 1e300, 2 ** 53 - 1, 0.1234567890123456];
  const code = "[given.map((n) => typeof n), given, await echo(given)]";
  assert.deepEqual(await valueOf(run(code, { globals: { given }, functions: { echo } })), [given.map((n) => typeof n), given, given]);
  assert.equal(await valueOf(run("2n ** 64n")), 2n ** 64n);
  const deep = await valueOf(run("Array.from({ length: 2400 }).reduce((inner) => [inner], 2n ** 64n)"));
  assert.deepEqual(deep.flat(Infinity), [2n ** 64n]);
});

test("random values come back as they went, however their text looks like numbers", async () => {
  const random = randomFrom(5);
  const pieces = ['"', "\\", ",", ":", "[", "]", "}", "12345678901234567890", "\n", "\u2028", "é", "😀", "__proto__"];
  const text = () => Array.from({ length: random(6) }, () => pieces[random(pieces.length)]).join("");
  const makers = [
    text,
    () => null,
    () => (random(2e9) - 1e9 + 0.5) * 10 ** random(25),
    () => BigInt(random(2) * 2 - 1) * (2n ** 53n + BigInt(random(1e9)) ** BigInt(random(5))),
    (depth) => Array.from({ length: random(5) }, () => make(depth + 1)),
    (depth) => Object.fromEntries(Array.from({ length: random(5) }, () => [text(), make(depth + 1)])),
  ];
  const make = (depth) => makers[random(depth < 4 ? 6 : 4)](depth);
  for (let round = 0; round < 500; round++) {
    const given = make(0);
    assert.deepEqual(await valueOf(run("echo(given)", { globals: { given }, functions: { echo } })), given);
  }
});

test("U+2028 crosses everywhere, and a lone surrogate gets in whole and leaves as U+FFFD", async () => {
  const code = "console.log(given); [await echo(given), given.charCodeAt(3), '\u2028', (await half()).charCodeAt(0), '\ud800']";
  const { value, logs } = await run(code, { globals: { given: "\u2028\u2029\0\ud83d" }, functions: { echo, half: () => "\udc00" } });
  assert.deepEqual(value, ["\u2028\u2029\0\ufffd", 0xd83d, "\u2028", 0xdc00, "\ufffd"]);
  assert.equal(logs[0].text, "\u2028\u2029\0\ufffd");
});

test("a script can't fill the host's heap with copies of one object", async () => {
  const options = { memoryBytes: 2 ** 23, functions: { hang: never, take() {} } };
  const copies = (count) => `Array(${count}).fill(Array(1000).fill({}))`;
  assert.match((await errorOf(run(copies(600), options), "boundary")).message, /result is too large for the host/);
  const piling = `for (;;) { hang(${copies(100)}); await take() }`;
  const { error, pending } = await run(piling, options);
  assert.deepEqual([error.kind, pending.filter(({ started }) => started).length], ["boundary", 4]);
  assert.equal((await valueOf(run(`for (let n = 0; n < 9; n++) await take(${copies(100)}); ${copies(100)}`, options))).length, 100);
});

test("50 MB go in and out, beside other runs", async (t) => {
  const sandbox = sandboxFor(t, { workers: 1 });
  const given = Array.from({ length: 500 }, (_, n) => `${n}€`.padEnd(1e5, "x"));
  const large = sandbox.run("given", { globals: { given }, memoryBytes: 2 ** 30 });
  const small = sandbox.run("1");
  assert.equal(sandbox.stats.queued, 1, "a worker with a backlog gets no more");
  assert.deepEqual([await valueOf(large), await valueOf(small)], [given, 1]);
  await errorOf(sandbox.run("1", { globals: { given }, memoryBytes: 2 ** 24 }), "memory");
});
