// A script can't tell a dataset from the same JSON as a global.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Worker } from "./support.mjs";

const list = (length, item) => Array.from({ length }, (_, i) => item(i));
const record = (i) => ({ id: i, a: { b: [i, `a text that is long enough not to be copied ${i}`] }, é: i % 2 ? null : "ü€" });
const SHAPES = [
  '{"a":{"b":1},"k1":[1,2],"2":-0.0,"__proto__":{"x":1},"a":[3],"":1e400,"big":12345678901234567890}',
  '{"length":2,"0":"x","1":{},"toJSON":1,"constructor":[],"then":null}',
  '[3,[1,[2]],"two",{"a":1},null,true,1.5,"\\ud800"]',
  ...[list(25, (i) => 25 - i), list(200, record), list(40, (i) => [`k${i}`, [i]])].map((value) => JSON.stringify(value)),
  ...[25, 300].map((size) => JSON.stringify(Object.fromEntries(list(size, (i) => [i % 7 === 3 ? i : `k${i}`, record(i)])))),
];

// Each is an expression of `d`, the data, and `k`, one of the keys that it may have.
const STEPS = `d[k]
d[k] === d[k]
d.k1
d.length
k in d
Object.hasOwn(d, k)
Object.getOwnPropertyDescriptor(d, k)
d.propertyIsEnumerable(k)
d[k] = 5
d[k].x = 6
d[k].a.b.push(7)
d.k1 = 8
d.fresh = 9
d[k]++
d[1000] = 1
d.length = 2
d[Symbol.iterator] = [][Symbol.iterator]
delete d[k]
Object.defineProperty(d, k, { get: () => 1 }) && 0
Object.defineProperty(d, k, { enumerable: false }) && 0
Object.defineProperty(d, "length", { writable: false }) && 0
Object.freeze(d) && 0
Object.seal(d) && 0
Object.preventExtensions(d) && 0
[Object.isFrozen(d), Object.isSealed(d), Object.isExtensible(d)]
Object.setPrototypeOf(d, { k1: 0, inherited: 1 }) && 0
Object.create(d)[k]
Object.assign(Object.create(d), { [k]: 1 })
(() => { const keys = []; for (const key in Object.create(d)) keys.push(key); return keys })()
(() => { const keys = []; for (const key in d) keys.push(key); return keys })()
(() => { const all = []; for (const item of d) all.push(item); return all })()
(() => { const all = []; for (let i = 0; i < d.length; i++) all.push(d[i]?.id ?? d[i]); return all })()
(() => { for (let i = 0; i < 3; i++) d[i] = d[i + 1] })()
(() => { with (d) return typeof k1 })()
(({ k1, ...rest }) => [k1, rest])(d)
(([a, , b, ...rest]) => [a, b, rest])(d)
({ ...d })
[...d]
((...all) => all)(...d)
Reflect.apply(Array.of, null, d)
Math.max(...d)
Object.keys(d)
Object.values(d)
Object.entries(d)
Reflect.ownKeys(d).map(String)
Object.assign({}, d)
Object.assign(d, { k1: 1, z: 2 }) && 0
Object.fromEntries(d)
Object.groupBy(d, (item) => typeof item)
new Map(d)
new Set(d).size
new WeakSet([d]).has(d)
Array.isArray(d)
Array.from(d)
Float64Array.from(d)
new Uint8Array(d)
Buffer.from(d)
new URLSearchParams(d)
[0].concat(d)
[d].flat(2)
[0].flatMap(() => d)
JSON.stringify(d)
JSON.stringify(d, null, 1)
JSON.stringify(d, ["id", "k1"])
JSON.stringify({ k1: 1, two: 2 }, d)
structuredClone(d)
console.log(d)
console.table(d)
String(d)
String.raw({ raw: d })
new Proxy(d, {})
await d
await Promise.all(d)
await echo(d)
d.at(-1)
d.push(1)
d.pop()
d.shift()
d.unshift(0)
d.splice(1, 2, "x")
d.slice(1, 4)
d.concat(d)
d.reverse() && 0
d.sort() && 0
d.fill(0, 1, 3) && 0
d.copyWithin(0, 2, 4) && 0
d.toSorted((a, b) => b?.id - a?.id)
d.toReversed()
d.toSpliced(1, 1)
d.with(1, 0)
d.join()
d.indexOf(d[2])
d.lastIndexOf(d[2])
d.includes(undefined)
d.map((item) => item?.id)
d.filter((item) => item?.é)
d.findLast((item) => item)
d.reduce((sum, item) => sum + (item?.id ?? 1), 0)
d.forEach((item, i) => d[i + 1] === undefined || (d[i + 1] = item))
d.entries().toArray()
d.values().drop(1).take(2).toArray()
[].slice.call(d, 0, 2)`.split("\n");
const KEYS = ['"k1"', '"k20"', '"a"', "0", "3", "24", '"missing"', '"__proto__"', '"length"'];

function scriptOf(steps) {
  const lines = steps.map(([step, key]) => `k = ${key}; try { seen.push(await echo(${step})) } catch (e) { seen.push(e.name) }`);
  return `const seen = []; let k;\n${lines.join("\n")}\nreturn [seen, d];`;
}

test("any steps give the same on a dataset as on a global, and leave it as it was", async (t) => {
  const worker = new Worker(t);
  worker.keepsMessages = false;
  let logs;
  worker.onMessage = ({ type, id, call, line, text }) => {
    if (type === "log") logs.push(text);
    if (type === "call") worker.send(`{"type":"resolve","id":${id},"call":${call},"value":${line.slice(line.indexOf('"args":') + 7)}\n`);
  };
  async function outcome(code, members) {
    logs = [];
    const done = worker.expect({ type: "done" });
    worker.send(`{"type":"start","id":1,"functions":["echo"],"code":${JSON.stringify(code)},${members}}\n`);
    return [(await done).line.replace(/,"stats".*/, ""), logs];
  }
  let seed = 1;
  const pick = (from) => from[(seed = (seed * 48271) % 2147483647) % from.length];
  const randomSteps = (count) => list(count, () => [pick(STEPS), pick(KEYS)]);
  for (const json of SHAPES) {
    worker.send(`{"type":"dataset","name":"d","value":${json}}\n`);
    const alone = STEPS.map((step) => [[step, pick(KEYS)]]);
    const afterTouching = STEPS.map((step) => [[pick(STEPS.slice(0, 13)), pick(KEYS)], [step, pick(KEYS)], ...randomSteps(1)]);
    for (const code of [...alone, ...afterTouching].map(scriptOf)) {
      const wanted = await outcome(code, `"globals":{"d":${json}}`);
      assert.doesNotMatch(wanted[0], /"kind":"syntax"/);
      assert.deepEqual(await outcome(code, '"datasets":{"d":"d"}'), wanted, `${code}\non ${json.slice(0, 60)}`);
    }
  }
});

test("a run is charged only for what it touches, and keeps the dataset that it started with", async (t) => {
  const worker = new Worker(t);
  worker.send({ type: "dataset", name: "big", value: list(100_000, record) });
  const request = { datasets: { d: "big" }, functions: ["ask"], limits: { memoryBytes: 200_000 } };
  const early = worker.run({ ...request, id: "early", code: "await ask(); [d.length, d[99_999].a.b[0]]" });
  assert.equal((await worker.run({ ...request, code: "d.map(({ id }) => id)" })).error.kind, "memory");
  worker.send({ type: "dataset", name: "big", value: "small" });
  assert.equal((await worker.run({ ...request, code: "d" })).value, "small");
  worker.send({ type: "drop", dataset: "big" });
  assert.match((await worker.run({ ...request, code: "d" })).error.message, /No dataset is registered as "big"/);
  worker.send({ type: "resolve", id: "early", call: 1 });
  assert.deepEqual((await early).value, [100_000, 99_999]);
});

test("each run decides whether a dataset's long integers are BigInts", async (t) => {
  const worker = new Worker(t);
  worker.send('{"type":"dataset","name":"d","value":[-12345678901234567890]}\n');
  const typeWith = async (bigIntegers) => (await worker.run({ code: "typeof d[0] + d", datasets: { d: "d" }, bigIntegers })).value;
  assert.deepEqual([await typeWith(true), await typeWith(false)], ["bigint-12345678901234567890", "number-12345678901234567000"]);
});

test("a malformed dataset is reported, and its runs don't get the one before", async (t) => {
  const worker = new Worker(t);
  worker.send({ type: "dataset", name: "d", value: 1 });
  worker.send('{"type":"dataset","name":"d","value":[1,]}\n');
  assert.match((await worker.expect({ type: "error" })).message, /The dataset "d" is not valid JSON/);
  assert.equal((await worker.run({ code: "d", datasets: { d: "d" } })).error.kind, "invalid");
});
