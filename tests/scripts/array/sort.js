const random = seededRandom(2);
const below = (limit) => Math.floor(random() * limit);

const shapes = {
  shuffled: () => below(1000),
  fewKeys: () => below(3),
  ascending: (at) => at,
  descending: (at) => -at,
  descendingWithTies: (at) => -(at >> 1),
  sawtooth: (at) => at % 97,
  nearlySorted: (at) => (below(30) ? at : below(1000)),
};
for (const [name, keyAt] of Object.entries(shapes)) {
  for (const length of [0, 1, 2, 3, 63, 64, 65, 130, 1000]) {
    const rows = Array.from({ length }, (_, at) => ({ at, key: keyAt(at) }));
    let comparisons = 0;
    const sorted = rows.toSorted((a, b) => (comparisons++, a.key - b.key));
    assert.equal(new Set(sorted).size, length, name);
    const follows = (row, before) => row.key > before.key || (row.key === before.key && row.at > before.at);
    assert(sorted.every((row, at) => at === 0 || follows(row, sorted[at - 1])), `${name} is in order, and stable`);
    const most = name.endsWith("scending") ? length : length * Math.log2(length + 1);
    assert(comparisons <= most, `${name} of ${length} took ${comparisons} comparisons`);
  }
}

// A comparator that contradicts itself, or throws, loses no element.
const numbers = Array.from({ length: 500 }, (_, at) => at);
assert.equal(numbers.toSorted(() => random() - 0.5).sort((a, b) => a - b), numbers);
const shuffled = numbers.toSorted(() => random() - 0.5);
const before = [...shuffled];
let calls = 0;
assert.throws(RangeError, () => shuffled.sort((a, b) => (++calls === 3000 ? new Array(-1) : a - b)));
assert.equal([calls, shuffled], [3000, before]);

// The default order is by code units, whatever the strings share and however wide they are.
const units = ["", "\0", "a", "b", "þ", "ÿ", "Ā", "☃"];
for (const prefix of ["", "customer-", "x".repeat(70)]) {
  const texts = Array.from({ length: 200 }, () => prefix + Array.from({ length: 6 }, () => units[below(8)]).join(""));
  assert.equal(texts.toSorted(), texts.toSorted((a, b) => (a < b ? -1 : a > b ? 1 : 0)));
}
assert.equal([10, undefined, 9, null, -1, 1].sort(), [-1, 1, 10, 9, null, undefined]);

let conversions = 0;
numbers.map((number) => ({ toString: () => (conversions++, `${number % 7}`) })).sort();
assert.equal(conversions, numbers.length);

// One element is sorted already, and isn't touched.
void Array.prototype.sort.call({ length: 1, get 0() { throw new Error("read"); } });
