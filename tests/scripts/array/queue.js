// Shifting moves the start of the elements, which pushes, splices and collections must all respect.
const queue = [];
let sent = 0;
let received = 0;
for (let round = 0; round < 300; round++) {
  for (let count = (round * 7) % 40; count > 0; count--) queue.push({ id: sent++ });
  for (let count = Math.min(queue.length, (round * 5) % 33); count > 0; count--) {
    assert(queue.shift().id === received++);
  }
  for (const { id } of queue.splice(0, round % 3)) assert(id === received++);
  if (round % 10 === 0) queue.unshift({ id: --received });
  assert.equal(queue.length, sent - received);
}

// Both ends at once, against the general steps on an object that only looks like an array.
{
  const random = seededRandom(21);
  const [real, model] = [[], { length: 0 }];
  const steps = [["unshift", 1], ["unshift", 1], ["unshift", 5], ["shift", 0], ["shift", 0], ["push", 2], ["pop", 0], ["splice", 4]];
  for (let round = 0; round < 600; round++) {
    const [name, count] = steps[Math.floor(random() * steps.length)];
    const items = Array.from({ length: count }, (_, index) => ({ round, index }));
    if (name === "splice") items.unshift(0, Math.floor(random() * 9));
    assert.equal(real[name](...items), Array.prototype[name].apply(model, items));
    assert(real.length === model.length && real.every((item, index) => item === model[index]), `round ${round}`);
  }
}
