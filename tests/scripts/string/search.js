const random = seededRandom(2);
const below = (limit) => Math.floor(random() * limit);
const draw = (alphabet, length) => Array.from({ length }, () => alphabet[below(alphabet.length)]).join("");

function placesOf(text, wanted) {
  const places = [];
  for (let at = 0; at + wanted.length <= text.length; at++) if (text.slice(at, at + wanted.length) === wanted) places.push(at);
  return places;
}

function splitSlowly(text, separator) {
  const parts = [];
  let start = 0;
  for (const at of placesOf(text, separator)) {
    if (at < start) continue;
    parts.push(text.slice(start, at));
    start = at + separator.length;
  }
  return [...parts, text.slice(start)];
}

// "š" is U+0161, whose low byte is that of "a".
const alphabets = ["ab", "aé", "aš", "aaab"];
for (let round = 0; round < 400; round++) {
  const text = draw(alphabets[below(4)], below(90));
  const wanted = draw(alphabets[below(4)], 1 + below(below(6)));
  const from = below(text.length + 2);
  const places = placesOf(text, wanted);
  assert.equal(text.indexOf(wanted, from), places.find((at) => at >= from) ?? -1);
  assert.equal(text.lastIndexOf(wanted, from), places.findLast((at) => at <= from) ?? -1);
  assert.equal(text.startsWith(wanted, from), places.includes(from));
  assert.equal(text.endsWith(wanted), places.includes(text.length - wanted.length));
  const parts = splitSlowly(text, wanted);
  assert.equal(text.split(wanted), parts);
  assert.equal(text.split(wanted, from), parts.slice(0, from));
  assert.equal(text.replaceAll(wanted, "<$&>"), parts.join(`<${wanted}>`));
}

// Text so repetitive that nearly every place is a near miss.
for (const letter of ["a", "東"]) {
  const wanted = letter.repeat(2000) + "b" + letter.repeat(2000);
  const filler = letter.repeat(50_000);
  const text = filler + wanted + filler + wanted + filler;
  assert.equal(text.indexOf(wanted), 50_000);
  assert.equal(text.lastIndexOf(wanted), 104_001);
  assert.equal([filler.indexOf(wanted), filler.lastIndexOf(wanted)], [-1, -1]);
}
assert.equal("abc".replaceAll("", "-"), "-a-b-c-");
