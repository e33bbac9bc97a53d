assert.equal(JSON.stringify({ a: undefined, b() {}, c: Symbol(), d: [undefined, NaN, -0], e: 2n ** 64n }), '{"d":[null,null,0],"e":18446744073709551616}');
assert.equal(JSON.stringify({ a: [], b: { c: undefined }, d: [1, { e: "," }] }, null, 2), '{\n  "a": [],\n  "b": {},\n  "d": [\n    1,\n    {\n      "e": ","\n    }\n  ]\n}');
assert.equal(JSON.stringify([[[1]]], null, "東京é".repeat(4)).split("\n")[3], "東京é東京é東京é東".repeat(3) + "1");
assert.equal(JSON.stringify({ a: 1, 2: { a: 3, b: 4 } }, ["a", 2, "a"]), '{"a":1,"2":{"a":3}}');
assert.equal(JSON.stringify({ id: JSON.rawJSON("1e1000") }), '{"id":1e1000}');

// A toJSON() may change the object that is being written.
const changing = { a: { toJSON: () => (delete changing.b, (changing.c = "new"), (changing.d = 4), 1) }, b: 2, c: 3 };
assert.equal(JSON.stringify(changing), '{"a":1,"c":"new"}');
const shrinking = [{ toJSON: () => (shrinking.length = 1) }, 2];
assert.equal(JSON.stringify(shrinking), "[1,null]");

// Shapes that were written without a toJSON() notice when they inherit one.
const value = { list: [1] };
assert.equal(JSON.stringify(value), '{"list":[1]}');
Array.prototype.toJSON = () => "array";
assert.equal(JSON.stringify(value), '{"list":"array"}');
Object.prototype.toJSON = () => "object";
assert.equal(JSON.stringify(value), '"object"');
