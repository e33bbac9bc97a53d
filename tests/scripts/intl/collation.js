const sorted = (words, locale, options) => words.split(" ").sort(new Intl.Collator(locale, options).compare).join(" ");

assert.equal(sorted("b A a B é e E _x 10 9 Z ß ss st"), "_x 10 9 a A b B e E é ss ß st Z");
assert.equal(
  ["en", "sv", "da", "de-u-co-phonebk"].map((locale) => sorted("zebra öl ära Åke aal af ol", locale)),
  ["aal af Åke ära ol öl zebra", "aal af ol zebra Åke ära öl", "af ol zebra ära öl Åke aal",
    "aal ära af Åke öl ol zebra"],
);
assert.equal(
  [sorted("hrad chata cukr číslo", "cs"), sorted("ñu nz oso", "es"), sorted("ı i I İ h j", "tr"), sorted("côté cote côte coté", "fr-CA")],
  ["cukr číslo hrad chata", "nz ñu oso", "h ı I i İ j", "cote côte coté côté"],
);
assert.equal(
  [sorted("яблоко ёж еда apple", "ru"), sorted("张 李 王 阿", "zh"), sorted("张 李 王 阿", "zh-TW"), sorted("ガ か カ が かー かあ", "ja"), sorted("나 가 韓 한 각", "ko")],
  ["еда ёж яблоко apple", "阿 李 王 张", "王 张 李 阿", "か カ ガ が かー かあ", "가 각 나 한 韓"],
);
assert.equal(sorted("खआ् खआा खि क्ष कम", "hi"), "कम क्ष खआा खआ् खि");
assert.equal(sorted("a10 a9 a09 a1.10 a1.9 a a١٢", "en", { numeric: true }), "a a1.9 a1.10 a9 a09 a10 a١٢");
assert.equal(
  [sorted("a A b B", "en", { caseFirst: "upper" }), sorted("a A b B", "da"), sorted("ab a-c aa", "en", { ignorePunctuation: true })],
  ["A a B b", "A a B b", "aa ab a-c"],
);
assert.equal(
  ["base", "accent", "case", "variant"].map((sensitivity) => ["á", "A"].map((other) => "a".localeCompare(other, "en", { sensitivity }))),
  [[0, 0], [-1, 0], [0, -1], [-1, -1]],
);
assert.equal(
  ["é".localeCompare("e\u0301"), "a\0".localeCompare("a"), "😀".localeCompare("a"), "\u{20000}".localeCompare("一"), "".localeCompare("a")],
  [0, 0, -1, 1, -1],
);
// A contraction takes a mark from behind one of a lower class.
assert.equal(
  ["a\u0323\u030a".localeCompare("z", "sv"), "إ".localeCompare("أَ", "en", { sensitivity: "base" })],
  [1, 1],
);
assert.equal(
  ["ä".localeCompare("ae", "de", { usage: "search", sensitivity: "base" }), "ة".localeCompare("ه", "en", { usage: "search", sensitivity: "base" })],
  [0, 0],
);
assert.equal(
  Intl.Collator("de-CH-u-kn-kf-upper", { sensitivity: "base" }).resolvedOptions(),
  { locale: "de-u-kf-upper-kn", usage: "sort", sensitivity: "base", ignorePunctuation: false, collation: "default",
    numeric: true, caseFirst: "upper" },
);
assert.equal(
  ["zh", "zh-TW", "de-u-co-phonebk"].map((locale) => Intl.Collator(locale).resolvedOptions().collation),
  ["pinyin", "stroke", "phonebk"],
);

// Leaving out a shared start changes nothing, and the order is a total one.
const random = seededRandom(7);
const pieces = [..."aAcChH019-é·lå", "\u030a", "я"];
const text = (most) => Array.from({ length: Math.floor(random() * most) }, () => pieces[Math.floor(random() * pieces.length)]).join("");
for (const [locale, options] of [["en"], ["cs"], ["da"], ["en", { numeric: true }], ["sv", { ignorePunctuation: true }]]) {
  const { compare } = new Intl.Collator(locale, options);
  for (let round = 0; round < 1000; round++) {
    const start = text(12);
    const [left, right] = [start + text(4), start + text(4)];
    // A wide first character takes both texts off the quick path.
    assert.equal(compare(left, right), compare(`中${left.normalize("NFD")}`, `中${right}`), `${locale} ${left} ${right}`);
    assert.equal(compare(left, right) + compare(right, left), 0);
  }
}
