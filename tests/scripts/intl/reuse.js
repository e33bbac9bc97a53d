// A formatter is reused only where a script can't tell.
const options = { maximumFractionDigits: 1 };
const format = (given) => (1.256).toLocaleString("en", given);
assert.equal(
  [format(options), format(options), format(Object.assign(options, { maximumFractionDigits: 2 })), format({ minimumFractionDigits: 4 })],
  ["1.3", "1.3", "1.26", "1.2560"],
);

let reads = 0;
const counted = { get maximumFractionDigits() { return ++reads; } };
const converted = { maximumFractionDigits: { valueOf: () => ++reads - 2 } };
assert.equal([format(counted), format(counted), format(converted), format(converted)], ["1.3", "1.26", "1.3", "1.26"]);

const inherited = Object.create(options);
assert.equal(
  [format(inherited), (options.maximumFractionDigits = 0), format(inherited), format({})],
  ["1.26", 0, "1", "1.256"],
);
Object.defineProperty(Object.prototype, "style", { value: "percent", writable: true, configurable: true });
assert.equal(
  [format({}), (Object.prototype.style = "decimal"), format({}), delete Object.prototype.style],
  ["126%", "decimal", "1.256", true],
);

const [first, second] = [1, 2].map(() => new Intl.NumberFormat("de", { style: "percent" }));
assert.equal(
  [first.format(1), second.format(2), first.format === new Intl.NumberFormat("de", { style: "percent" }).format],
  ["100\u00a0%", "200\u00a0%", false],
);
assert.equal(
  ["de", "fr", "sv", "ja", "it", "es", "nl", "pl", "cs", "de"].map((locale) => new Date(0).toLocaleDateString(locale)),
  ["1.1.1970", "01/01/1970", "1970-01-01", "1970/1/1", "01/01/1970", "1/1/1970", "1-1-1970", "1.01.1970", "1. 1. 1970",
    "1.1.1970"],
);
