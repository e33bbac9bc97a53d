const random = seededRandom(5);
const below = (limit) => Math.floor(random() * limit);
const pick = (list) => list[below(list.length)];
const alphabets = [[..."abc xyz"], [...'abcdefgh"\\\n\x01\x7f/'], [..."abcdefghé\xff"], [..."abcdefgh東é😀", "\ud800", "\udfff"]];
const keys = ["a", "b", "id", "idx", "name", "é", "東", 'q"', "", "7", "__proto__", "k".repeat(13), "k".repeat(14), "k".repeat(29), "k".repeat(200)];

function makeString() {
  const alphabet = pick(alphabets);
  return Array.from({ length: below(pick([4, 14, 40, 40, 70])) }, () => pick(alphabet)).join("");
}

function make(depth) {
  const choice = below(depth > 0 ? 7 : 4);
  if (choice === 0) return pick([null, true, false]);
  if (choice === 1) return pick([below(100), below(2 ** 53), below(1e6) / 100, random() * 10 ** (below(60) - 30)]) * pick([1, -1]) + 0;
  if (choice < 4) return makeString();
  if (choice === 4) return Array.from({ length: below(5) }, () => make(depth - 1));
  return Object.fromEntries(Array.from({ length: below(6) }, () => [pick(keys), make(depth - 1)]));
}

function quoteSlowly(text) {
  const named = { '"': '\\"', "\\": "\\\\", "\n": "\\n" };
  const escape = (character) => "\\u" + character.charCodeAt(0).toString(16).padStart(4, "0");
  return `"${[...text].map((c) => named[c] ?? (c < " " || !c.isWellFormed() ? escape(c) : c)).join("")}"`;
}

function writeSlowly(value) {
  if (typeof value === "string") return quoteSlowly(value);
  if (Array.isArray(value)) return `[${value.map(writeSlowly)}]`;
  if (typeof value !== "object" || value === null) return String(value);
  return `{${Object.entries(value).map(([key, member]) => `${quoteSlowly(key)}:${writeSlowly(member)}`)}}`;
}

for (let round = 0; round < 120; round++) {
  const value = make(4);
  const text = JSON.stringify(value);
  assert.equal(text, writeSlowly(value));
  assert.equal(JSON.parse(text), value);
  assert.equal(JSON.stringify(JSON.parse(JSON.stringify(value, null, pick([1, 10, "\t"])))), text);
  assert.equal(JSON.stringify(JSON.parse(text, (_, member) => member), (_, member) => member), text);
}

// Long strings are decoded and encoded in pieces, and a character may straddle two.
for (const unusual of ["\n", "é", "東", "😀", "\ud800"]) {
  for (const start of [511, 1023, 1024, 3000]) {
    const text = "a".repeat(start) + unusual.repeat(700) + "z";
    assert(JSON.parse(JSON.stringify(text)) === text);
  }
}
