// The model is the standard's: a list that only grows, with a gap for each removed entry.
for (let seed = 0; seed < 6; seed++) {
  const random = seededRandom(seed);
  const below = (limit) => Math.floor(random() * limit);
  const keyCount = seed % 2 ? 10 : 150;
  const map = new Map();
  const model = [];
  const places = [];
  const walks = [];
  for (let step = 0; step < 2500; step++) {
    const id = below(keyCount);
    const key = id % 2 ? id : `key ${id}`;
    const action = below(100);
    const emptying = step % 1000 > 500;
    if (action < (emptying ? 5 : 60)) {
      model[(places[id] ??= model.length)] = [key, step];
      map.set(key, step);
    } else if (action < 90) {
      assert(map.delete(key) === (places[id] !== undefined));
      if (places[id] !== undefined) model[places[id]] = undefined;
      places[id] = undefined;
    } else if (action < 99 || below(5)) {
      const slot = below(8);
      const walk = (walks[slot] ??= { iterator: map.entries(), at: 0 });
      while (walk.at < model.length && !model[walk.at]) walk.at++;
      const expected = model[walk.at++];
      assert.equal(walk.iterator.next().value, expected);
      if (!expected) walks[slot] = undefined;
    } else {
      map.clear();
      model.fill(undefined);
      places.length = 0;
    }
  }
  assert.equal([...new Map(map)], model.filter(Boolean));
  assert.equal(map.size, model.filter(Boolean).length);
}
