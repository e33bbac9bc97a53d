// Entries whose keys live outlast the collections that clear the others away.
const map = new WeakMap();
const set = new WeakSet();
const kept = [];
for (let id = 0; id < 6000; id++) {
  const key = id % 7 ? {} : Symbol();
  map.set(key, { key, id, ballast: new Uint8Array(1000) });
  set.add(key);
  if (id % 100 === 0) kept.push(key);
}
assert.equal(kept.map((key) => map.get(key).id), kept.map((_, at) => at * 100));
assert(kept.every((key) => set.delete(key) && !set.has(key) && !set.delete(key)));

assert.throws(TypeError, () => map.set(Symbol.for("shared"), 1), "weak map key");
assert.equal([map.get(1), map.has(undefined), map.delete(null)], [undefined, false, false]);
assert.equal(new WeakRef({ id: 1 }).deref(), { id: 1 });

const registry = new FinalizationRegistry(() => assert(false, "a registry never calls back"));
registry.register({}, "held", kept[1]);
assert.equal([registry.unregister(kept[1]), registry.unregister(kept[1])], [true, false]);
