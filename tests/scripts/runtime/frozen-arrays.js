"use strict";
const letters = [..."abcdefghijklmnop"];
const frozen = Object.freeze([...letters]);
assert.equal([...frozen], letters);
assert.equal([frozen[15], frozen[16], frozen.indexOf("k"), Object.isFrozen(frozen)], ["p", undefined, 10, true]);
for (const change of [
  () => (frozen[0] = 1),
  () => frozen[0]++,
  () => (frozen[16] = 1),
  () => (frozen.length = 0),
  () => delete frozen[3],
  () => frozen.push(1),
  () => frozen.pop(),
  () => frozen.sort(),
  () => frozen.reverse(),
  () => frozen.fill(0),
]) {
  assert.throws(TypeError, change);
}
assert.equal(frozen, letters);

const sealed = Object.seal([1, , 3]);
sealed[0] = 5;
assert.throws(TypeError, () => (sealed[1] = 2));
assert.throws(TypeError, () => (sealed.length = 0));
assert.equal([sealed[0], 1 in sealed, sealed.length, Object.isSealed(sealed), Object.isFrozen(sealed)], [5, false, 3, true, false]);

// Freezing leaves a getter as it is, and elements that were deleted out of a row are still found.
const odd = [...letters];
Object.defineProperty(odd, 4, { get: () => "got" });
delete odd[0];
delete odd[7];
Object.freeze(odd);
assert.equal([odd[0], odd[4], odd[7], odd[8], odd[15]], [undefined, "got", undefined, "i", "p"]);
