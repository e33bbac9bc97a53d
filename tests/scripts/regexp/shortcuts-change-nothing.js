// Random patterns give the same results with the compiler's and the library's shortcuts as without.
const random = seededRandom(17);
const pick = (items) => items[Math.floor(random() * items.length)];
const several = (most, make) => Array.from({ length: 1 + Math.floor(random() * most) }, make);

const ATOMS = ["a", "b", "ab", "@", "é", "😀", ".", "\\w", "\\s", "[ab]", "[^a]"];
const QUANTIFIERS = ["", "", "", "*", "+", "?", "*?", "+?", "{2}", "{1,2}"];

/** A pattern, and a twin in which each atom hides behind a backreference that is always empty. */
function pattern(depth) {
  const terms = several(3, () => {
    if (random() < 0.12) return Array(2).fill(pick(["^", "$", "\\b"]));
    const quantifier = pick(QUANTIFIERS);
    if (depth === 0 || random() < 0.7) {
      const atom = pick(ATOMS);
      return [`(?:${atom})${quantifier}`, `(?:\\1${atom}\\1)${quantifier}`];
    }
    const opening = pick(["(", "(?:", "(?=", "(?!", "(?<="]);
    const choices = several(2, () => pattern(depth - 1));
    return [0, 1].map((twin) => `(?:${opening}${choices.map((choice) => choice[twin]).join("|")}))${quantifier}`);
  });
  return [0, 1].map((twin) => terms.map((term) => term[twin]).join(""));
}

class Derived extends RegExp {}

const results = (regexp, text) => [
  text.replace(regexp, (...parts) => JSON.stringify(parts)),
  text.replace(regexp, "[$&|$2]"),
  text.split(regexp),
  text.match(regexp)?.slice(),
  text.search(regexp),
];

for (let round = 0; round < 300; round++) {
  const [source, twin] = pattern(2);
  const flags = pick(["", "g", "g", "y", "gy"]) + pick(["", "", "i", "m", "u", "su"]);
  const text = several(9, () => pick(["a", "a", "b", "A", "@", " ", "\n", "é", "😀"])).join("");
  assert.equal([source, flags, text, results(new RegExp(`()${source}`, flags), text)], [source, flags, text, results(new Derived(`()\\1${twin}`, flags), text)]);
}
