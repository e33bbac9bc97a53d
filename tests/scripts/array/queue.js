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
