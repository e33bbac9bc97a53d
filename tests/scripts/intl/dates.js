const time = Date.UTC(2024, 6, 4, 15, 5, 9, 120);
const format = (locale, options, at = time) => new Intl.DateTimeFormat(locale, options).format(at);
const show = (parts) => parts.map((part) => Object.values(part).join(":")).join("|");

// Patterns
assert.equal(
  ["en-US", "en-GB", "en-CA", "sv-SE", "de", "ja", "ko", "ar-EG"].map((locale) => new Date(time).toLocaleString(locale)),
  ["7/4/2024, 3:05:09 PM", "04/07/2024, 15:05:09", "2024-07-04, 3:05:09 p.m.", "2024-07-04 15:05:09",
    "4.7.2024, 15:05:09", "2024/7/4 15:05:09", "2024. 7. 4. 오후 3:05:09", "٤\u200f/٧\u200f/٢٠٢٤، ٣:٠٥:٠٩ م"],
);
assert.equal(
  [new Date(time).toLocaleDateString(), new Date(time).toLocaleTimeString(), new Date(time).toLocaleDateString("default", { month: "long" })],
  ["7/4/2024", "3:05:09 PM", "July"],
);
assert.equal(
  ["full", "long", "medium", "short"].map((style) => format("en", { dateStyle: style, timeStyle: style })),
  ["Thursday, July 4, 2024 at 3:05:09 PM Coordinated Universal Time", "July 4, 2024 at 3:05:09 PM UTC",
    "Jul 4, 2024, 3:05:09 PM", "7/4/24, 3:05 PM"],
);
assert.equal(
  [format("fr", { dateStyle: "full" }), format("zh", { timeStyle: "short" }), format("de", { timeStyle: "short", hour12: true })],
  ["jeudi 4 juillet 2024", "15:05", "03:05 PM"],
);
assert.equal(
  format("es", { weekday: "long", year: "numeric", month: "long", day: "numeric", hour: "2-digit", minute: "2-digit" }),
  "jueves, 4 de julio de 2024, 15:05",
);
assert.equal(
  [format("ru", { month: "long" }), format("ru", { month: "long", day: "numeric" }), format("en", { weekday: "narrow" })],
  ["июль", "4 июля", "T"],
);
assert.equal(
  [format("en", { year: "numeric", era: "long" }, Date.UTC(-43, 2)), format("ru", { year: "2-digit", month: "numeric", day: "2-digit", era: "short" })],
  ["44 Before Christ", "04.07.24 н. э."],
);
assert.equal(
  ["h11", "h12", "h23", "h24"].map((hourCycle) => format("en", { hour: "numeric", minute: "numeric", hourCycle }, 0)),
  ["0:00 AM", "12:00 AM", "00:00", "24:00"],
);
assert.equal(
  [format("en-u-hc-h23", { hour: "numeric" }), format("en", { hour: "numeric", hour12: false }, 0)],
  ["15", "00"],
);
assert.equal(
  [9, 12, 15, 22].map((hour) => format("en", { hour: "numeric", dayPeriod: "long" }, hour * 36e5)),
  ["9 in the morning", "12 noon", "3 in the afternoon", "10 at night"],
);
assert.equal(
  [format("de", { minute: "2-digit", second: "2-digit", fractionalSecondDigits: 2 }), format("en", { year: "numeric", day: "numeric" })],
  ["05:09,12", "2024 (day: 4)"],
);
assert.equal(
  show(new Intl.DateTimeFormat("en", { month: "short", day: "numeric", hour: "numeric" }).formatToParts(time)),
  "month:Jul|literal: |day:4|literal:, |hour:3|literal: |dayPeriod:PM",
);

// Zones
const clock = (timeZone, at = time) => new Date(at).toLocaleString("sv", { timeZone });
const zoneName = (locale, timeZone, timeZoneName, at = time) => new Intl.DateTimeFormat(locale, { timeZone, timeZoneName }).formatToParts(at).at(-1).value;
assert.equal(
  ["America/New_York", "asia/kathmandu", "Australia/Lord_Howe", "US/Pacific", "Etc/GMT+5", "+05:30", "-08"].map((zone) => clock(zone)),
  ["2024-07-04 11:05:09", "2024-07-04 20:50:09", "2024-07-05 01:35:09", "2024-07-04 08:05:09", "2024-07-04 10:05:09",
    "2024-07-04 20:35:09", "2024-07-04 07:05:09"],
);
assert.equal(
  [-1, 0].map((step) => clock("Europe/Oslo", Date.UTC(2100, 2, 28, 1) + step)),
  ["2100-03-28 01:59:59", "2100-03-28 03:00:00"],
);
assert.equal(
  [clock("America/New_York", Date.UTC(1850, 0)), clock("Europe/Amsterdam", Date.UTC(1935, 6))],
  ["1849-12-31 19:03:58", "1935-07-01 01:00:00"],
);
assert.equal(
  "short long shortOffset longOffset shortGeneric longGeneric".split(" ").map((form) => zoneName("en", "America/Los_Angeles", form)),
  ["PDT", "Pacific Daylight Time", "GMT-7", "GMT-07:00", "PT", "Pacific Time"],
);
assert.equal(
  [zoneName("en-GB", "Europe/London", "short"), zoneName("en", "Europe/Dublin", "long"), zoneName("de", "Asia/Kolkata", "short"), zoneName("en", "GMT", "long")],
  ["BST", "Irish Standard Time", "GMT+5:30", "Coordinated Universal Time"],
);
assert.equal(
  ["America/Phoenix", "Asia/Tokyo", "Europe/Paris"].map((zone) => zoneName("en", zone, "shortGeneric")),
  ["MST", "Japan Time", "France Time"],
);
assert.equal(
  [zoneName("en", "America/Merida", "longGeneric", Date.UTC(2021, 2, 20)), zoneName("en", "America/New_York", "longOffset", Date.UTC(1850, 0))],
  ["Central Time (Mérida)", "GMT-04:56:02"],
);

// Ranges
const range = (locale, options, hours) => new Intl.DateTimeFormat(locale, options).formatRange(time, time + hours * 36e5);
assert.equal(
  [0, 48, 1000, 9000].map((hours) => range("en", { dateStyle: "medium" }, hours)),
  ["Jul 4, 2024", "Jul 4\u2009–\u20096, 2024", "Jul 4\u2009–\u2009Aug 15, 2024",
    "Jul 4, 2024\u2009–\u2009Jul 14, 2025"],
);
assert.equal(
  [0.5, 2, 10].map((hours) => range("de", { hour: "numeric", minute: "numeric" }, hours)),
  ["15:05–15:35 Uhr", "15:05–17:05 Uhr", "4.7.2024, 15:05\u2009–\u20095.7.2024, 01:05"],
);
assert.equal(
  [range("en", { month: "long", day: "numeric" }, 9000), range("en", { day: "numeric" }, 1000), range("de", { dateStyle: "short", timeStyle: "short" }, 2)],
  ["July 4, 2024\u2009–\u2009July 14, 2025", "7/4\u2009–\u20098/15", "04.07.24, 15:05–17:05 Uhr"],
);
assert.equal(
  [range("sv", { dateStyle: "long", timeStyle: "full" }, 1), range("de", { month: "short", day: "numeric", hour: "numeric" }, 9000)],
  ["4 juli 2024 15:05:09 UTC–16:05:09 UTC", "4. Juli 2024, 15 Uhr\u2009–\u200914. Juli 2025, 15 Uhr"],
);
assert.equal(
  show(new Intl.DateTimeFormat("en", { month: "short", day: "numeric" }).formatRangeToParts(time, time + 2e8)),
  "month:Jul:shared|literal: :shared|day:4:startRange|literal:\u2009–\u2009:shared|day:6:endRange",
);

assert.equal(
  Intl.DateTimeFormat("en", { weekday: "short", year: "2-digit", hour: "numeric", second: "numeric", minute: "numeric", fractionalSecondDigits: 1, timeZoneName: "longOffset" }).resolvedOptions(),
  { locale: "en", calendar: "gregory", numberingSystem: "latn", timeZone: "UTC", hourCycle: "h12", hour12: true,
    weekday: "short", year: "2-digit", hour: "numeric", minute: "2-digit", second: "2-digit", fractionalSecondDigits: 1,
    timeZoneName: "longOffset" },
);
assert.equal(
  Intl.DateTimeFormat("de-u-ca-gregory-hc-h12", { dateStyle: "long", timeStyle: "short", timeZone: "europe/oslo" }).resolvedOptions(),
  { locale: "de-u-ca-gregory-hc-h12", calendar: "gregory", numberingSystem: "latn", timeZone: "Europe/Oslo",
    hourCycle: "h12", hour12: true, dateStyle: "long", timeStyle: "short" },
);
assert.equal(new Date(NaN).toLocaleString(), "Invalid Date");
assert.throws(RangeError, () => format("en", {}, NaN));
assert.throws(RangeError, () => clock("Mars/Olympus"));
assert.throws(RangeError, () => clock("+24:00"));
assert.throws(TypeError, () => format("en", { dateStyle: "long", year: "numeric" }));
assert.throws(TypeError, () => new Date(time).toLocaleDateString("en", { timeStyle: "short" }));
