assert.equal([(a, b) => {}, (a, b = 1, c) => {}, (...a) => {}, ({ a }, [b]) => {}, async a => {}].map((each) => each.length), [2, 1, 0, 2, 1]);

const symbol = Symbol("s");
let assigned, parenthesized, lazy;
assigned = function () {};
(parenthesized) = () => {};
lazy ??= class {};
const { defaulted = () => {} } = {};
const holder = { value: () => {}, [symbol]() {}, ["a" + 1]: class {}, get g() {}, set [symbol.description](v) {}, 1: function* () {} };
const accessors = Object.getOwnPropertyDescriptors(holder);
assert.equal([assigned, parenthesized, lazy, defaulted, holder.value, holder[symbol], holder.a1, accessors.g.get, accessors.s.set, holder[1]].map(({ name }) => name),
  ["assigned", "", "lazy", "defaulted", "value", "[s]", "a1", "get g", "set s", "1"]);
assert.equal([String(async  function /* é */ f ( ) { }), String(accessors.g.get), String(class { })], ["async  function /* é */ f ( ) { }", "get g() {}", "class { }"]);

// Sloppy functions with plain parameters tie them to `arguments`.
assert.equal((function (a, b) { a = 3; arguments[1] = 4; return [...arguments, b]; })(1, 2, 5), [3, 4, 5, 4]);
assert.equal((function (a, b) { b = 3; return [arguments.length, arguments[1]]; })(1), [1, undefined]);
assert.equal((function (a) { "use strict"; a = 3; return arguments[0]; })(1), 1);
assert.equal((function (a, ...rest) { a = 3; return [arguments[0], rest, (() => arguments.length)()]; })(1, 2), [1, [2], 2]);
assert.equal((function () { var arguments; return typeof arguments; })(), "object");

function sloppyThis() { return this; }
function strictThis() { "use strict"; return this; }
assert.equal([sloppyThis() === globalThis, typeof sloppyThis.call(1), strictThis(), strictThis.call(1)], [true, "object", undefined, 1]);
function Target() { return { target: (() => new.target)() }; }
assert.equal([Target().target, new Target().target, new Target(...[]).target], [undefined, Target, Target]);

const list = (...items) => items;
{
  const a = 1, b = 2, c = 3, on = { list };
  assert.equal([on.list(a, b, c), (0, list)(a, b), on.list(a, b ? c : a), on.list(a, b || c), list(...[a], b, ...[])], [[1, 2, 3], [1, 2], [1, 3], [1, 2], [1, 2]]);
}

// What looks like the start of an arrow function.
{
  let a = 1, b = 2;
  const async = (...items) => items;
  assert.equal([(a), (a, b), (a == 1), (a = 3), ([a] = [4]), ({ a } = { a: 5 }), async(a), (a /* c */ , b
  )], [1, 2, true, 3, [4], { a: 5 }, [5], 2]);
  assert.equal([((a /* c */ ) => a)(1), ((a
    = 2) => a)(), (([a], { b } = { b: 1 },) => a + b)([2]), await (async (a) => a)(4)], [1, 2, 3, 4]);
}

// Semicolons that are left out.
assert.equal(Function("let a = 1, b = 1\na\n++\nb\ndo ; while (0) return [a, b]")(), [1, 2]);
assert.equal(Function("return\n1")(), undefined);
assert.equal(Function("var let = 1, yield = 2, await = 3, of = 4, static = 5; for (of of [of]); let\n= 6; return let + yield + await + of + static")(), 20);
