// Sets are scanned sixteen units at a time. Whatever the set, width and alignment, they match what a loop finds.
const random = seededRandom(5);
const below = (limit) => Math.floor(random() * limit);
const pick = (items) => items[below(items.length)];
const narrow = [..."\0\t\n\r ,/09:@AZ[_`az{\x7f\x80\xa0éÿ"];
const wide = [...narrow, "Ā", "\u2028", "東", "😀", "\ud800"];
const escaped = (character) => `\\u{${character.codePointAt(0).toString(16)}}`;

for (let round = 0; round < 400; round++) {
  const alphabet = pick([narrow, wide]);
  const ranges = Array.from({ length: 1 + below(6) }, () => below(wide.length - 2)).map((at) => [wide[at], wide[at + below(2)]]);
  const negated = random() < 0.4;
  const within = (code) => ranges.some(([first, last]) => code >= first.codePointAt(0) && code <= last.codePointAt(0));
  const set = `[${negated ? "^" : ""}${ranges.map((range) => range.map(escaped).join("-")).join("")}]`;
  const text = Array.from({ length: 1 + below(8) }, () => pick(alphabet).repeat(pick([1, 1, 2, 15, 16, 17, 40]))).join("");
  const [least, most] = pick([[1, 1], [1, Infinity], [1, 20], [2, Infinity], [3, 17]]);

  const expected = [];
  const characters = [...text];
  for (let at = 0; at < characters.length; ) {
    let end = at;
    while (end < characters.length && end - at < most && within(characters[end].codePointAt(0)) !== negated) end++;
    if (end - at >= least) expected.push(characters.slice(at, end).join(""));
    at = end - at >= least ? end : at + 1;
  }
  const run = most === 1 ? set : `${set}{${least},${most === Infinity ? "" : most}}`;
  for (const source of [run, `(${run})`, `(?:${run}|$^a)`])
    assert.equal(text.match(new RegExp(source, "gu")) ?? [], expected, `${source} in ${JSON.stringify(text)}`);

  const starts = [0, ...text.split("").flatMap((unit, at) => ("\n\r\u2028".includes(unit) ? [at + 1] : []))];
  assert.equal([...text.matchAll(/^/gm)].map((match) => match.index), starts);
}
