const random = seededRandom(3);
const someSet = () => new Set(Array.from({ length: random() * 25 }, () => Math.floor(random() * 20)));
const ordered = (items) => [...items].sort((a, b) => a - b);

for (let round = 0; round < 60; round++) {
  const left = someSet();
  const right = round % 5 ? someSet() : new Set([...left].slice(round % 2));
  const shared = [...left].filter((item) => right.has(item));
  const onlyLeft = [...left].filter((item) => !right.has(item));
  const onlyRight = [...right].filter((item) => !left.has(item));
  const likeRight = { size: right.size, has: (item) => right.has(item), keys: () => [...right].values() };
  for (const other of [right, likeRight]) {
    assert.equal([...left.union(other)], [...left, ...onlyRight]);
    assert.equal(ordered(left.intersection(other)), ordered(shared));
    assert.equal([...left.difference(other)], onlyLeft);
    assert.equal([...left.symmetricDifference(other)], [...onlyLeft, ...onlyRight]);
    assert.equal(left.isSubsetOf(other), onlyLeft.length === 0);
    assert.equal(left.isSupersetOf(other), onlyRight.length === 0);
    assert.equal(left.isDisjointFrom(other), shared.length === 0);
  }
}
assert.throws(TypeError, () => new Set().union([1]), "new Set(array)");
