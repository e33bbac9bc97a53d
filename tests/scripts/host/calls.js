// Calls that are in flight together, with logs on every side of them, and one that is never awaited.
console.log("begin", { nested: [1, new Map([["é", 2n]])] });
const settled = await Promise.allSettled(
  [1, "fail", { deep: ["☕".repeat(40)] }].map(async (value, index) => {
    console.info("calling %d", index);
    try {
      return await echo(value, new Set([index]));
    } finally {
      console.warn("answered", index);
    }
  }),
);
assert.equal(settled[0].value, [1, [0]]);
assert.equal(settled[1].reason.code, "E_ECHO");
assert.equal(settled[2].value[0].deep[0].length, 40);

// So that a stop inside a collection can meet a weak table, whose keys the collector borrows a word from.
const notes = new WeakMap(settled.map((outcome) => [outcome, { outcome }]));

async function* pages() {
  for (let page = 0; page < 3; page++) yield* await echo(page, "x".repeat(9000 * page));
}
const sizes = [];
for await (const item of pages()) sizes.push(item.length ?? item);
assert.equal(sizes, [0, 0, 1, 9000, 2, 18000]);

await new Promise((wake) => setTimeout(wake, 1));
console.table([{ a: 1 }, { b: 2 }]);
echo("unawaited").then((answer) => console.log(answer));
setTimeout(() => console.error("last"), 60000);
assert(notes.has(settled[2]));
return { sizes, error: settled[1].reason.message };
