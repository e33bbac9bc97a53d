const plurals = (locale, values, options) => values.map((value) => new Intl.PluralRules(locale, options).select(value)).join(" ");
const relative = (locale, value, unit, options) => new Intl.RelativeTimeFormat(locale, options).format(value, unit);
const list = (locale, items, options) => new Intl.ListFormat(locale, options).format(items);

assert.equal(
  [plurals("en", [0, 1, 1.5, NaN]), plurals("ru", [1, 2, 5, 11, 21, 1.5]), plurals("ar", [0, 1, 2, 3, 11, 100]), plurals("fr", [0, 1.5, 2, 1e6])],
  ["other one other other", "one few many many one other", "zero one two few many other", "one one other many"],
);
assert.equal(
  [plurals("en", [1, 2, 3, 4, 11, 22], { type: "ordinal" }), plurals("en", [1], { minimumFractionDigits: 1 }), plurals("da", [0.1, 2.1])],
  ["one two few other other two", "other", "one other"],
);
assert.equal(
  [plurals("pt", [0]), plurals("pt-PT", [0]), new Intl.PluralRules("ru").selectRange(1, 3)],
  ["one", "other", "few"],
);
assert.equal(
  new Intl.PluralRules("pl-PL").resolvedOptions(),
  { locale: "pl", type: "cardinal", notation: "standard", minimumIntegerDigits: 1, minimumFractionDigits: 0,
    maximumFractionDigits: 3, pluralCategories: ["one", "few", "many", "other"], roundingIncrement: 1,
    roundingMode: "halfExpand", roundingPriority: "auto", trailingZeroDisplay: "auto" },
);

assert.equal(
  [relative("en", -1, "day"), relative("en", 1500.5, "hours"), relative("en", -0, "year"), relative("pl", 5, "month"), relative("en", 3, "week", { style: "narrow" })],
  ["1 day ago", "in 1,500.5 hours", "0 years ago", "za 5 miesięcy", "in 3w"],
);
assert.equal(
  [-2, -1, 0, 0.001, 1, 1.5].map((value) => relative("de", value, "day", { numeric: "auto" })),
  ["vorgestern", "gestern", "heute", "heute", "morgen", "in 1,5 Tagen"],
);
assert.equal(
  new Intl.RelativeTimeFormat("en").formatToParts(2, "days"),
  [{ type: "literal", value: "in " }, { type: "integer", value: "2", unit: "day" }, { type: "literal",
    value: " days" }],
);
assert.equal(
  new Intl.RelativeTimeFormat("ar-EG", { style: "short" }).resolvedOptions(),
  { locale: "ar-EG", style: "short", numeric: "always", numberingSystem: "arab" },
);
assert.throws(RangeError, () => relative("en", 1, "decade"));
assert.throws(RangeError, () => relative("en", Infinity, "day"));

assert.equal(
  [[], ["a"], ["a", "b"], new Set("abcd")].map((items) => list("en", items)),
  ["", "a", "a and b", "a, b, c, and d"],
);
assert.equal(
  [list("en-GB", [..."abc"]), list("de", [..."abc"], { type: "disjunction" }), list("en", [..."abc"], { type: "unit", style: "narrow" })],
  ["a, b and c", "a, b oder c", "a b c"],
);
assert.equal(
  ["Iris", "hijo", "hielo"].map((last) => list("es", ["Ana", last])),
  ["Ana e Iris", "Ana e hijo", "Ana y hielo"],
);
assert.equal(
  ["otro", "8", "11", "110"].map((last) => list("es", ["uno", last], { type: "disjunction" })),
  ["uno u otro", "uno u 8", "uno u 11", "uno o 110"],
);
assert.equal(
  new Intl.ListFormat("fr").formatToParts(["a", "b"]),
  [{ type: "element", value: "a" }, { type: "literal", value: " et " }, { type: "element", value: "b" }],
);
assert.equal(
  new Intl.ListFormat("it", { style: "short" }).resolvedOptions(),
  { locale: "it", type: "conjunction", style: "short" },
);
assert.throws(TypeError, () => list("en", [1]));
assert.throws(TypeError, () => list("en", [], "long"));
