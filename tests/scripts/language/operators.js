let order = [];
const seen = (name, value) => (order.push(name), value);
function inOrder(action) {
  order = [];
  try { action(); } catch (error) { order.push(error.name); }
  return order.join(" ");
}

// An operand is read before a later one assigns to it.
{
  let x = 1;
  assert.equal([x + (x = 5), x++ + x++, x += (x = 10), [x, x = 0, x], `${x}${x = 1}`, x < (x = 2), x], [6, 11, 17, [17, 0, 0], "01", true, 2]);
  let target = {}, first = target, index = 0;
  target[index] = (target = {}, index = 1);
  let call = () => "old";
  assert.equal([first, call(call = () => "new")], [{ 0: 1 }, "old"]);
  x = { get a() { return x; } }.a;
  assert.equal(x, 2);
}

// A key is converted once, and not at all if there is no object.
const key = { toString: () => seen("key", "a") };
assert.equal(inOrder(() => { ({ a: 1 })[key] += seen("value", 1); }), "key value");
assert.equal(inOrder(() => { ({ a: 1 })[key]++; }), "key");
for (const action of [() => null[key] += 1, () => undefined[key]++, () => --null[key], () => null[key] ??= 1])
  assert.equal(inOrder(action), "TypeError");
assert.equal(inOrder(() => seen("object", {})[seen("index", key)] = seen("value")), "object index value key");
assert.equal(inOrder(() => seen("callee")(seen("argument"))), "callee argument TypeError");
assert.equal(inOrder(() => eval("seen('call')++")), "call ReferenceError");

{
  let a = null, b = 0, c = 1, text = "5", big = 1n;
  assert.equal([a ??= 1, b ||= 2, c &&= 3, a ||= seen("never"), text++, text, big--, big, -big, ~big], [1, 2, 3, 1, 5, 6, 1n, 0n, 0n, -1n]);
  let most = 2147483647;
  assert.equal([most + 1, -most - 2, most * most, ++most, 0 * -c, -c % c, c ** 2 ** 3, c >>> 0 << 1], [2147483648, -2147483649, 4611686014132420600, 2147483648, -0, -0, 6561, 6]);
}

// A test means the same as a value, as a condition and as a function's result.
const values = [0, -0, 1, 1.0, 1.5, NaN, "", "1", null, undefined, true, 1n, {}, assert];
for (const test of ["v === 1", "1 !== v", "v === 0", "v == null", "undefined != v", "v === null", "v !== undefined", "v === '1'", "1 < v", "v >= 1",
  "typeof v == 'object'", "'function' !== typeof v", "typeof v === 'other'", "v > 0 && v", "!v || v === 1 || 'last'", "v?.length ?? 'none'", "v?.name || 0"]) {
  const slowly = Function("v", `return ${test.replace(/'\w+'|\b\d\b|null|undefined/g, "[$&][0]")}`);
  const forms = Function("v", `const value = ${test}; return [value, (() => ${test})(), (${test}) ? true : false, !(${test}) ? false : true]`);
  for (const v of values) assert.equal(forms(v), [slowly(v), slowly(v), !!slowly(v), !!slowly(v)], test);
}

const chain = { a: { self() { return this; } }, none: null };
assert.equal([chain.none?.a.b(seen("never")), chain.none?.[0], chain.missing?.(), delete chain.none?.a], [undefined, undefined, undefined, true]);
assert(chain?.a.self() === chain.a && (chain.a?.self)() === chain.a && chain.a["self"]?.() === chain.a);
assert.throws(TypeError, () => (chain.none?.a).b);

globalThis.removable = 1;
assert.equal([delete removable, delete chain, delete chain.a, delete 1, typeof removable, "a" in chain, [] instanceof Array], [true, false, true, true, "undefined", false, true]);
assert.throws(TypeError, () => { "use strict"; delete Object.prototype; });
assert.throws(ReferenceError, () => { "use strict"; undeclared = seen("value", 1); }, "undeclared is not defined");
