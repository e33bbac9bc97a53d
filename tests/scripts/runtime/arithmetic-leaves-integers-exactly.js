// The quick paths for small integers must agree with the same numbers held as doubles, and with BigInt.
const random = seededRandom(3);
const edges = [0, 1, -1, 2, 31, 32, 46341, 65536, 2 ** 31 - 1, -(2 ** 31), 2 ** 31, 2 ** 32 + 5];
const pick = () => (random() < 0.7 ? edges[Math.floor(random() * edges.length)] : Math.floor((random() - 0.5) * 2 ** 26));
const boxed = (number) => ({ valueOf: () => number });
const operators = [
  (a, b) => a + b, (a, b) => a - b, (a, b) => a * b, (a, b) => a / b, (a, b) => a % b, (a, b) => a & b,
  (a, b) => a | b, (a, b) => a ^ b, (a, b) => a << b, (a, b) => a >> b, (a, b) => a >>> b, (a, b) => a < b,
  (a) => -a, (a) => ~a, (a) => ++a, (a) => --a, (a) => a * -3, (a) => a % 7, (a) => a >>> 0,
];
for (let round = 0; round < 400; round++) {
  const [a, b] = [pick(), pick()];
  for (const operator of operators) assert.equal(operator(a, b), operator(boxed(a), boxed(b)));
  assert.equal(BigInt(a + b), BigInt(a) + BigInt(b));
  assert.equal(BigInt(a ^ b), BigInt.asIntN(32, BigInt(a) ^ BigInt(b)));
}
assert.equal(operators.slice(2, 5).map((operator) => operator(0, -5)), [-0, -0, 0]);
assert.equal(operators[4](-10, 5), -0);
