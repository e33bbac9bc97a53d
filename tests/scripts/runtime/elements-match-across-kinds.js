// The interpreter reads and writes the commonest typed arrays itself. Reflect takes the general way.
const random = seededRandom(11);
const special = [0, -0, -1, 255, 256, 65535, 65536, 2 ** 31, -(2 ** 31) - 1, 2 ** 32 + 5, 2 ** 63, -1e300, 1.5, -2.5, NaN, Infinity, "7", true, null];
const types = [Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array, Float32Array, Float64Array];
for (const Type of types) {
  const [quick, general] = [0, 0].map(() => new Type(new ArrayBuffer(64), 8, 4));
  for (let i = 0; i < 100; i++) {
    const value = i < special.length ? special[i] : (random() - 0.5) * 2 ** (random() * 70);
    const index = Math.floor(random() * 6) - 1;
    quick[index] = value;
    Reflect.set(general, index, value);
    assert.equal(quick[index], Reflect.get(general, index), `${Type.name} ${value}`);
  }
}

// An update converts its key once, whatever the key spells.
const counts = {};
const list = [1, 2];
let conversions = 0;
const key = { toString: () => (conversions++, "k") };
for (const name of ["k", key, "1", 1, 1.0, "01", -1, 2 ** 32 - 2, "4294967294", "a" + "b".repeat(80)]) counts[name] = (counts[name] ??= 0) + 1;
list["1"] += 5;
assert.equal([conversions, list, counts], [2, [1, 7], { k: 2, 1: 3, "01": 1, "-1": 1, 4294967294: 2, ["a" + "b".repeat(80)]: 1 }]);
