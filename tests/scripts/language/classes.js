const order = [];
const note = (name) => (order.push(name), name);

class Base {
  [note("field key")] = note("base field");
  static [note("static key")] = note("static field");
  static { note(`block ${this.name}`); }
  constructor(...items) { this.items = items; this.target = new.target.name; note("base body"); }
  get size() { return this.items.length; }
  set size(length) { this.items.length = length; }
  static make() { return new this(1); }
}
class Derived extends Base {
  own = note("derived field");
  read = () => super.size;
  shrink(key) { super[key]--; super.other = 1; return super["size"]; }
  static make() { return [super.make()]; }
}
const [derived] = Derived.make();
assert.equal(order, ["field key", "static key", "static field", "block Base", "base field", "base body", "derived field"]);
assert.equal([derived.target, derived.read(), derived.shrink("size"), derived.other, Object.keys(Base.prototype)], ["Derived", 1, 0, 1, []]);
assert.equal({ __proto__: { a: 1 }, read() { return super.a; } }.read(), 1);

assert.throws(TypeError, () => Base(), "without 'new'");
assert.throws(TypeError, () => class extends (() => {}) {});
assert.throws(TypeError, () => new (class extends null {})());
assert.throws(ReferenceError, () => new (class extends Base { constructor() {} })(), "super constructor");
assert.throws(ReferenceError, () => new (class extends Base { constructor() { this.a; } })(), "super constructor");
assert.throws(ReferenceError, () => new (class extends Base { constructor() { (() => super())(); super(); } })(), "only be called once");
assert.throws(TypeError, () => new (class extends Base { constructor() { try { return 1; } catch {} } })());
assert.throws(ReferenceError, () => ({ m() { delete super.a; } }).m());
assert.equal(new (class extends Base { constructor() { return Math; } })(), Math);
assert.equal(new (class extends Array { constructor(...items) { super(...items, 3); } })(1, 2).length, 3);

class Private {
  #count = 0;
  static #made = 0;
  #method() { return this.#count; }
  static #next() { return ++Private.#made; }
  get #pair() { return this.#count; }
  set #pair(value) { this.#count = value; }
  get #readOnly() { return 1; }
  set #writeOnly(value) {}
  use() { this.#pair += 2; [this.#count] = [this.#count + 1]; return [this.#method(), this?.#count, Private.#next(), this.#method.name]; }
  static has(object) { return [#count in object, #method in object]; }
  static faults = [(p) => p.#method = 1, (p) => p.#readOnly = 1, (p) => p.#writeOnly, () => ({}).#count, () => ({}).#method(), () => #count in 1];
}
assert.equal([new Private().use(), Private.has(new Private()), Private.has({})], [[3, 3, 1, "#method"], [true, true], [false, false]]);
for (const fault of Private.faults) assert.throws(TypeError, () => fault(new Private()));

// Each evaluation of a class has private names of its own.
const make = () => class { #a; static has = (object) => #a in object; };
const One = make(), Two = make();
assert.equal([One.has(new One()), One.has(new Two())], [true, false]);
class Stamp extends (function (object) { return object; }) { #mark; }
assert.throws(TypeError, () => new Stamp(new Stamp({})));

class Words { get; set; static; async
  m() {} static static() {} static async *#g() {} 1 = 1; "a b"; get get() { return 1; } }
assert.equal(Object.keys(new Words()), ["1", "get", "set", "static", "async", "a b"]);

// A label is no reference, so it may have a name that a static block can't use.
{
  let rounds = 0;
  class Labelled {
    static {
      arguments: while (++rounds < 5) if (rounds === 2) break arguments;
    }
  }
  assert.equal([rounds, Labelled.name], [2, "Labelled"]);
}
