const params = new URLSearchParams("?a=1&&b=x+y%21&a=2&c&bad=%zz%FF");
assert.equal([...params], [["a", "1"], ["b", "x y!"], ["a", "2"], ["c", ""], ["bad", "%zz\uFFFD"]]);
assert.equal([params.get("a"), params.getAll("a"), params.get("z"), params.has("a", "3")], ["1", ["1", "2"], null, false]);
params.set("a", 9);
params.delete("c", "other");
params.delete("bad");
assert.equal([String(params), params.size], ["a=9&b=x+y%21&c=", 3]);
assert.equal(String(new URLSearchParams({ n: 1, list: [1, 2] })), "n=1&list=1%2C2");
assert.throws(TypeError, () => new URLSearchParams([["lonely"]]), "[name, value]");

const random = seededRandom(3);
const text = () => String.fromCodePoint(...Array.from({ length: random() * 6 }, () => Math.floor(random() ** 6 * 0xd000)));
const pairs = Array.from({ length: 200 }, () => [text(), text()]);
assert.equal([...new URLSearchParams(String(new URLSearchParams(pairs)))], pairs);
