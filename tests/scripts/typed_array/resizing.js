const buffer = new ArrayBuffer(4, { maxByteLength: 4096 });
const tracking = new Uint8Array(buffer).fill(7);
const fixed = new Uint8Array(buffer, 1, 3);

// Bytes that come back are zero, whether or not the storage moved.
for (const [shorter, longer] of [[3, 4], [2, 4096], [1, 4]]) {
  buffer.resize(shorter);
  assert.equal([tracking.length, fixed.length, fixed[0]], [shorter, 0, undefined]);
  assert.throws(TypeError, () => fixed.at(0), "out-of-bounds");
  buffer.resize(longer);
  assert.equal([tracking.indexOf(0), tracking.lastIndexOf(7), fixed.length], [shorter, shorter - 1, 3]);
  tracking.fill(7);
}

// An argument may shrink the buffer after its length has been read.
const shrinking = (result) => ({ valueOf: () => (buffer.resize(2), result) });
const afresh = () => (buffer.resize(4), tracking.set([1, 2, 3, 4]), tracking);
assert.equal([...afresh().fill(9, shrinking(1))], [1, 9]);
assert.equal([...afresh().copyWithin(shrinking(0), 1)], [2, 2]);
assert.equal([...afresh().slice(shrinking(1))], [2, 0, 0]);
assert.equal([...afresh().with(0, shrinking(5))], [5, 2, 0, 0]);
assert.equal(afresh().indexOf(4, shrinking(0)), -1);

const heir = buffer.transferToFixedLength(3);
assert.equal([[...new Uint8Array(heir)], buffer.detached, tracking.length], [[1, 2, 0], true, 0]);
assert.throws(RangeError, () => new Float64Array(2 ** 30), "Invalid typed array length");

// A DataView that its buffer has shrunk from under is empty, as a typed array is, until the buffer grows again.
{
  const buffer = new ArrayBuffer(8, { maxByteLength: 8 });
  const view = new DataView(buffer, 2, 4);
  const extents = [5, 8].map((size) => (buffer.resize(size), [view.byteOffset, view.byteLength]));
  assert.equal(extents, [[0, 0], [2, 4]]);
}
