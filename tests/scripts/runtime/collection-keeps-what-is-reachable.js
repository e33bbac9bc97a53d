// Each structure is reachable only in its own way while garbage forces several collections.
const churn = () => {
  for (let round = 0; round < 40; round++) new Array(30000).fill(round);
};

// More branches wait than the mark stack holds.
let comb = null;
for (let index = 0; index < 60000; index++) comb = { tooth: [index], next: comb };

const queue = Array.from({ length: 200 }, (_, index) => ({ index }));
for (let count = 0; count < 150; count++) queue.shift();

const notes = new WeakMap();
const head = {};
for (let link = head, count = 0; count < 20; count++) notes.set(link, (link = { count }));

function* remember() {
  const kept = { text: "kept".repeat(30) };
  yield;
  yield kept.text.length;
}
const suspended = remember();
suspended.next();

const tail = ((...rest) => (churn(), rest))({ a: 1 }, { b: 2 }, { c: 3 });
churn();

let teeth = 0;
for (; comb; comb = comb.next) teeth += comb.tooth[0];
let last = head;
while (notes.has(last)) last = notes.get(last);
assert.equal(teeth, (60000 * 59999) / 2);
assert.equal([queue[0].index, queue.length, last.count, suspended.next().value], [150, 50, 19, 120]);
assert.equal(tail, [{ a: 1 }, { b: 2 }, { c: 3 }]);
