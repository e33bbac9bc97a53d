// Equal keys are one key however they are held, in a small table and in an indexed one.
const long = "a text that is long enough to be joined lazily, ";
const sameKeys = [
  [1, 0.5 + 0.5],
  [0, -0],
  [NaN, Infinity - Infinity],
  [2 ** 31, 2 ** 30 * 2],
  [10n ** 30n, BigInt("1" + "0".repeat(30))],
  [[long, long].join(""), long + long],
  ["abc", "☃abc".slice(1)],
];
for (const padding of [0, 50]) {
  for (const [first, second] of sameKeys) {
    const set = new Set(Array.from({ length: padding }, () => ({})));
    assert.equal(set.add(second).add(first).size, padding + 1);
    assert.equal([...set].at(-1), first);
    assert(set.delete(first) && !set.has(second));
  }
}
assert.equal(new Set([1, "1", 1n, true, null, undefined, {}, {}]).size, 8);

const counts = new Map();
assert.equal([counts.getOrInsert("a", 1), counts.getOrInsert("a", 2)], [1, 1]);
assert.equal(counts.getOrInsertComputed(-0, (key) => (counts.clear(), key)), 0);
assert.equal([...counts], [[0, 0]]);
assert.equal([...Map.groupBy([1, 2, 3], (item) => item % 2)], [[1, [1, 3]], [0, [2]]]);
