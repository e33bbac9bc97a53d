const shared = { n: 1 };
const bytes = Uint8Array.of(1, 2, 3);
const original = {
  list: [shared, shared],
  map: new Map([[shared, new Set([2n])]]),
  when: new Date(5),
  pattern: /x/gi,
  views: [bytes.subarray(1), new DataView(bytes.buffer)],
  error: new RangeError("far", { cause: shared }),
  instance: new (class { own = 1; })(),
  get computed() { return "now"; },
  named: Object.assign(new Array(3), { extra: shared }),
};
original.self = original;

const copy = structuredClone(original);
const [twin] = copy.list;
assert(copy !== original && copy.self === copy && twin !== shared);
assert([copy.list[1], [...copy.map.keys()][0], copy.error.cause, copy.named.extra].every((one) => one === twin));
assert.equal([copy.when.getTime(), String(copy.pattern), [...copy.map.get(twin)], [...copy.views[0]]], [5, "/x/gi", [2n], [2, 3]]);
assert(copy.views[0].buffer === copy.views[1].buffer && copy.views[0].buffer !== bytes.buffer);
assert(copy.error instanceof RangeError && copy.error.stack === original.error.stack);
assert.equal([copy.instance, copy.computed, copy.named.length, 0 in copy.named], [{ own: 1 }, "now", 3, false]);
assert(!Object.isFrozen(structuredClone(Object.freeze({ a: 1 }))));

for (const value of [() => {}, Symbol("s"), { inner: Promise.resolve() }, new WeakMap()])
  assert.equal(assert.throws(DOMException, () => structuredClone(value)).name, "DataCloneError");

assert.equal(structuredClone(bytes, { transfer: [bytes.buffer] }).length, 3);
assert(bytes.buffer.detached);

let deep = [];
for (let depth = 0; depth < 20_000; depth++) deep = [deep];
assert.throws(RangeError, () => structuredClone(deep), "call stack");
