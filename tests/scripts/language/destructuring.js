let steps = [];
function counting(limit, result = {}) {
  let count = 0;
  const iterator = { next: () => (steps.push("next"), { value: ++count, done: count > limit }), return: () => (steps.push("return"), result) };
  return { [Symbol.iterator]: () => iterator };
}
function stepsOf(action) {
  steps = [];
  try { steps.push(JSON.stringify(action())); } catch (error) { steps.push(error.name); }
  return steps.join(" ");
}

assert.equal(stepsOf(() => { const [a, b] = counting(5); return [a, b]; }), "next next return [1,2]");
assert.equal(stepsOf(() => { let [a, b, c] = counting(1); return () => a++, [a, b, c]; }), "next next [1,null,null]");
assert.equal(stepsOf(() => { const [] = counting(5); return 0; }), "return 0");
assert.equal(stepsOf(() => { const [, a, ...rest] = counting(3); return [a, rest]; }), "next next next next [2,[3]]");
assert.equal(stepsOf(() => { const [a] = counting(5, 1); }), "next return TypeError");
assert.equal(stepsOf(() => { const [[a]] = counting(5); }), "next return TypeError");
assert.equal(stepsOf(() => { [(steps.push("target"), {}).a] = counting(5); return 0; }), "target next return 0");
assert.equal(stepsOf(() => { function* paused() { [{}[yield]] = counting(5); } const g = paused(); g.next(); return g.return(1); }), 'return {"value":1,"done":true}');

{
  let a = 1, b = 2, rest, holder = {};
  [a, b] = [b, a];
  ({ a: holder.x, b: holder["y"] = 5, ["c"]: { length: holder.z }, ...rest } = { a, c: "abc", d: 4, [Symbol.iterator]: 1 });
  assert.equal([a, b, holder, rest, rest[Symbol.iterator]], [2, 1, { x: 2, y: 5, z: 3 }, { d: 4 }, 1]);
  let source = { source: 1, other: 2 };
  ({ source, other: b, a = 7 } = source);
  assert.equal([source, b, a], [1, 2, 7]);
  var { 0: first, length, missing: [inner = first] = [] } = "xy", [...[last]] = [9];
  assert.equal([first, length, inner, last], ["x", 2, "x", 9]);
}

assert.equal([...new Map([[1, 2]])].map(([key, value]) => key + value), [3]);
for (const { a, b = a } of [{ a: 1 }]) assert.equal(b, 1);
try { throw { code: 1 }; } catch ({ code, other = 2 }) { assert.equal(code + other, 3); }
assert.throws(TypeError, () => { const {} = null; });
assert.throws(TypeError, () => { const [a] = {}; }, "not iterable");
