const random = seededRandom(4);
const types = [Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array];
types.push(Float16Array, Float32Array, Float64Array, BigInt64Array, BigUint64Array);

const rank = (item) => (item !== item ? 2 : Object.is(item, 0) ? 1 : 0);
const numerically = (a, b) => (a < b ? -1 : a > b ? 1 : rank(a) - rank(b));

for (const Type of types) {
  for (const length of [5, 150]) {
    const bytes = Uint8Array.from({ length: length * Type.BYTES_PER_ELEMENT }, () => random() * 256);
    const typed = new Type(bytes.buffer);
    if (Type.name.startsWith("Float")) typed.set([0, -0, NaN, -Infinity]);
    const plain = [...typed];
    assert.equal([...typed.toSorted()], plain.toSorted(numerically), Type.name);
    assert.equal([...typed.toSorted(numerically)], plain.toSorted(numerically), Type.name);
    assert.equal([...typed.toReversed()], plain.toReversed());
    for (const wanted of [...plain.slice(0, 5), 0.1, -1, 256, 2n ** 64n, "1", undefined]) {
      assert.equal(typed.indexOf(wanted), plain.findIndex((item) => item === wanted));
      assert.equal(typed.lastIndexOf(wanted), plain.findLastIndex((item) => item === wanted));
      assert.equal(typed.includes(wanted), new Set(plain).has(wanted));
    }
    assert.equal([...typed.copyWithin(1, 0, 3).fill(plain[4], 3, -1)], plain.copyWithin(1, 0, 3).fill(plain[4], 3, -1));
  }
}

// A source that shares the target's bytes is read before any is written.
const wide = Uint16Array.of(0x0201, 0x0403, 0, 0);
wide.set(new Uint8Array(wide.buffer, 0, 4));
assert.equal([...wide], [1, 2, 3, 4]);
assert.equal([...new Uint8ClampedArray(Int8Array.of(-1, 5))], [0, 5]);
