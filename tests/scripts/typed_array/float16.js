// A half survives a round trip, and the point between two neighbours goes to the even one.
const view = new DataView(new ArrayBuffer(2));
const decode = (bits) => (view.setUint16(0, bits), view.getFloat16(0));
const encode = (number) => (view.setFloat16(0, number), view.getUint16(0));

for (let bits = 0; bits < 0x7bff; bits += bits < 0x410 ? 1 : 31) {
  const middle = (decode(bits) + decode(bits + 1)) / 2;
  assert(encode(decode(bits)) === bits && encode(-decode(bits)) === bits + 0x8000);
  assert(encode(middle) === bits + (bits % 2));
  assert(encode(middle * (1 - 2 ** -50)) === bits && encode(middle * (1 + 2 ** -50)) === bits + 1);
}
assert.equal([1, 0x3c00, 0x7bff, 0xfc00, 0x7c01].map(decode), [2 ** -24, 1, 65504, -Infinity, NaN]);
assert.equal([65519.99, 65520].map(encode), [0x7bff, 0x7c00]);
