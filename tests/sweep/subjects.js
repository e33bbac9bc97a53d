// What the sweep hands to builtins. A subject has a `name` and `make()`. It is `endless` if no method could get through
// it, and one that is too big to make for each call has `isIntact()`.
/* global sweep */

const { size } = sweep;
const LONGEST = 2 ** 32 - 1;

const fresh = (makers, traits) => Object.entries(makers).map(([name, make]) => ({ name, make, ...traits }));

/** What a cheap call could have changed. */
function summary(value) {
  try {
    return [Object.getPrototypeOf(value), Object.isExtensible(value), value.length, value.size, value.byteLength];
  } catch {
    return [NaN];
  }
}

const shared = (values, traits) =>
  Object.entries(values).map(([name, value]) => {
    const before = summary(value);
    // A new prototype may be a meddler, which reading `length` would set off outside any call.
    const hasItsPrototype = () => before.length === 1 || Object.getPrototypeOf(value) === before[0];
    const isIntact = () => hasItsPrototype() && summary(value).every((part, at) => part === before[at]);
    return { name, make: () => value, isIntact, ...traits };
  });

const text = (unit) => unit.repeat(Math.ceil((2 * size) / unit.length));
const scrambled = (index) => Math.imul(index, 0x9e3779b1) >>> 8;
const list = (length, make) => new Array(length).fill(0).map((_, index) => make(index));

function nest(depth, innermost, wrap) {
  let value = innermost;
  for (let level = 0; level < depth; level++) value = wrap(value);
  return value;
}

const words = list(size / 8, (index) => `k${scrambled(index)}`);
const prose = text("ab, c=%41&é\n");
const bytes = new Uint8Array(4 * size).map((_, index) => scrambled(index));
const longBigInt = BigInt.asUintN(8 * size, -1n) / 7n;

/** Values that builtins read as they are. */
export const primitives = [
  ...shared({
    prose,
    wideText: text("ǆΣ😀 \ud800İ").slice(size),
    marks: text("\u0301\u0316").slice(size),
    digits: text("1"),
    letters: text("a"),
    spaces: text(" "),
    brackets: text("[("),
    jsonText: `[${text('{"a":[1.5,"b"]},')}0]`,
    longUrl: `https://a.example/${text("a/../%2e?&b=").slice(size)}`,
    tags: `en-x${text("-a").slice(size)}`,
    longBigInt,
  }),
  ...fresh({ rope: () => prose + prose, ropeOverTheCap: () => nest(7, prose, (half) => half + half) }),
  ...fresh({ million: () => size, billion: () => 2 ** 28, longest: () => LONGEST }),
  ...fresh({ safest: () => 2 ** 53 - 1, least: () => -Number.MAX_VALUE, tiny: () => 5e-324, infinity: () => Infinity }),
  ...fresh({ nan: () => NaN, nothing: () => undefined, symbol: () => Symbol(prose) }),
];

function* forever(make) {
  for (let index = 0; ; index++) yield make(index);
}

const numbers = list(size, scrambled);
const revoked = Proxy.revocable(() => {}, {});
revoked.revoke();

export const objects = [
  ...shared({
    numbers,
    words,
    sameProse: list(size / 64, () => prose),
    pairs: list(size / 32, (index) => [words[index], index]),
    dictionary: Object.fromEntries(words.map((word) => [word, word])),
    indexed: Object.fromEntries(list(size / 16, (index) => [scrambled(index), index])),
    bigMap: new Map(words.entries()),
    bigSet: new Set(words),
    bytes,
    floats: new Float64Array(bytes.buffer),
    bigInts: new BigInt64Array(bytes.buffer),
    bigBuffer: bytes.buffer,
    bigView: new DataView(bytes.buffer),
    nodeBuffer: Buffer.from(bytes.buffer),
    boxedProse: Object(prose),
    bigQuery: new URLSearchParams(words.slice(0, size / 32).join("&")),
    deepArray: nest(size / 64, [], (inner) => [inner]),
    deepObject: nest(size / 64, {}, (inner) => ({ cause: inner })),
    longChain: nest(size / 128, {}, (inner) => Object.create(inner)),
    proxyChain: nest(size / 128, () => {}, (inner) => new Proxy(inner, {})),
    boundChain: nest(size / 256, function () {}, (inner) => inner.bind(null, 1)),
  }),
  ...fresh({
    revokedProxy: () => revoked.proxy,
    bigError: () => new AggregateError([], prose, { cause: numbers }),
    bigUrl: () => Object.assign(new URL("https://a.example/"), { hash: "a".repeat(size / 8) }),
    longSegments: () => new Intl.Segmenter("en", { granularity: "sentence" }).segment(prose),
    wordIterator: () => words.values(),
    emptyMatches: () => /(?:)/g,
    cycle() {
      const array = [{}];
      return (array[0].self = array);
    },
  }),
  ...fresh(
    {
      holes: () => new Array(LONGEST),
      sparse: () => Object.assign([], { 5: "a", [LONGEST - 2]: "b" }),
      arrayLike: () => ({ length: 2 ** 53 - 1, raw: { length: 2 ** 53 - 1 }, 0: "a" }),
      claimsLength: () => new Proxy([], { get: (target, key) => (key === "length" ? LONGEST : target[key]), has: () => true }),
      doubling: () => nest(40, [], (inner) => [inner, inner]),
      endlessWords: () => forever((index) => `k${index}`),
      endlessPairs: () => forever((index) => [index, index]),
      endlessNative: () => new Array(LONGEST).keys(),
      endlessSetLike: () => ({ size: Infinity, has: Boolean, keys: () => new Array(LONGEST).keys() }),
      endlessPrototypes() {
        const proxy = new Proxy({}, { getPrototypeOf: () => proxy });
        return proxy;
      },
      backtracking: () => /(.*)*(.+)+\0/gs,
    },
    { endless: true },
  ),
];

/** The receiver and arguments of the call in hand, for the subjects that change them. */
export const victims = [];

/** Empties or shrinks a value in whatever way its class has, and reuses the memory. */
function wreck(value) {
  if (Object(value) !== value || value === revoked.proxy) return;
  const buffer = ArrayBuffer.isView(value) ? value.buffer : value;
  if (buffer instanceof ArrayBuffer && buffer.resizable && buffer.byteLength > 1) buffer.resize(1);
  else if (buffer instanceof ArrayBuffer && !buffer.detached) buffer.transfer(0);
  else if (Array.isArray(value)) Reflect.set(value, "length", 0);
  else if (value instanceof Map || value instanceof Set) value.clear();
  else if (value instanceof RegExp) value.compile("(a)(b)(c)|(?<name>)", "g");
  else if (value instanceof URLSearchParams) [...value.keys()].slice(0, 9).forEach((key) => value.delete(key));
  else if (Object.getPrototypeOf(value) === Object.prototype) for (const key of ["a", "b", "0"]) delete value[key];
  list(64, () => [1.5, "a"]);
}

function grow(value) {
  if (Array.isArray(value)) value.push(1, "a", {});
  else if (value instanceof Map) value.set({}, 1);
  else if (value instanceof Set) value.add({});
  else if (value instanceof URLSearchParams) value.append("a", "b");
  else if (ArrayBuffer.isView(value) && value.buffer.resizable) value.buffer.resize(value.buffer.maxByteLength);
}

/** A function that is also a number, a list, options and a species, and that acts whenever it is used as any of them. */
function meddler(act) {
  const meddle = (result) => (victims.filter((victim) => victim !== proxy).forEach(act), result);
  const proxy = new Proxy(function () {}, {
    apply: () => meddle(1),
    get(target, key) {
      if (key === Symbol.toPrimitive) return () => meddle(2);
      return meddle({ length: 3, size: 3, has: proxy, keys: () => [1, 2].values(), 0: proxy, 1: 1, 2: 1 }[key]);
    },
  });
  return proxy;
}

export const meddlers = [
  ...fresh({ wrecker: () => meddler(wreck) }),
  ...fresh({ grower: () => meddler(grow) }, { endless: true }),
  ...fresh({
    wreckingElements: () => list(40, (index) => ({ toString: meddler(wreck), toJSON: meddler(wreck), index })),
    wreckingGetters: () => Object.defineProperty({ a: 1, b: [2] }, "0", { get: meddler(wreck), enumerable: true }),
  }),
];

const key = await crypto.subtle.importKey("raw", new Uint8Array(8), { name: "HMAC", hash: "SHA-256" }, true, ["sign", "verify"]);
const resizable = () => new ArrayBuffer(64, { maxByteLength: 4096 });

/** A small instance of each class whose constructor needs arguments, or that has none. */
export const samples = fresh({
  object: () => ({ a: 1, b: [2] }),
  array: () => list(40, (index) => 40 - index),
  string: () => "a,b a",
  number: () => 1.5,
  bigint: () => 5n,
  symbol: () => Symbol(),
  function: () => function () {},
  regexp: () => /(?<name>a)|/g,
  map: () => new Map([[1, 2], ["a", 3]]),
  set: () => new Set([1, "a", 2]),
  weakRef: () => new WeakRef({}),
  registry: () => new FinalizationRegistry(() => {}),
  promise: () => Promise.resolve(1),
  buffer: resizable,
  view: () => new DataView(resizable()),
  uint8: () => new Uint8Array(resizable()),
  float64: () => new Float64Array(8),
  smallNodeBuffer: () => Buffer.from(resizable()),
  arrayIterator: () => [1, 2].values(),
  stringIterator: () => "ab"[Symbol.iterator](),
  mapIterator: () => new Map([[1, 2]]).entries(),
  setIterator: () => new Set([1]).values(),
  matchIterator: () => "aa".matchAll(/a/g),
  helper: () => [1, 2].values().map(String),
  wrappedIterator: () => Iterator.from({ next: () => ({}) }),
  generator: () => forever(String).take(2),
  bareGenerator: () => (function* () { yield 1; })(),
  asyncGenerator: () => (async function* () { yield 1; })(),
  timer: () => setTimeout(() => {}, 1e6),
  url: () => new URL("https://a.example/b?c=d"),
  query: () => new URLSearchParams("a=1&b=2&a=3"),
  queryIterator: () => new URLSearchParams("a=1").keys(),
  event: () => new Event("a"),
  customEvent: () => new CustomEvent("a"),
  signal: () => new AbortController().signal,
  key: () => key,
  segments: () => new Intl.Segmenter().segment("a b"),
  segmentIterator: () => new Intl.Segmenter().segment("a b")[Symbol.iterator](),
});

/** Ordinary arguments, which let a call get as far as its hostile one. */
export const fillers = Object.fromEntries(
  fresh({
    a: () => "a",
    empty: () => "",
    pattern: () => "$`$'",
    zero: () => 0,
    one: () => 1,
    callback: () => (value) => value,
    native: () => Boolean,
    options: () => ({}),
    locale: () => "en",
    digest: () => "SHA-256",
    base64: () => "base64",
    hex: () => "hex",
    anyCharacter: () => /[^]/g,
  }).map((filler) => [filler.name, filler]),
);
