const log = [];
const taken = () => log.splice(0).join(" ");

function* inner() { try { log.push(yield 1); yield 2; } catch (error) { yield `caught ${error}`; } finally { log.push("closed"); } return "result"; }
function* outer() { log.push(yield* inner()); yield; }
const drive = (generator, ...methods) => methods.map((method) => generator[method](method).value);
assert.equal([drive(outer(), "next", "next", "next", "next"), taken()], [[1, 2, undefined, undefined], "next closed result"]);
assert.equal([drive(outer(), "next", "throw", "return", "next"), taken()], [[1, "caught throw", "return", undefined], "closed"]);
assert.equal(drive((function* () { try { yield 1; } finally { yield 2; } })(), "next", "return", "next"), [1, 2, "return"]);
assert.equal(drive((function* (a) { return [a, yield, `${yield}`, a + (yield)]; })(1), "next", "next", "next", "next")[3], [1, "next", "next", "1next"]);
assert.throws(TypeError, () => drive((function* () { yield* [1]; })(), "next", "throw"), "'throw' method");
assert.throws(TypeError, () => (function* ({ a }) {})());

// An await of a promise takes one turn, and returning one takes three.
const turns = (async () => { for (let i = 0; i < 4; i++) { log.push(i); await null; } })();
(async () => { await Promise.resolve(); log.push("awaited"); })();
(async () => Promise.resolve())().then(() => log.push("returned"));
await turns;
assert.equal(taken(), "0 1 awaited 2 3 returned");
await assert.rejects(TypeError, (async ({ a }) => {})());

async function* stream() { try { yield Promise.resolve(1); yield* [2, Promise.resolve(3)]; return Promise.resolve(4); } finally { await null; log.push("closed"); } }
async function* relay() { log.push(yield* stream()); }
for await (const item of relay()) log.push(item);
for await (const item of relay()) break;
assert.equal(taken(), "1 2 3 closed 4 closed");
const queued = stream();
assert.equal((await Promise.all([queued.next(), queued.return(Promise.resolve(9)), queued.next()])).map(({ value }) => value), [1, 9, undefined]);
const failing = { [Symbol.asyncIterator]: () => ({ next: async () => ({}), return: async () => { throw new RangeError(); } }) };
await assert.rejects(RangeError, (async () => { for await (const item of failing) return; })());
await assert.rejects(URIError, (async () => { for await (const item of failing) throw new URIError(); })());
