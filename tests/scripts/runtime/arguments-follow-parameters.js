function tied(a, b) {
  arguments[0] = "through arguments";
  b = "through the name";
  return [a, arguments[1], arguments.length, arguments.callee === tied];
}
assert.equal(tied(1, 2, 3), ["through arguments", "through the name", 3, true]);
assert.equal(tied(1), ["through arguments", undefined, 1, true]);

// An element stays tied until it is deleted, made read-only or given a getter.
function afterChange(change) {
  return (function (a) {
    change(arguments);
    const before = a;
    a = "later";
    return [before, arguments[0], Object.keys(arguments)];
  })("first", "second");
}
const define = (descriptor) => (object) => Object.defineProperty(object, 0, descriptor);
assert.equal(afterChange(define({ value: "new" })), ["new", "later", ["0", "1"]]);
assert.equal(afterChange(define({ enumerable: false })), ["first", "later", ["1"]]);
assert.equal(afterChange(define({ value: "new", writable: false })), ["new", "new", ["0", "1"]]);
assert.equal(afterChange(define({ get: () => "got" })), ["first", "got", ["0", "1"]]);
assert.equal(afterChange((object) => delete object[0]), ["first", undefined, ["1"]]);
assert.equal(afterChange(Object.freeze), ["first", "first", ["0", "1"]]);
assert.equal(afterChange(Object.seal), ["first", "later", ["0", "1"]]);
assert.equal(afterChange((object) => (object[5] = 1)), ["first", "later", ["0", "1", "5"]]);
assert.equal(afterChange((object) => assert(!Reflect.deleteProperty(Object.seal(object), 0))), ["first", "later", ["0", "1"]]);

function untied(a) {
  "use strict";
  a = 0;
  assert.throws(TypeError, () => arguments.callee);
  return [Reflect.ownKeys(arguments).map(String), [...arguments]];
}
assert.equal(untied(7), [["0", "length", "callee", "Symbol(Symbol.iterator)"], [7]]);
