// An argument or a callback may shorten, grow or freeze the array in the middle of a method.
const shrinking = (array, length, result) => ({
  valueOf() {
    array.length = length;
    return result;
  },
});
const holey = (length, ...first) => Object.assign(new Array(length), first);
const run = (method) => method([1, 2, 3, 4]);

assert.equal(run((a) => a.slice(shrinking(a, 2, 1))), holey(3, 2));
assert.equal(run((a) => a.fill(9, shrinking(a, 0, 0))), [9, 9, 9, 9]);
assert.equal(run((a) => a.indexOf(4, shrinking(a, 1, 0))), -1);
assert.equal(run((a) => a.lastIndexOf(1, shrinking(a, 1, 3))), 0);
assert.equal(run((a) => a.includes(undefined, shrinking(a, 1, 0))), true);
assert.equal(run((a) => a.with(shrinking(a, 1, 1), 7)), [1, 7, undefined, undefined]);
assert.equal(run((a) => a.splice(shrinking(a, 1, 0), 2)), holey(2, 1));
assert.equal(run((a) => a.copyWithin(shrinking(a, 2, 0), 1)), holey(2, 2));
assert.equal(run((a) => a.map(() => a.pop())), holey(4, 4, 3));
assert.equal(run((a) => a.filter((item) => a.push(item))), [1, 2, 3, 4]);
assert.equal(run((a) => a.sort((x, y) => ((a.length = 0), y - x))), [4, 3, 2, 1]);
assert.throws(TypeError, () => run((a) => a.sort((x, y) => (Object.freeze(a), y - x))));
