const format = (value, locale, options) => new Intl.NumberFormat(locale, options).format(value);
const money = (value, locale, currency, options) => format(value, locale, { style: "currency", currency, ...options });
const unit = (value, locale, name, unitDisplay) => format(value, locale, { style: "unit", unit: name, unitDisplay });
const show = (parts) => parts.map((part) => Object.values(part).join(":")).join("|");

// Grouping and digits
assert.equal(
  ["en-US", "de-DE", "de-CH", "fr", "en-IN", "ar-EG", "sv"].map((locale) => (-1234567.891).toLocaleString(locale)),
  ["-1,234,567.891", "-1.234.567,891", "-1'234'567.891", "-1\u202f234\u202f567,891", "-12,34,567.891",
    "\u061c-١٬٢٣٤٬٥٦٧٫٨٩١", "−1\u00a0234\u00a0567,891"],
);
assert.equal(
  [format(1234, "es"), format(12345, "es"), format(1234, "es", { useGrouping: "always" })],
  ["1234", "12.345", "1.234"],
);
assert.equal(
  [format(1234, "en", { useGrouping: "min2" }), format(12345, "en", { useGrouping: false })],
  ["1234", "12345"],
);
assert.equal(
  [NaN, Infinity, -0, 1e21, 1e-7].map((value) => format(value, "en")),
  ["NaN", "∞", "-0", "1,000,000,000,000,000,000,000", "0"],
);
assert.equal(
  [12345678901234567890n.toLocaleString("en"), format("-1234567890123456789.987e1", "en"), format("0x10", "en")],
  ["12,345,678,901,234,567,890", "-12,345,678,901,234,567,899.87", "16"],
);
assert.equal([format(12.5, "hi", { numberingSystem: "deva" }), format(12.5, "en-u-nu-arab")], ["१२.५", "١٢٫٥"]);

// Rounding
assert.equal(
  [1.005, 2.5, 999.995].map((value) => format(value, "en", { maximumFractionDigits: 2 })),
  ["1.01", "2.5", "1,000"],
);
assert.equal(
  "ceil floor expand trunc halfCeil halfFloor halfExpand halfTrunc halfEven".split(" ").map((roundingMode) => format(-2.5, "en", { roundingMode, maximumFractionDigits: 0 })),
  ["-2", "-3", "-3", "-2", "-2", "-3", "-3", "-2", "-2"],
);
assert.equal(
  [1.03, 1.02, 9999.99, 0.001].map((value) => money(value, "en", "USD", { roundingIncrement: 5 })),
  ["$1.05", "$1.00", "$10,000.00", "$0.00"],
);
assert.equal(
  [format(1234.5, "en", { maximumSignificantDigits: 2 }), format(1, "en", { minimumSignificantDigits: 3, minimumIntegerDigits: 2 })],
  ["1,200", "01.00"],
);
assert.equal(
  ["morePrecision", "lessPrecision"].map((roundingPriority) => format(1.2345, "en", { roundingPriority, maximumFractionDigits: 1, maximumSignificantDigits: 4 })),
  ["1.235", "1.2"],
);
assert.equal(
  [5, 5.5].map((value) => money(value, "en", "USD", { trailingZeroDisplay: "stripIfInteger" })),
  ["$5", "$5.50"],
);
assert.equal(
  ["never", "always", "exceptZero", "negative"].map((signDisplay) => [-1, -0, 1].map((value) => format(value, "en", { signDisplay })).join(" ")),
  ["1 0 1", "-1 -0 +1", "-1 0 +1", "-1 0 1"],
);

// Styles and notations
assert.equal(
  [format(0.256, "en", { style: "percent" }), format(0.256, "de", { style: "percent" }), format(0.256, "tr", { style: "percent" })],
  ["26%", "26\u00a0%", "%26"],
);
assert.equal(
  [money(-5, "en", "usd"), money(5, "de", "EUR"), money(5.5, "ja", "JPY"), money(5, "en", "KWD"), money(-5, "nl", "EUR")],
  ["-$5.00", "5,00\u00a0€", "￥6", "KWD\u00a05.000", "€\u00a0-5,00"],
);
assert.equal(
  ["code", "name", "narrowSymbol"].map((currencyDisplay) => money(1, "en", "CAD", { currencyDisplay })),
  ["CAD\u00a01.00", "1.00 Canadian dollars", "$1.00"],
);
assert.equal(money(-5, "en", "USD", { currencySign: "accounting" }), "($5.00)");
assert.equal(
  [unit(1, "en", "mile", "long"), unit(5, "ru", "day", "long"), unit(2, "ar", "day", "long"), unit(5, "en", "percent", "short")],
  ["1 mile", "5 дней", "يومان", "5%"],
);
assert.equal(
  [unit(5, "en", "kilometer-per-hour"), unit(5, "en", "byte-per-second", "long"), unit(5, "en", "gram-per-acre", "long")],
  ["5 km/h", "5 bytes per second", "5 grams per acre"],
);
assert.equal(
  [999, 1234, 999999, 1.5e9, 1e16].map((value) => format(value, "en", { notation: "compact" })),
  ["999", "1.2K", "1M", "1.5B", "10,000T"],
);
assert.equal(
  [format(123456, "ja", { notation: "compact" }), format(1000, "fr", { notation: "compact", compactDisplay: "long" }), money(25e5, "de", "EUR", { notation: "compact" })],
  ["12万", "mille", "2,5\u00a0Mio.\u00a0€"],
);
assert.equal(
  [format(0.00012345, "en", { notation: "scientific" }), format(12345, "en", { notation: "engineering" })],
  ["1.235E-4", "12.345E3"],
);

// Parts and ranges
assert.equal(
  show(new Intl.NumberFormat("de", { style: "currency", currency: "EUR" }).formatToParts(-1234.5)),
  "minusSign:-|integer:1|group:.|integer:234|decimal:,|fraction:50|literal:\u00a0|currency:€",
);
assert.equal(new Intl.NumberFormat("en", { style: "currency", currency: "USD" }).formatRange(3, 5), "$3.00 – $5.00");
assert.equal(new Intl.NumberFormat("de", { style: "currency", currency: "EUR" }).formatRange(3, 5), "3,00–5,00\u00a0€");
assert.equal(new Intl.NumberFormat("pl", { notation: "compact" }).formatRange(2900, 8600), "2,9–8,6\u00a0tys.");
assert.equal(
  new Intl.NumberFormat("en", { style: "currency", currency: "USD", currencySign: "accounting" }).formatRange(-3, -3),
  "($3.00)",
);
assert.equal(
  show(new Intl.NumberFormat("en", { style: "unit", unit: "day", unitDisplay: "long" }).formatRangeToParts(1, 2)),
  "integer:1:startRange|literal:–:shared|integer:2:endRange|literal: :shared|unit:days:shared",
);
assert.equal(
  Intl.NumberFormat("fr-CA", { style: "currency", currency: "jpy", notation: "compact" }).resolvedOptions(),
  { locale: "fr-CA", numberingSystem: "latn", style: "currency", currency: "JPY", currencyDisplay: "symbol",
    currencySign: "standard", minimumIntegerDigits: 1, minimumFractionDigits: 0, maximumFractionDigits: 0,
    minimumSignificantDigits: 1, maximumSignificantDigits: 2, useGrouping: "min2", notation: "compact",
    compactDisplay: "short", signDisplay: "auto", roundingIncrement: 1, roundingMode: "halfExpand",
    roundingPriority: "morePrecision", trailingZeroDisplay: "auto" },
);
assert.equal(
  Intl.NumberFormat("en", { style: "unit", unit: "byte", useGrouping: false }).resolvedOptions(),
  { locale: "en", numberingSystem: "latn", style: "unit", unit: "byte", unitDisplay: "short", minimumIntegerDigits: 1,
    minimumFractionDigits: 0, maximumFractionDigits: 3, useGrouping: false, notation: "standard", signDisplay: "auto",
    roundingIncrement: 1, roundingMode: "halfExpand", roundingPriority: "auto", trailingZeroDisplay: "auto" },
);

assert.throws(TypeError, () => format(1, "en", { style: "currency" }));
assert.throws(RangeError, () => money(1, "en", "$"));
assert.throws(TypeError, () => format(1, "en", { style: "unit" }));
assert.throws(RangeError, () => unit(1, "en", "km"));
assert.throws(RangeError, () => format(1, "en", { notation: "short" }));
assert.throws(RangeError, () => format(1, "en", { minimumFractionDigits: 2, maximumFractionDigits: 1 }));
assert.throws(RangeError, () => format(1, "en", { minimumIntegerDigits: 0 }));
assert.throws(RangeError, () => format(1, "en", { roundingIncrement: 3 }));
assert.throws(TypeError, () => format(1, "en", { roundingIncrement: 5, maximumSignificantDigits: 2 }));
assert.throws(RangeError, () => format(1, "en", { roundingIncrement: 5, maximumFractionDigits: 2 }));
assert.throws(RangeError, () => format(1, "en", { numberingSystem: "x" }));
assert.throws(TypeError, () => new Intl.NumberFormat().formatRange(1));
assert.throws(RangeError, () => new Intl.NumberFormat().formatRange(1, NaN));
assert.throws(TypeError, () => Intl.NumberFormat.prototype.formatToParts.call({}, 1));
