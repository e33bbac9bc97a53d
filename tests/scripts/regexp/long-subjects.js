// Each of these takes quadratic time in a matcher that simply tries every start, and so would never end.
const letters = "a".repeat(300_000);
assert.equal(/[\w.]+@/.test(letters), false);
assert.equal(/\w+\d/.test(letters), false);
assert.equal(/(.*)b/.test(letters), false);
assert.equal((" ".repeat(300_000) + "x ").replace(/\s+$/, "").length, 300_001);

// Scans go in pieces, and lose nothing at the seams.
for (const filler of ["-", "—"]) {
  for (const offset of [65_534, 65_535, 65_536, 65_537]) {
    const text = filler.repeat(offset) + "\n12" + filler;
    assert.equal([text.search(/\s\d\d/), text.search(/^\d/m), /[^\n]*/.exec(text)[0].length], [offset, offset + 1, offset]);
  }
}
