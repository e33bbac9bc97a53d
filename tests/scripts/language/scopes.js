const callAll = (functions) => functions.map((each) => each());

// Each turn of a loop has its own variables.
{
  const made = [];
  for (let i = 0, first = () => i; i < 2; made.push(() => i), i++) made.push(first, () => i);
  for (const item of "ab") made.push(() => item);
  for (let key in { c: 1 }) made.push(() => key), key += "!";
  for (var shared = 0; shared < 2; shared++) made.push(() => shared);
  assert.equal(callAll(made), [0, 0, 1, 0, 1, 2, "a", "b", "c!", 2, 2]);
  const fresh = [];
  for (let i = 0; i < 2; i++) { let unset; fresh.push(unset); unset = i; }
  assert.equal(fresh, [undefined, undefined]);
}

for (const early of ["x; let x", "x = 1; let x", "typeof x; const x = 1", "let x = x", "f(); let x; function f() { x }", "f(); let x; function f() { x++ }",
  "for (const x of [x]);", "switch (1) { case 0: let x; case 1: x }", "class x extends x {}", "((a = x, x) => {})()", "let [a = x, x] = []",
  "for (let i = 0; i < 2; i++) { if (i) x; let x = i }", "const x = (() => x)()", "let [a, x] = { *[Symbol.iterator]() { yield 1; x } }"])
  assert.throws(ReferenceError, Function(early), "'x' before initialization");
for (const write of ["const x = 1; x = 2", "const x = 1; (() => x++)()", "for (const x of [1]) [x] = [2]", "class x { static { x = 1 } }",
  "'use strict'; (function x() { x = 1 })()", "const x = () => { x = 1 }; x()"])
  assert.throws(TypeError, Function(write), "constant");

// A function's own name, and the constant that holds it.
assert.equal((function own() { own = 1; return typeof own; })(), "function");
assert.equal((function own() { var own; return own; })(), undefined);
const countDown = (n) => (n ? [n].flatMap((m) => [m, ...countDown(m - 1)]) : []);
const named = function inner() { return () => named === inner; };
const hidden = () => { with ({ hidden: 1 }) return hidden; };
function replaced() { return replaced; }
const original = replaced;
replaced = 1;
assert.equal([countDown(2), named()(), hidden(), original()], [[2, 1], true, 1, 1]);

assert.equal((function () { const before = [a, b, c, typeof d]; var a = 1, kept = 2, b, c; function d() {} return before; })(), [undefined, undefined, undefined, "function"]);
assert.equal((function (a, read = () => a) { var a; const before = a; a = 2; return [before, a, read()]; })(1), [1, 2, 1]);
assert.equal((function (a, a) { return a; })(1, 2), 2);
assert.equal((function () { try { throw 1; } catch (e) { var e = 2; } return e; })(), undefined);

// Annex B: a function in a block is also a `var`, unless that would clash.
assert.equal((function () { const before = f; { function f() { return 1; } } if (true) function g() {} return [before, f(), typeof g]; })(), [undefined, 1, "function"]);
assert.equal((function (p) { let l = 1; { function l() {} function p() {} { function deep() {} } } return [l, p, typeof deep]; })(2), [1, 2, "function"]);
assert.equal((function () { "use strict"; { function f() {} } return typeof f; })(), "undefined");
assert.equal(Function("label: function f() { return 1 } for (var i = 2 in {}); return f() + i")(), 3);

{
  const scope = { a: 1, b: 2, self() { return this; }, [Symbol.unscopables]: { b: true } };
  let a = "outer", b = "outer";
  with (scope) {
    a += 1;
    b += "!";
    var declared = a;
    assert.equal([self() === scope, typeof missing, delete self, delete b], [true, "undefined", true, false]);
  }
  assert.equal([a, b, scope.a, declared, "self" in scope], ["outer", "outer!", 2, 2, false]);
  with (scope) a = (delete scope.a, 3);
  assert.equal([a, scope.a], ["outer", 3]);
  with (scope) assert.throws(ReferenceError, () => { "use strict"; a = (delete scope.a, 4); });
  assert.throws(TypeError, () => { with (null); });
}
