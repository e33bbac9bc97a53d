const closed = [];
function* naturals(name) {
  try {
    for (let number = 0; ; number++) yield number;
  } finally {
    closed.push(name);
  }
}

const odd = naturals("odd").filter((number) => number % 2);
assert.equal(odd.map((number, at) => number * at).drop(1).take(3).toArray(), [3, 10, 21]);
assert.equal(naturals("outer").flatMap(() => naturals("inner")).find((number) => number > 1), 2);
assert.equal([...Iterator.zip([naturals("zipped"), ["a", "b"]])], [[0, "a"], [1, "b"]]);
assert(Iterator.concat([-1], naturals("last")).includes(1, 2));
assert.equal(closed, ["odd", "inner", "outer", "zipped", "last"]);

assert.equal([...Iterator.from("abcde").chunks(2)], [["a", "b"], ["c", "d"], ["e"]]);
assert.equal([...Iterator.from("abc").windows(2)], [["a", "b"], ["b", "c"]]);
assert.equal([...Iterator.from("a").windows(3, "allow-partial")], [["a"]]);
const padded = Iterator.zipKeyed({ id: [1, 2], name: ["a"] }, { mode: "longest", padding: { name: "?" } });
assert.equal([...padded], [{ id: 1, name: "a" }, { id: 2, name: "?" }]);
assert.throws(TypeError, () => [...Iterator.zip([[1], []], { mode: "strict" })], "different lengths");
assert.throws(TypeError, () => Iterator.zip([], { mode: "long" }), '"longest"');

let chain = [1].values();
for (let depth = 0; depth < 20000; depth++) chain = chain.drop(0);
assert.throws(RangeError, () => chain.next(), "call stack");
