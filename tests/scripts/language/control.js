const log = [];
const taken = () => log.splice(0).join(" ");
const watched = (name, items) => ({ [Symbol.iterator]() { const inner = items.values(); return { next: () => inner.next(), return: () => (log.push(name), {}) }; } });

outer: for (const a of watched("outer", [1, 2, 3])) {
  for (const b of watched("inner", [1])) {
    try {
      try { if (a === 1) continue outer; if (a === 2) break; break outer; } finally { log.push(a); }
    } finally { log.push("f"); }
  }
  log.push("after");
}
assert.equal(taken(), "1 f inner 2 f inner after 3 f inner outer");

assert.equal((() => { let x = 1; try { return x; } finally { x = 2; } })(), 1);
assert.equal((() => { try { throw 1; } finally { return 2; } })(), 2);
assert.equal((() => { do try { return 1; } finally { continue; } while (false); return 2; })(), 2);
assert.equal((() => { try { return 1; } finally { inner: try { return 2; } finally { break inner; } } })(), 1);
assert.equal((() => { let x = 1; try { x = [x = 2, null.a]; } catch { return x; } })(), 2);
assert.throws(RangeError, () => { for (const a of { [Symbol.iterator]: () => ({ next: () => ({}), return() { throw 1; } }) }) throw new RangeError(); });

function dense(n) { switch (n) { case -1: return "minus"; case 0: case 1: return "low"; default: log.push("default"); case 3: return "three"; case 1: case 200: return "far"; } }
assert.equal([-1, -0, 1.0, 3, 200, 2, 1.5, "1", 2 ** 31].map(dense), ["minus", "low", "low", "three", "far", "three", "three", "three", "three"]);
assert.equal(taken(), "default default default default");
function mixed(value) { switch (value) { case log.push("a") && "a": return 1; case null: return 2; case undefined: return 3; case (value = 7): case 1e9: return 4; } }
assert.equal(["a", null, undefined, 7, 1e9, NaN].map(mixed), [1, 2, 3, 4, 4, undefined]);
taken();

const object = Object.assign(Object.create({ inherited: 1, b: 1 }), { b: 1, 1: 1, gone: 1 });
const place = {};
for (place.key in object) { log.push(place.key); delete object.gone; }
for (const key in null) log.push(key);
assert.equal(taken(), "1 b inherited");

// Resources are disposed of in reverse, however their block is left.
const resource = (name, error) => ({ [Symbol.dispose]() { log.push(name); if (error) throw error; } });
for (using each of [resource("a"), null]) { using b = resource("b"), c = resource("c"); if (each) continue; break; }
assert.equal(taken(), "c b a c b");
const both = assert.throws(SuppressedError, () => { using first = resource("first", "late"); throw "early"; });
assert.equal([both.error, both.suppressed, taken()], ["late", "early", "first"]);
assert.throws(TypeError, () => { using plain = {}; });
assert.equal(await (async () => {
  await using slow = { async [Symbol.asyncDispose]() { await null; log.push("slow"); } }, none = null, plain = resource("plain");
  using quick = resource("quick");
  return 1;
})(), 1);
assert.equal(taken(), "quick plain slow");
