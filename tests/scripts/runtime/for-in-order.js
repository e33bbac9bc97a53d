const keysOf = (object, visit) => {
  const keys = [];
  for (const key in object) keys.push(key), visit?.(key);
  return keys;
};

assert.equal([keysOf(null), keysOf(undefined), keysOf(5), keysOf("ab")], [[], [], [], ["0", "1"]]);
assert.equal(keysOf({ b: 0, 2: 0, a: 0, 1: 0, [Symbol()]: 0 }), ["1", "2", "b", "a"]);

// A key comes once, and one that isn't enumerable still hides those above it.
const parent = { shared: 0, hidden: 0, inherited: 0, [Symbol()]: 0 };
const child = Object.create(parent, { own: { enumerable: true }, shared: { enumerable: true }, hidden: {} });
assert.equal(keysOf(child), ["own", "shared", "inherited"]);

const changing = { a: 0, b: 0, c: 0 };
assert.equal(keysOf(changing, () => (delete changing.b, (changing.d = 0))), ["a", "c"]);

const proxy = new Proxy({ a: 0 }, { ownKeys: () => ["ghost", "a"], getPrototypeOf: () => ({ above: 0 }) });
assert.equal(keysOf(proxy), ["a", "above"]);
for (const trap of ["ownKeys", "getOwnPropertyDescriptor", "getPrototypeOf"]) {
  assert.throws(ReferenceError, () => keysOf(new Proxy({ a: 0 }, { [trap]: () => missing })));
}

Object.prototype.everywhere = 0;
const seen = keysOf([7]);
delete Object.prototype.everywhere;
assert.equal(seen, ["0", "everywhere"]);
