// Stores near and far take an array from dense to sparse, and back as it fills.
const random = seededRandom(5);
const below = (bound) => Math.floor(random() * bound);

for (const reach of [20, 3000, 4e9]) {
  const array = [];
  const model = new Map();
  let length = 0;
  for (let step = 0; step < 600; step++) {
    const index = random() < 0.9 ? below(40) : below(reach);
    const choice = random();
    if (choice < 0.7) {
      array[index] = step;
      model.set(index, step);
      length = Math.max(length, index + 1);
    } else if (choice < 0.95) {
      delete array[index];
      model.delete(index);
    } else {
      array.length = length = index;
      for (const key of model.keys()) if (key >= length) model.delete(key);
    }
    assert.equal([array.length, array[index], index in array], [length, model.get(index), model.has(index)]);
  }
  assert.equal(Object.keys(array).map(Number), [...model.keys()].sort((a, b) => a - b));
}

const backwards = [];
for (let index = 4999; index >= 0; index--) backwards[index] = index * 2;
assert(backwards.every((value, index) => value === index * 2));
assert.equal([backwards.length, backwards.pop(), backwards.shift(), backwards[0]], [5000, 9998, 0, 2]);
