// A comparator that compares keys may go uncalled. Its order must be that of one that can't be seen through.
const random = seededRandom(7);
const pick = (list) => list[Math.floor(random() * list.length)];
const numbers = [
  () => Math.floor(random() * 5),
  () => random() - 0.5,
  () => 1.7e12 + Math.floor(random() * 50),
  () => pick([0, -0, Infinity, -Infinity, 5e-324, -5e-324, Number.MAX_VALUE, -Number.MAX_VALUE]),
];
const word = () => pick(["a", "A", "é", "e\u0301", "z", "ä", "_", ""]) + pick(["b", "B", "10", "9", ""]);
const comparators = [
  [(number) => number, (a, b) => a - b],
  [(number) => number, function (a, b) { return b - a; }],
  [(number, id) => ({ id, x: number }), (a, b) => b.x - a.x],
  [(number, id) => (id % 2 ? { id, x: number } : Object.create({ x: number }, { id: { value: id } })), (a, b) => a.x - b.x],
  [(number, id) => ({ id, x: { y: number } }), (a, b) => a.x.y - b.x.y || b.id - a.id],
  [(number, id) => ({ id, x: number }), ({ x }, { x: y }) => x - y],
  [(number, id) => ({ id, x: number }), (a, b) => a.x - b.x || (a.id % 3) - (b.id % 3) || b.id - a.id],
  [(number, id) => [`k${id}`, number], (a, b) => b[1] - a[1] || (a[0] < b[0] ? -1 : 1)],
  [(number, id) => [id, number], ([, a], [, b]) => b - a],
  [(number, id) => [id, number], ([i, a], [j, b]) => a - b || j - i],
  [(number, id) => ({ id, at: new Date(Math.min(Math.abs(number), 2e12)) }), (a, b) => b.at - a.at],
  [(number, id) => String(id * id), (a, b) => a.length - b.length],
  [(number, id) => new Array(id % 5).fill(id), (a, b) => b.length - a.length],
  [(number, id) => ({ id, x: number }), (a, b) => (a.x < b.x ? 1 : a.x > b.x ? -1 : 0)],
  [(number, id) => ({ id, x: number }), (a, b) => { if (a.x !== b.x) return b.x - a.x; return b.id - a.id; }],
  [(number, id) => ({ id, x: word() }), (a, b) => (a.x < b.x ? -1 : 1)],
  [(number, id) => ({ id, x: word() }), (a, b) => (a.x > b.x ? -1 : a.x < b.x ? 1 : b.id - a.id)],
  [word, (a, b) => a.localeCompare(b)],
  [(number, id) => ({ id, x: word() }), (a, b) => b.x.localeCompare(a.x)],
  [(number, id) => [word(), id], ([a, i], [b, j]) => a.localeCompare(b) || j - i],
  // These only look like it.
  [(number, id) => ({ id, x: String(id * 7) }), (a, b) => a.x - b.x],
  [(number, id) => ({ id, x: id % 2 ? id : String(id) }), (a, b) => (a.x < b.x ? -1 : a.x > b.x ? 1 : 0)],
  [(number, id) => ({ id, x: word() }), (a, b) => a.x.localeCompare(b.x, "sv")],
  [(number, id) => ({ id, x: word() }), (a, b) => (a.x === b.x ? 0 : a.x.localeCompare(b.x))],
  [(number, id) => ({ id, x: new Date(id % 3) }), (a, b) => (a.x !== b.x ? a.x - b.x : b.id - a.id)],
  [(number, id) => ({ id, x: id % 7, y: 3 }), (a, b) => a.x - b.x + b.id - a.id],
  [(number, id) => ({ id, x: id % 7 }), (a, b) => (a.x - b.x) * -1],
  [(number, id) => ({ id, x: id % 7 }), (a, b) => a.x - b.x && b.x - a.x],
  [(number, id) => ({ id, x: id % 7 }), (a, b) => a.x - a.x],
  [(number, id) => ({ id, x: id % 7 }), async (a, b) => a.x - b.x],
  [(number, id) => ({ id, x: id % 9 ? id % 7 : pick(["3", null, true]) }), (a, b) => a.x - b.x],
];
for (const [make, compare] of comparators)
  for (const number of numbers)
    for (const length of [9, 41, 200]) {
      const items = Array.from({ length }, (_, id) => make(number(), id));
      const expected = items.toSorted((...pair) => compare(...pair));
      assert(items.toSorted(compare).every((item, at) => Object.is(item, expected[at])), `${compare} on ${length}`);
    }

// Whatever would run script still does.
const ten = (make) => Array.from({ length: 10 }, (_, index) => make(9 - index));
let reads = 0;
ten((x) => ({ x, get y() { return reads++; } })).sort(({ x: a, y }, { x: b }) => a - b);
assert(reads >= 9);
reads = 0;
ten((x) => new Proxy({ x }, { get: (target) => (reads++, target.x) })).sort((a, b) => a.x - b.x);
assert(reads >= 18);
const backwards = ten((x) => Object.assign([x], { *[Symbol.iterator]() { yield -x; } }));
assert.equal(backwards.sort(([a], [b]) => a - b).map((item) => item[0]), [9, 8, 7, 6, 5, 4, 3, 2, 1, 0]);
assert.throws(TypeError, () => [...ten((x) => ({ x })), null].sort((a, b) => a.x - b.x));
assert.throws(RangeError, () => ten(() => ({ x: 1 })).sort((a, b) => a.x - b.x || new Array(-1)));
assert.equal([...Float32Array.from(ten((x) => x / 2)).sort((a, b) => a - b).slice(0, 2)], [0, 0.5]);
Object.defineProperty(Date.prototype, Symbol.toPrimitive, { value() { return -this.getTime(); } });
assert.equal(ten((x) => new Date(x)).sort((a, b) => a - b)[0].getTime(), 9);

// Texts that agree for long, and that hold the units which end a rank.
const pieces = ["a", "b", "\0", "ÿ", "Ā", "東", "abcd", "abcdefgh", "abcdefgh".repeat(9)];
for (let round = 0; round < 20; round++) {
  const some = [pick(pieces), pick(pieces), pick(pieces)];
  const texts = Array.from({ length: 400 }, () => Array.from({ length: random() * 14 }, () => pick(some)).join(""));
  assert.equal(texts.toSorted(), texts.toSorted((a, b) => (a < b ? -1 : a > b ? 1 : 0)));
}
