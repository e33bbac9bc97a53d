// However a string is stored, equal contents name the same property.
const long = "k".repeat(60);
const object = { [long + "1"]: "rope", name: "static", é: "character", 10: "index", "010": "no index" };
assert.equal(object[("東" + long + "1").slice(1)], "rope");
assert.equal(object[["na", "me"].join("")], "static");
assert.equal(object[JSON.parse('"\\u00e9"')], "character");
assert.equal([object["1" + "0"], object[10.0], object["0" + 10]], ["index", "index", "no index"]);
assert.equal(Object.keys({ b: 0, 4294967295: 0, 4294967294: 0, "-0": 0, [-0]: 0 }), ["0", "4294967294", "b", "4294967295", "-0"]);

// Keys that die leave gaps in the atom table, past which the others must still be found.
const kept = {};
for (let i = 0; i < 30_000; i++) {
  const holder = i % 100 === 0 ? kept : {};
  holder[`key ${i}`] = i;
}
for (let i = 0; i < 30_000; i += 100) assert.equal(kept["key " + i], i);
