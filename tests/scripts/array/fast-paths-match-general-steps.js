// A proxy takes every method through its general steps, so it must agree with the bare array.
const random = seededRandom(1);
const below = (limit) => Math.floor(random() * limit);
const values = [0, -0, 1, 2, 0.5 + 0.5, 1.5, NaN, "a", "bb", "é", "☃", "", null, undefined, true, 3n, [4, [5]]];
const value = () => values[below(values.length)];
const index = () => [undefined, -Infinity, Infinity, NaN, "1", 1.9][below(24)] ?? below(30) - 15;
const items = () => Array.from({ length: below(4) }, value);

const calls = {
  at: () => [index()],
  concat: items,
  copyWithin: () => [index(), index(), index()],
  fill: () => [value(), index(), index()],
  filter: () => [(item) => item],
  findLastIndex: () => [(item) => item === undefined],
  flat: () => [below(3)],
  flatMap: () => [(item) => [item, item]],
  includes: () => [value(), index()],
  indexOf: () => [value(), index()],
  join: () => [["", ",", "--", "☃"][below(4)]],
  lastIndexOf: () => [value(), index()],
  map: () => [(item, at) => [item, at]],
  pop: () => [],
  push: items,
  reduceRight: () => [(text, item) => `${text} ${item}`, ""],
  reverse: () => [],
  shift: () => [],
  slice: () => [index(), index()],
  sort: () => [],
  splice: () => [index(), index(), ...items()].slice(0, below(6)),
  toReversed: () => [],
  toSorted: () => [],
  toSpliced: () => [index(), index(), ...items()],
  unshift: items,
};
const names = Object.keys(calls);

for (let round = 0; round < 40; round++) {
  const fast = [];
  const target = [];
  const general = new Proxy(target, {});
  fast.length = target.length = below(round % 8 ? 12 : 50);
  for (let at = 0; at < fast.length; at++) {
    if (round % 2 || below(5)) fast[at] = target[at] = round % 5 ? value() : `text ${below(9)}`;
  }
  for (let step = 0; step < 25; step++) {
    const name = names[below(names.length)];
    const args = calls[name]();
    const expected = general[name](...args);
    assert.equal(fast[name](...args), expected === general ? target : expected, name);
    assert.equal(fast, target, `after ${name}`);
  }
}
