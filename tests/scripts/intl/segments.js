const split = (text, granularity) => Array.from(new Intl.Segmenter("en", { granularity }).segment(text), (part) => part.segment);

assert.equal(
  split("e\u0301👨‍👩‍👧🇳🇴🇸🇪👍🏽\r\n각\u1100\u1161\u11a8क्षि\u0600a"),
  ["é", "👨\u200d👩\u200d👧", "🇳🇴", "🇸🇪", "👍🏽", "\r\n", "각", "각", "क्षि", "\u0600a"],
);
assert.equal(
  split("It's 3.14, isn't it?  a_b 1,000 x2 e.g. привет\r\n👨‍👩‍👧 🇳🇴🇸🇪 צה\"ל", "word"),
  ["It's", " ", "3.14", ",", " ", "isn't", " ", "it", "?", "  ", "a_b", " ", "1,000", " ", "x2", " ", "e.g", ".", " ",
    "привет", "\r\n", "👨\u200d👩\u200d👧", " ", "🇳🇴", "🇸🇪", " ", "צה\"ל"],
);
assert.equal(
  split('Hi there. "Is it 3.14?" Yes, etc. and so on! The U.S.A. is big.\nNext (one.) End', "sentence"),
  ["Hi there. ", "\"Is it 3.14?\" ", "Yes, etc. and so on! ", "The U.S.A. is big.\n", "Next (one.) ", "End"],
);
assert.equal(
  Array.from(new Intl.Segmenter("en", { granularity: "word" }).segment("a, 1"), (part) => part.isWordLike),
  [true, false, false, true],
);
assert.equal(
  [4, 0, 7, -1].map((index) => new Intl.Segmenter("en", { granularity: "word" }).segment("one two").containing(index)),
  [{ segment: "two", index: 4, input: "one two", isWordLike: true }, { segment: "one", index: 0, input: "one two",
    isWordLike: true }, undefined, undefined],
);
assert.equal(new Intl.Segmenter("ja").resolvedOptions(), { locale: "ja", granularity: "grapheme" });
assert.throws(RangeError, () => split("a", "line"));

// Any order of look-ups finds the segments that iterating does.
const random = seededRandom(11);
const pieces = ["a", "B", "1", " ", " ", ".", "'", "\n", "\r", "\u0301", "\u0600", "🇳", "\u200d", "👩"];
for (const granularity of ["grapheme", "word", "sentence"]) {
  const text = Array.from({ length: 600 }, () => pieces[Math.floor(random() * pieces.length)]).join("");
  const segments = new Intl.Segmenter("en", { granularity }).segment(text);
  const starts = Array.from(segments, (part) => part.index);
  for (let round = 0; round < 300; round++) {
    const index = Math.floor(random() * text.length);
    assert.equal(segments.containing(index).index, starts.findLast((start) => start <= index));
  }
}
