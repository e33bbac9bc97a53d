const outer = [1];
outer.push([2, outer, 3], outer);
assert.equal(outer.join("|"), "1|2,,3|");
assert.equal(String(outer), "1,2,,3,");

// A failed join forgets the arrays that it was inside.
const failing = [1, Symbol()];
assert.throws(TypeError, () => failing.join());
failing.pop();
assert.equal(failing.join(), "1");

let deep = [];
for (let depth = 0; depth < 20000; depth++) deep = [deep];
assert.throws(RangeError, () => deep.flat(Infinity), "call stack");
assert.throws(RangeError, () => new Array(2 ** 16).fill("x".repeat(2 ** 14)).join(), "Invalid string length");
