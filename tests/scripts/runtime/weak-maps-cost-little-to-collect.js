// In a chain each value is the next key, which a collector can follow only a link at a time.
const churn = () => {
  for (let i = 0; i < 40; i++) new Array(20000).fill(i);
};

const chain = new WeakMap();
const first = {};
let last = first;
for (let i = 0; i < 20000; i++) chain.set(last, (last = { i, inner: i % 5000 ? null : new WeakMap([[first, [i]]]) }));
last = null;
churn();
let count = 0;
for (let link = chain.get(first); link; link = chain.get(link)) {
  assert(link.i === count++ && (!link.inner || link.inner.get(first)[0] === link.i));
}
assert.equal(count, 20000);

// A value that points back to its key doesn't keep the pair: together these are twice the memory limit.
const cache = new WeakMap();
for (let i = 0; i < 256; i++) {
  const key = {};
  cache.set(key, { key, bytes: new Uint8Array(1 << 20) });
  assert.equal(cache.get(key).bytes.length, 1 << 20);
}

// One key, here a symbol, may be waited on by many tables before anything is seen to hold it.
const holder = new WeakMap([[first, Symbol("late")]]);
const tables = Array.from({ length: 50 }, (_, i) => new WeakMap([[holder.get(first), [i]]]));
churn();
assert.equal(holder.get(first).description, "late");
assert.equal(tables.flatMap((table) => table.get(holder.get(first))), [...tables.keys()]);
