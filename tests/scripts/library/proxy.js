// A proxy with no traps, and one whose traps all forward, must both act as their target does.
const random = seededRandom(3);
const pick = (list) => list[Math.floor(random() * list.length)];
const forwarding = new Proxy({}, { get: (_, trap) => Reflect[trap] });
const parents = [null, { inherited: 1 }, Object.prototype];
const getter = () => "got";
const steps = [
  (key) => (object) => Reflect.get(object, key),
  (key, value) => (object) => Reflect.set(object, key, value),
  (key) => (object) => Reflect.has(object, key),
  (key) => (object) => Reflect.deleteProperty(object, key),
  (key) => (object) => Reflect.getOwnPropertyDescriptor(object, key),
  (key, value) => (object) => Reflect.defineProperty(object, key, { value, writable: value > 2, configurable: value % 2 }),
  (key, value) => (object) => Reflect.defineProperty(object, key, { get: getter, configurable: value > 1 }),
  () => (object) => Reflect.ownKeys(object),
  (_, value) => (object) => [Reflect.setPrototypeOf(object, parents[value % 3]), parents.indexOf(Reflect.getPrototypeOf(object))],
  (_, value) => (object) => [value === 0 && Reflect.preventExtensions(object), Reflect.isExtensible(object)],
];
for (let round = 0; round < 60; round++) {
  const [plain, ...proxies] = [{}, new Proxy({}, {}), new Proxy({}, forwarding)];
  for (let count = 0; count < 30; count++) {
    const step = pick(steps)(pick(["a", "b", "0", "inherited"]), Math.floor(random() * 6));
    const expected = step(plain);
    for (const proxy of proxies) assert.equal(step(proxy), expected, `round ${round}, ${step}`);
  }
}

// No trap may contradict what a frozen target has promised.
const frozen = Object.freeze(Object.defineProperty({ a: 1 }, "setterOnly", { set() {} }));
for (const [trap, lie, ...args] of [
  ["get", 2, "a"],
  ["get", 2, "setterOnly"],
  ["set", true, "a", 2],
  ["has", false, "a"],
  ["deleteProperty", true, "a"],
  ["defineProperty", true, "b", { value: 1 }],
  ["defineProperty", true, "a", { value: 2 }],
  ["getOwnPropertyDescriptor", undefined, "a"],
  ["getOwnPropertyDescriptor", { value: 2 }, "a"],
  ["getOwnPropertyDescriptor", 5, "a"],
  ["ownKeys", ["a"]],
  ["ownKeys", ["a", "setterOnly", "b"]],
  ["ownKeys", ["a", "a", "setterOnly"]],
  ["getPrototypeOf", null],
  ["setPrototypeOf", true, null],
  ["isExtensible", true],
]) {
  assert.throws(TypeError, () => Reflect[trap](new Proxy(frozen, { [trap]: () => lie }), ...args));
}
assert.throws(TypeError, () => Reflect.preventExtensions(new Proxy({}, { preventExtensions: () => true })));

function Point(x) {
  if (!new.target) return [this, x];
  this.x = x;
}
for (const handler of [{}, forwarding]) {
  const Wrapped = new Proxy(Point, handler);
  assert(new Wrapped(1) instanceof Point);
  assert.equal([new Wrapped(1), Wrapped.call(parents[1], 2)], [{ x: 1 }, [parents[1], 2]]);
}
assert.throws(TypeError, () => new new Proxy(Point, { construct: () => 1 })());

const { proxy, revoke } = Proxy.revocable(Point, {});
revoke();
for (const use of [() => proxy.a, () => proxy(), () => new proxy(), () => Array.isArray(proxy)]) assert.throws(TypeError, use, "revoked");
