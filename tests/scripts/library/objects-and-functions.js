const tagOf = (value) => Object.prototype.toString.call(value).slice(8, -1);
assert.equal([undefined, null, 1, "", true, 1n, Symbol(), [], /x/, new Date(), new Error(), () => {}, new Proxy([], {}), new Map()].map(tagOf).join(" "),
  "Undefined Null Number String Boolean BigInt Symbol Array RegExp Date Error Function Array Map");

const parent = {};
parent.__defineGetter__("x", () => 7);
parent.__defineSetter__("x", tagOf);
const child = { __proto__: parent };
assert.equal([child.x, child.__lookupSetter__("x"), child.__lookupGetter__("y"), parent.isPrototypeOf(child), child.propertyIsEnumerable("x")], [7, tagOf, undefined, true, false]);
assert.throws(TypeError, () => (parent.__proto__ = child), "yclic");
assert.equal([new Boolean(0).valueOf(), Boolean("0"), true.toString(), Object(false) ? "truthy" : "falsy"], [false, true, "true", "truthy"]);
assert.equal([Symbol.keyFor(Symbol.for("k")), Symbol.keyFor(Symbol("k")), Symbol().description, String(Object(Symbol.iterator).valueOf())], ["k", undefined, undefined, "Symbol(Symbol.iterator)"]);

function Pair(first, second) {
  this.parts = [...arguments];
}
const Bound = Pair.bind(null, 1).bind(null, ...Array(9).fill(2));
assert.equal([Bound.name, Bound.length, Pair.bind(null, 1).length, new Bound(3).parts.join(""), new Bound() instanceof Bound], ["bound bound Pair", 0, 1, "12222222223", true]);
assert.equal([String(Math.max), String((a) => a /* kept */ + 1)], ["function max() { [native code] }", "(a) => a /* kept */ + 1"]);

const error = new AggregateError(new Set([1, 2]), "both", { cause: 3 });
assert.equal([error.errors, error.cause, Object.keys(error), String(error), Error.isError(error), Error.isError({ __proto__: error })], [[1, 2], 3, [], "AggregateError: both", true, false]);
assert.equal([{}, { name: "", message: "m" }, { name: "N" }].map((parts) => Error.prototype.toString.call(parts)), ["Error", "m", "N"]);

const promise = Promise.resolve(1);
assert.equal(await Promise.try((a, b) => a + b, 1, 2), 3);
assert(Promise.try(() => promise) === promise);
await assert.rejects(ReferenceError, Promise.try(() => missing));
await assert.rejects(RangeError, Promise.reject(new RangeError()).finally(() => promise));
