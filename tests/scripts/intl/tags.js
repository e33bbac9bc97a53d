assert.equal(
  Intl.getCanonicalLocales(["EN-us", "en-US", "iw", "sh", "zh-hant-tw", "de-DD", "hy-SU", "ru-810", "en-840", "art-lojban", "ja-Latn-hepburn-heploc"]),
  ["en-US", "he", "sr-Latn", "zh-Hant-TW", "de-DE", "hy-AM", "ru-RU", "jbo", "ja-Latn-alalc97"],
);
assert.equal(
  Intl.getCanonicalLocales(["de-u-kn-true-co-phonebk-attr", "en-z-zz-a-aa-x-Private", "sl-rozaj-1994", "en-t-ZH-hant-m0-names", "en-u-ca-islamicc", "und-Qaai", "en-u-sd-cn11"]),
  ["de-u-co-phonebk-attr-kn", "en-a-aa-z-zz-x-private", "sl-1994-rozaj", "en-t-zh-hant-m0-prprname",
    "en-u-ca-islamic-civil", "und-Zinh", "en-u-sd-cnbj"],
);
assert.equal(Intl.NumberFormat.supportedLocalesOf(["de-AT", "zz", "en-u-nu-thai"]), ["de-AT", "en-u-nu-thai"]);
assert.equal(
  [new Intl.NumberFormat(["zz", "de-US"]).resolvedOptions().locale, new Intl.NumberFormat([]).resolvedOptions().locale],
  ["de", "en-US"],
);
assert.equal(
  ["Iİ".toLocaleLowerCase("tr"), "iı".toLocaleUpperCase("tr"), "I\u0307".toLocaleLowerCase("az"), "Iß".toLocaleLowerCase(), "iß".toLocaleUpperCase("de")],
  ["ıi", "İI", "i", "iß", "ISS"],
);
assert.equal(
  ["unit", "timeZone", "currency", "numberingSystem", "calendar", "collation"].map((key, index) => Intl.supportedValuesOf(key).includes(["byte", "Europe/Oslo", "EUR", "thai", "gregory", "pinyin"][index])),
  [true, true, true, true, true, true],
);
assert.throws(RangeError, () => Intl.getCanonicalLocales("en_US"));
assert.throws(RangeError, () => Intl.getCanonicalLocales("de-1996-1996"));
assert.throws(RangeError, () => Intl.getCanonicalLocales("en-u"));
assert.throws(TypeError, () => Intl.getCanonicalLocales([1]));
assert.throws(RangeError, () => Intl.supportedValuesOf("colour"));

// What isn't shipped is refused, where Node would have it.
assert.throws(RangeError, () => (1).toLocaleString("th-TH"), "The languages, with all their regions, are ar, cs");
assert.throws(RangeError, () => new Date(0).toLocaleString("ja-u-ca-japanese"), "The only calendar is gregory");
assert.throws(RangeError, () => new Intl.Collator("zh", { collation: "zhuyin" }), "phonebk, pinyin, stroke and trad");
assert.throws(RangeError, () => [...new Intl.Segmenter("ja", { granularity: "word" }).segment("東京です")], "spaces");
assert.throws(RangeError, () => "I".toLocaleLowerCase("lt"), "tr and az");
assert.equal((1234.5).toLocaleString(["th", "de"]), "1.234,5");
