// Random additions and deletions take objects through shared shapes, unique ones and compaction.
const random = seededRandom(11);
const below = (bound) => Math.floor(random() * bound);
const isIndex = (key) => /^\d+$/.test(key);

for (const [keyCount, indexShare] of [[6, 0], [40, 0], [300, 0], [200, 0.5]]) {
  const object = {};
  const model = new Map();
  for (let step = 0; step < 1500; step++) {
    const key = (random() < indexShare ? "" : "k") + below(keyCount) * 977;
    if (random() < (step % 500 < 300 ? 0.25 : 0.8)) {
      delete object[key];
      model.delete(key);
    } else {
      object[key] = step;
      model.set(key, step);
    }
    assert.equal(object.k0, model.get("k0"));
    if (step % 100 !== 99) continue;
    const entries = [...model];
    const expected = [
      ...entries.filter(([name]) => isIndex(name)).sort(([a], [b]) => a - b),
      ...entries.filter(([name]) => !isIndex(name)),
    ];
    const walked = [];
    for (const name in object) walked.push([name, object[name]]);
    assert.equal(walked, expected);
    assert.equal(Object.entries({ ...object }), expected);
  }
}
