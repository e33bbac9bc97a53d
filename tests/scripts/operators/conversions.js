const numbers = { "": 0, " \n12\u00a0": 12, "\u30001e3": 1000, "0x1F": 31, "0b11": 3, "0o17": 15, "-.5": -0.5, "+5.": 5, "-0": -0,
  "-Infinity": -Infinity, infinity: NaN, "-0x1": NaN, "0x": NaN, "1e": NaN, "1_0": NaN, ".": NaN, "+": NaN, "1 2": NaN, "東": NaN };
for (const [text, number] of Object.entries(numbers)) assert.equal(Number(text), number);

// Doubles wrap to 32 bits as integers of any size do.
const random = seededRandom(6);
for (let round = 0; round < 500; round++) {
  const number = (random() - 0.5) * 2 ** (random() * 100);
  const whole = BigInt(Math.trunc(number));
  assert.equal(number | 0, Number(BigInt.asIntN(32, whole)));
  assert.equal(Math.abs(Math.trunc(number)) % 1000003, Math.abs(Number(whole % 1000003n)));
}
assert.equal([NaN | 0, Infinity | 0, -1 >>> 0, (-1) ** Infinity, 1 ** NaN, -4 % 2], [0, 0, 4294967295, NaN, NaN, -0]);

assert.equal([1n < "2", "2" < 1n, 1n < "x", 1n >= "x", 2n > 1.5, 1n <= NaN, null >= 0, undefined >= 0], [true, false, false, false, true, false, true, false]);
assert.equal(["a" < "東", "東" < "東a", "\uffff" < "😀", "10" < "9", "10" < 9], [true, true, false, true, false]);
assert.equal([1n == "1", 1n == true, "" == 0, [] == "", null == 0, [] == null], [true, true, true, true, false, false]);
assert.throws(TypeError, () => 1n + 1, "Cannot mix BigInt");
assert.throws(TypeError, () => Object.create(null) + 1, "Cannot convert object to primitive value");
