const repeat = (count, make, between = "") => Array.from({ length: count }, (_, i) => make(i)).join(between);
const run = (source) => Function(source)();

// Long, where batches, caches and jump tables reach their ends.
const LONG = 40000;
assert.equal(run(`return ${repeat(LONG, () => "1", " + ")} + ${repeat(LONG, () => "(0 || 1)", " + ")}`), 2 * LONG);
assert.equal(run(`let x = 0; return ${repeat(LONG, (i) => `x === ${i + 1}`, " || ")} || "none"`), "none");
assert.equal(run(`const o = {}; ${repeat(LONG, (i) => `o.k${i % 9} = ${i};`)} return [o.k1, new Map().size, o.hasOwnProperty("k1"), { ...o, z: 1 }.z]`), [39997, 0, true, 1]);
assert.equal(run(`const x = 4999; ${repeat(5000, (i) => `if (x === ${i}) return ${i};`, " else ")}`), 4999);
assert.equal(run(`switch (4321) { ${repeat(5000, (i) => `case ${i}: return ${-i};`)} }`), -4321);
assert.equal(run(`${repeat(5000, (i) => `let a${i} = ${i};`)} return (() => a0 + a4999)()`), 4999);
assert.equal(run(`return [${repeat(1000, (i) => (i % 100 ? i : `...[${i}]`), ",")}]`), Array.from({ length: 1000 }, (_, i) => i));
assert.equal(Object.values(run(`return { ${repeat(200, (i) => `k${i}: ${i}`, ",")} }`)), Array.from({ length: 200 }, (_, i) => i));
assert.equal(run(`return \`${repeat(200, (i) => `\${${i}},`)}\``), repeat(200, (i) => `${i},`));
assert.equal(run(`const [${repeat(40, (i) => `a${i}`, ",")}] = "x".repeat(40); return a39`), "x");

// Deep: a thousand levels work, and far more are refused.
for (const [open, close] of [["(", ")"], ["[", "][0]"], ["({ a: ", " }).a"], ["Number(", ")"], ["+`${", "}`"], ["(() => ", ")()"], ["- ", ""], ["0 ? 0 : ", ""], ["new Number(", ")"]]) {
  assert.equal(+run(`return ${open.repeat(1000)}1${close.repeat(1000)}`), 1);
  assert.throws(Error, () => run(`return ${open.repeat(20000)}1${close.repeat(20000)}`), "nested too deeply");
}
for (const [open, close] of [["{ let a;", "}"], ["if (1) {", "}"], ["for (const a of [1]) {", "}"], ["try {", "} finally {}"]]) {
  assert.equal(run(`${open.repeat(1000)} return 1 ${close.repeat(1000)}`), 1);
  assert.throws(Error, () => run(`${open.repeat(20000)}${close.repeat(20000)}`), "nested too deeply");
}
assert.throws(Error, () => run(`Math${".a".repeat(20000)}`), "nested too deeply");
assert.equal(run(`let a; return ${"(a = ".repeat(200)}1${")".repeat(200)}`), 1);

assert.throws(SyntaxError, () => run(repeat(66000, (i) => `let a${i};`)), "too many variables");
assert.throws(SyntaxError, () => run(repeat(66000, () => "g = 1;")), "too large");
