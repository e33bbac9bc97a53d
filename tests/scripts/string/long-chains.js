// Deep ropes flatten without recursion, whichever way they lean.
let prepended = "";
let wrapped = "";
for (let i = 0; i < 30_000; i++) {
  prepended = (i % 10) + prepended;
  wrapped = "(" + wrapped + ")";
}
assert.equal(prepended, "9876543210".repeat(3000));
assert.equal(wrapped, "(".repeat(30_000) + ")".repeat(30_000));

let read = "";
for (let i = 0; i < 30_000; i++) {
  read += i % 10;
  assert(read[i] === String(i % 10));
}

let doubled = "0123456789".repeat(10);
assert.throws(RangeError, () => {
  for (;;) doubled += doubled;
}, "Invalid string length");
assert.throws(RangeError, () => "ab".repeat(2 ** 28), "Invalid string length");
assert.throws(RangeError, () => "ab".padEnd(2 ** 40), "Invalid string length");
