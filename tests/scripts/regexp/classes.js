const all = (regexp, text) => text.match(regexp) ?? [];

assert.equal(all(/[\p{Script=Greek}\p{Nd}]+/gu, "abc αβγ٣ 12"), ["αβγ٣", "12"]);
assert.equal(all(/[\p{L}--[a-z]]/gv, "aÉb"), ["É"]);
assert.equal(all(/[\w&&[^\d_]]+/gv, "ab_12c"), ["ab", "c"]);
assert.equal(all(/[\q{ch|c}h]/gv, "chhc"), ["ch", "h", "c"]);
assert.equal(all(/\p{RGI_Emoji}/gv, "a👨‍👩‍👧 🇳🇴1"), ["👨‍👩‍👧", "🇳🇴"]);

// Without `u`, case is compared by upper case, which never leads from beyond ASCII into it.
assert.equal(all(/[k-s]/gi, "K\u212Aſ"), ["K"]);
assert.equal(all(/[k-s]/giu, "K\u212Aſ"), ["K", "\u212A", "ſ"]);
assert.equal(all(/σ/gi, "Σςσ"), ["Σ", "ς", "σ"]);
assert.equal([/\P{Ll}/iu.test("a"), /\P{Ll}/iv.test("a")], [true, false]);
assert.equal(all(/a(?i:b(?-i:c))/g, "aBc ABc aBC"), ["aBc"]);

// Half of a pair is not a character under `u`.
assert.equal([/\uDE00/u.test("😀"), /\uDE00/.test("😀"), /^[^x]$/u.test("😀")], [false, true, true]);

// Annex B.
assert(new RegExp("^[\\d-x]+]{\\8\\101\\c$").test("1-x]{8A\\c"));
