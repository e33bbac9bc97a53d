const date = () => new Date(2024, 0, 31, 13, 14, 15, 160);
const FIELDS = ["FullYear", "Month", "Date", "Hours", "Minutes", "Seconds", "Milliseconds"];
const after = (method, ...values) => new Date(date()[method](...values)).toJSON();

assert.equal(
  ["", "UTC"].map((zone) => [...FIELDS, "Day"].map((field) => date()[`get${zone}${field}`]()).join(" ")),
  ["2024 0 31 13 14 15 160 3", "2024 0 31 13 14 15 160 3"],
);
assert.equal(
  FIELDS.map((field) => after(`set${field}`, 61)),
  ["0061-01-31T13:14:15.160Z", "2029-03-03T13:14:15.160Z", "2024-03-01T13:14:15.160Z", "2024-02-02T13:14:15.160Z",
    "2024-01-31T14:01:15.160Z", "2024-01-31T13:15:01.160Z", "2024-01-31T13:14:15.061Z"],
);
assert.equal(
  FIELDS.map((field) => after(`setUTC${field}`, 1, 2, 3, 4)),
  ["0001-03-03T13:14:15.160Z", "2024-02-02T13:14:15.160Z", "2024-01-01T13:14:15.160Z", "2024-01-31T01:02:03.004Z",
    "2024-01-31T13:01:02.003Z", "2024-01-31T13:14:01.002Z", "2024-01-31T13:14:15.001Z"],
);
assert.equal(
  [after("setTime", "5"), after("setYear", 99), after("setHours"), after("setDate", 1e20), date().getYear(), date().getTimezoneOffset()],
  ["1970-01-01T00:00:00.005Z", "1999-01-31T13:14:15.160Z", null, null, 124, 0],
);
assert.equal(
  ["toString", "toDateString", "toTimeString", "toUTCString", "toISOString"].map((method) => date()[method]()),
  ["Wed Jan 31 2024 13:14:15 GMT+0000 (Coordinated Universal Time)", "Wed Jan 31 2024",
    "13:14:15 GMT+0000 (Coordinated Universal Time)", "Wed, 31 Jan 2024 13:14:15 GMT", "2024-01-31T13:14:15.160Z"],
);
assert.equal(
  [new Date(-1e14).toISOString(), new Date(-1e14).toUTCString(), new Date(8.64e15).toISOString(), new Date(8.64e15 + 1).getTime()],
  ["-001199-02-15T14:13:20.000Z", "Thu, 15 Feb -1199 14:13:20 GMT", "+275760-09-13T00:00:00.000Z", NaN],
);
assert.equal(
  [Date.UTC(99), Date.UTC(2024, 14, -1), Date.UTC(), new Date(date()).getTime(), new Date(null).getTime(), new Date(1.9).valueOf()],
  [915148800000, 1740614400000, NaN, 1706706855160, 0, 1],
);
assert.equal(
  [date() - 0, typeof (date() + 0), typeof Date(), JSON.stringify([date(), new Date(NaN)])],
  [1706706855160, "string", "string", "[\"2024-01-31T13:14:15.160Z\",null]"],
);
assert.equal(
  [String(new Date(NaN)), new Date(NaN).getDay(), new Date(NaN).setMonth(1), new Date(NaN).setFullYear(1971)],
  ["Invalid Date", NaN, NaN, 31536000000],
);
assert.equal(new (class extends Date {})(2024, 1).toJSON(), "2024-02-01T00:00:00.000Z");
assert.throws(TypeError, () => new Date(2024, Symbol()));
assert.throws(TypeError, () => date().setHours(1n));
assert.equal(Date.prototype.toJSON.call({ toISOString: () => "mine" }), "mine");
assert.throws(RangeError, () => new Date(NaN).toISOString());
assert.throws(TypeError, () => Date.prototype.getTime.call({}));
assert.throws(TypeError, () => date()[Symbol.toPrimitive]("colour"));
