const read = (object) => object.size;
const base = { size: 1 };
const middle = Object.create(base);
const leaf = Object.create(middle);

assert.equal([read(leaf), read(leaf)], [1, 1]);
base.size = 2;
assert.equal(read(leaf), 2);
middle.size = 3;
assert.equal(read(leaf), 3);
Object.defineProperty(middle, "size", { get: () => 4 });
assert.equal([read(leaf), read(leaf)], [4, 4]);
delete middle.size;
assert.equal(read(leaf), 2);
Object.setPrototypeOf(middle, null);
assert.equal([read(leaf), read(leaf)], [undefined, undefined]);
Object.setPrototypeOf(middle, new Proxy({}, { get: (_, key) => key }));
assert.equal(read(leaf), "size");

// A cached addition must notice a setter, and a read-only property, that appear above it.
const parent = {};
const write = () => {
  const child = Object.create(parent);
  child.weight = 1;
  return Object.keys(child);
};
assert.equal([write(), write()], [["weight"], ["weight"]]);
Object.defineProperty(parent, "weight", { set() {}, configurable: true });
assert.equal(write(), []);
Object.defineProperty(parent, "weight", { value: 0, writable: false });
assert.equal(write(), []);
