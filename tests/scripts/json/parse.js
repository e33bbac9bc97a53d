// A guess at the next key must never be taken for a key that only resembles it.
const rows = JSON.parse('[{"a":1,"b":2},{"a":1,"bb":2},{"a":1,"b" :2},{"a":1,"\\u0062":2},{"a":1,"b":2,"a":3},{"b":1,"a":2},{"a":1,"0":2},{}]');
assert.equal(rows.map((row) => Object.entries(row).join(";")), ["a,1;b,2", "a,1;bb,2", "a,1;b,2", "a,1;b,2", "a,3;b,2", "b,1;a,2", "0,2;a,1", ""]);

const wide = Object.fromEntries(Array.from({ length: 300 }, (_, i) => [`k${i}`, { i }]));
assert.equal(JSON.parse(JSON.stringify([wide, wide])), [wide, wide]);

const own = JSON.parse('{"__proto__":{"x":1}}');
assert.equal([Object.keys(own), own.x], [["__proto__"], undefined]);

const numbers = ["0", "-0", "-0.0", "2147483648", "9007199254740993", "12345678901234567890123", "0.1", "1.0",
  "123456789012345678.9", "0.000000000000000000001", "1e400", "1E-400", "1.5e+3", "9999999999999999999"];
for (const text of numbers) assert.equal([JSON.parse(text), JSON.parse(`[${text}]`)[0]], [Number(text), Number(text)]);

// Short strings are shared, but only with their equals.
const words = Array.from({ length: 2000 }, (_, i) => "abcdefghijklmn".slice(0, i % 14) + (i % 3 ? "" : i % 7));
assert.equal(JSON.parse(JSON.stringify(words)), words);

const seen = [];
JSON.parse('{"b":1.0,"1":"é","b":[2e0,"東"]}', (key, value, context) => (seen.push([key, context.source]), value));
assert.equal(seen, [["1", '"é"'], ["0", "2e0"], ["1", '"東"'], ["b", undefined], ["", undefined]]);
