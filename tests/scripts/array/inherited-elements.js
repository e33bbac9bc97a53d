// A hole shows what a prototype has at that index.
const holey = () => Object.assign(new Array(3), { 0: "a", 2: "c" });
assert.equal(holey().indexOf("b"), -1);
Object.prototype[1] = "b";
const results = [holey().indexOf("b"), holey().join(""), holey().slice(), holey().toReversed(), Array.from({ length: 2 })];
delete Object.prototype[1];
assert.equal(results, [1, "abc", ["a", "b", "c"], ["c", "b", "a"], [undefined, "b"]]);
