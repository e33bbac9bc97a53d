// Strings that share storage must never see one another's appends.
const random = seededRandom(1);
const pick = (list) => list[Math.floor(random() * list.length)];
const pieces = ["", "a", "bc", "é", "東京", "x".repeat(40), "y".repeat(300), "😀".repeat(30)];
const unitsOf = (text) => Array.from({ length: text.length }, (_, index) => text.charCodeAt(index));

const pool = [{ text: "", parts: [] }];
for (let step = 0; step < 1500; step++) {
  const base = random() < 0.8 ? pool.at(-1) : pick(pool);
  const piece = pick(pieces.slice(0, step % 500 < 250 ? 4 : pieces.length));
  const choice = random();
  let next;
  if (base.text.length > 3000) next = { text: piece, parts: [piece] };
  else if (choice < 0.75) next = { text: base.text + piece, parts: [...base.parts, piece] };
  else if (choice < 0.8) next = { text: piece + base.text, parts: [piece, ...base.parts] };
  else if (choice < 0.97) next = { text: `${base.text}${step}${piece}`, parts: [...base.parts, step, piece] };
  else next = { text: base.text + base.text, parts: [...base.parts, ...base.parts] };
  if (random() < 0.3) next.text.charCodeAt(0);
  pool.push(next);
}
for (const { text, parts } of pool) assert(text === parts.join(""));

assert.equal(unitsOf(`${-1}東${20}${0.5}${null}`), unitsOf("-1東200.5null"));
assert.equal("a".concat(1, [2, 3], undefined), "a12,3undefined");
assert.throws(TypeError, () => `${Symbol()}`, "Symbol");
