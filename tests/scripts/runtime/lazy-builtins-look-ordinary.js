// Using a method first changes neither the order of the keys nor the identity of an alias.
const { values } = Set.prototype;
Set.prototype.extra = 1;
Set.prototype.values = null;
assert.equal(Set.prototype.keys, values);
assert.equal(Object.getOwnPropertyNames(Set.prototype).at(-1), "extra");

assert(delete Math.hypot);
assert.equal(["hypot" in Math, Math.hypot], [false, undefined]);

function declared(first, second) {
  return first + second;
}
declared.note = 1;
assert.equal(Reflect.ownKeys(declared), ["length", "name", "prototype", "note"]);
assert.equal([declared.length, declared.prototype.constructor], [2, declared]);

// A loop over an array obeys a replaced iterator, and a hole shows an inherited element.
const original = Array.prototype[Symbol.iterator];
Array.prototype[Symbol.iterator] = function* () {
  yield "replaced";
};
const [seen] = [1];
Array.prototype[Symbol.iterator] = original;
assert.equal(seen, "replaced");
const holey = new Array(2);
Object.prototype[1] = "inherited";
const inherited = holey[1];
delete Object.prototype[1];
assert.equal([inherited, holey[1]], ["inherited", undefined]);
