const globalEval = eval;

function direct(parameter) {
  let local = 1;
  eval("local++; parameter++; var added = local; function made() { return added } let kept = 1; { function inBlock() {} }");
  return [local, arguments[0], made(), typeof kept, typeof inBlock, delete added, typeof added, eval("this"), eval("new.target")];
}
assert.equal(direct.call(Math, 1), [2, 2, 2, "undefined", "function", true, "undefined", Math, undefined]);
assert.equal((function () { "use strict"; eval("var own = 1"); return typeof own; })(), "undefined");
assert.equal((function () { var old = 1; eval("var old; function f() {} eval('var deep = old')"); return [old, deep]; })(), [1, 1]);
assert.equal((function (a = eval("var early = 1"), read = () => early) { eval("var early = 2"); return [read(), early]; })(), [1, 2]);
assert.equal((function () { var f; let g = 1; eval("function f() {} { function g() {} }"); return [typeof f, g]; })(), ["function", 1]);
assert.throws(SyntaxError, () => { let taken; eval("var taken"); }, "already been declared");
assert.throws(ReferenceError, () => { eval("late"); let late; }, "before initialization");
with ({ inside: 1 }) assert.equal(eval("inside"), 1);
assert.equal([eval(), eval(1), eval(...["typeof direct"]), eval?.("typeof direct"), ((eval) => eval("x"))(String)], [undefined, 1, "function", "undefined", "x"]);

class Base { greet() { return "base"; } }
class Derived extends Base {
  #secret = 1;
  field = eval("this.#secret + 1");
  constructor() { eval("super()"); }
  greet() { return eval("super.greet() + this.#method()"); }
  #method() { return this.field; }
}
assert.equal(new Derived().greet(), "base2");
assert.throws(SyntaxError, () => new (class { field = eval("arguments"); })());

globalEval("var globalVar = 1; function globalFunction() {} let notGlobal; { function globalBlock() {} }");
assert.equal([globalVar, typeof globalFunction, typeof notGlobal, typeof globalBlock, delete globalThis.globalVar], [1, "function", "undefined", "function", true]);
assert.throws(TypeError, () => globalEval("var before; function NaN() {}"));
assert(!("before" in globalThis) && globalEval("this") === globalThis);

const completions = [["1; var a", 1], ["1; if (0) 2", undefined], ["1; {}", 1], ["do { 2; break } while (0)", 2], ["1; for (const a of [3]) a", 3],
  ["try { 1 } finally { 2 }", 1], ["a: try { 1 } finally { 2; break a }", 2], ["try { 1; throw 0 } catch {}", undefined], ["switch (1) { case 1: 4; default: }", 4],
  ["1; function f() {} class A {}", 1], ["1; with ({}) ;", undefined], ["", undefined]];
for (const [source, value] of completions) assert.equal(eval(source), value, source);

const made = Function("a", "b = 2 // c", "return a + b // d");
assert.equal([made(1), made.name, String(made)], [3, "anonymous", "function anonymous(a,b = 2 // c\n) {\nreturn a + b // d\n}"]);
assert.throws(SyntaxError, () => Function("/*", "*/) {"));
assert.throws(SyntaxError, () => Function("}); (function () {"));
