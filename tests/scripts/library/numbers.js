assert.equal([Math.round(-0.5), Math.round(0.49999999999999994), Math.round(2.5), Math.round(2 ** 52 + 1)], [-0, 0, 3, 2 ** 52 + 1]);
assert.equal([Math.max(), Math.max(-0, 0), Math.min(0, -0), Math.max(1, NaN, "3"), Math.sign(-0), Math.trunc(-0.9)], [-Infinity, 0, -0, NaN, -0, -0]);
assert.equal([Math.hypot(), Math.hypot(3, 4), Math.hypot(NaN, -Infinity), Math.hypot(3e300, 4e300)], [0, 5, Infinity, 5e300]);
assert.equal([Math.clz32(0), Math.clz32(-1), Math.imul(0xffffffff, 5), Math.fround(5.05), Math.f16round(5.05)], [32, 0, -5, 5.050000190734863, 5.05078125]);
assert.equal([Math.pow(1, Infinity), Math.pow(NaN, 0), Math.cbrt(-27), Math.log2(8), Math.atan2(0, -0)], [NaN, 1, -3, 3, Math.PI]);
assert.equal([[], [1e20, 0.1, -1e20], [0.1, 0.2, 0.3], [1e308, 1e308, -1e308], [Infinity, -Infinity]].map(Math.sumPrecise), [-0, 0.1, 0.6, 1e308, NaN]);
assert.throws(TypeError, () => Math.sumPrecise([1, "2"]));

// Integers of this size add exactly as BigInts.
const random = seededRandom(8);
for (let round = 0; round < 200; round++) {
  const terms = Array.from({ length: 6 }, () => Math.ceil((random() - 0.5) * 2 ** (random() * 120)) || 1);
  assert.equal(Math.sumPrecise(terms) + 0, Number(terms.reduce((sum, term) => sum + BigInt(term), 0n)), `${terms}`);
}

assert.equal([(1.005).toFixed(2), (-1e-7).toFixed(2), (1e21).toFixed(2), (0).toExponential(2), (123456).toExponential()], ["1.00", "-0.00", "1e+21", "0.00e+0", "1.23456e+5"]);
assert.equal([(0.000001234).toPrecision(2), (1234).toPrecision(2), (99.99).toPrecision(3), (255.5).toString(16)], ["0.0000012", "1.2e+3", "100", "ff.8"]);
for (const method of ["toFixed", "toExponential", "toPrecision", "toString"]) assert.throws(RangeError, () => (1)[method](101));
assert.equal([BigInt.asIntN(8, 255n), BigInt.asUintN(64, -1n), (-255n).toString(2), BigInt(1e21)], [-1n, 2n ** 64n - 1n, "-11111111", 10n ** 21n]);
assert.throws(RangeError, () => BigInt(1.5));
