const FORMS = ["NFC", "NFD", "NFKC", "NFKD"];
const forms = (text) => FORMS.map((form) => text.normalize(form));
assert.equal(forms("\u1e9b\u0323"), ["\u1e9b\u0323", "\u017f\u0323\u0307", "\u1e69", "s\u0323\u0307"]);
assert.equal(forms("\u1112\u1161\u11ab\ufb01\u212b"), ["\ud55c\ufb01\u00c5", "\u1112\u1161\u11ab\ufb01A\u030a", "\ud55cfi\u00c5", "\u1112\u1161\u11abfiA\u030a"]);
assert.equal(`a${"\u0301\u0323".repeat(100)}`.normalize("NFD"), `a${"\u0323".repeat(100)}${"\u0301".repeat(100)}`);
assert.throws(RangeError, () => "a".normalize("nfc"));

// Every form of a text has the same compatibility forms, and a form is its own form.
const random = seededRandom(2);
const pieces = [..."ae\u00e9\u0301\u0323\u0308\u1100\u1161\u11a8\uac00\u2126\u0958\u{1d160}\u{2f800}\ufdfa", "\ud800"];
for (let round = 0; round < 300; round++) {
  const text = Array.from({ length: 6 }, () => pieces[Math.floor(random() * pieces.length)]).join("");
  forms(text).forEach((form, index) => {
    assert.equal([form.normalize(FORMS[index]), ...forms(form).slice(2)], [form, ...forms(text).slice(2)]);
  });
}

assert.equal(["a\ud800".toWellFormed(), "\ud83d\ude00".isWellFormed(), "\ud83d\ude00".codePointAt(0), "abc".at(-1), "abc".substr(-2, 1)], ["a\ufffd", true, 0x1f600, "c", "b"]);
assert.equal(["x".bold(), "x".link('"quoted"')], ["<b>x</b>", '<a href="&quot;quoted&quot;">x</a>']);
