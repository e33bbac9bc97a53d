async function* counting(log) {
  try {
    yield 1;
    yield 2;
  } finally {
    log.push("closed");
  }
}
assert.equal(await Array.fromAsync(counting([]), async (item, at) => item * 10 + at), [10, 21]);
assert.equal(await Array.fromAsync(new Set([Promise.resolve("a"), "b"])), ["a", "b"]);
assert.equal(await Array.fromAsync({ length: 2, 0: Promise.resolve("a") }), ["a", undefined]);

const log = [];
await assert.rejects(RangeError, Array.fromAsync(counting(log), () => Promise.reject(new RangeError("no"))), "no");
assert.equal(log, ["closed"]);
await assert.rejects(TypeError, Array.fromAsync(null));
