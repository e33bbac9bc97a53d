const globally = eval;
globally("var declared = 1; function hoisted() { return declared; }");
assert.equal([globalThis.declared, hoisted(), delete globalThis.hoisted, typeof hoisted], [1, 1, true, "undefined"]);

// One instruction reads the name while it is a value, an accessor, inherited and absent.
const read = () => moving;
const write = (value) => (moving = value);
for (let i = 0; i < 3; i++) assert.equal([write(i), read()], [i, i]);
const stored = [];
Object.defineProperty(globalThis, "moving", { get: () => "got", set: (value) => stored.push(value) });
assert.equal([write(9), read(), stored], [9, "got", [9]]);
assert(delete moving);
assert.throws(ReferenceError, read, "moving is not defined");
Object.prototype.moving = "inherited";
const inherited = read();
delete Object.prototype.moving;
assert.equal(inherited, "inherited");

NaN = 1;
assert(Number.isNaN(NaN) && !delete NaN);
assert.throws(TypeError, () => globally("'use strict'; NaN = 1"));
assert.throws(ReferenceError, () => globally("'use strict'; undeclared = 1"));
assert.throws(TypeError, () => globally("function NaN() {}"));

Object.preventExtensions(globalThis);
assert.throws(TypeError, () => globally("var late"));
assert.throws(TypeError, () => globally("function late() {}"));
globally("var declared = 2");
assert.equal(declared, 2);
