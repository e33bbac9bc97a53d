// One or more expressions for each of ECMAScript's builtins, as [name, expression]. What follows a space in a name tells
// variants apart. An expression that uses one of DATA's names is timed at each size.

/** Each is made with `n` elements, members or words. */
export const DATA = {
  ints: "list((i) => (i * 7919) % 100003)",
  doubles: "list((i) => ((i * 7919) % 100003) / 7)",
  words: "list(word)",
  records: "list((i) => ({ id: i, name: word(i), score: (i * 31) % 97, tags: [word(i + 1)] }))",
  nested: "list((i) => [i, i + 1])",
  pairs: "list((i) => [word(i), i])",
  dictionary: "Object.fromEntries(list((i) => [word(i), i]))",
  byId: "Object.fromEntries(list((i) => [(i * 7919) % 100003, i]))",
  frozen: "Object.freeze(Object.fromEntries(list((i) => [word(i), i])))",
  descriptors: "Object.fromEntries(list((i) => [word(i), { value: i, enumerable: true }]))",
  map: "new Map(list((i) => [word(i), i]))",
  set: "new Set(list(word))",
  otherSet: "new Set(list((i) => word(i * 2)))",
  text: "list(word).join(' ')",
  wide: "list((i) => word(i) + (i % 4 ? '' : 'é東')).join(' ')",
  escaped: "encodeURIComponent(list(word).join(' é'))",
  padded: "' '.repeat(n) + 'a' + ' '.repeat(n)",
  json: "JSON.stringify(list((i) => ({ id: i, name: word(i), score: i / 8 })))",
  bytes: "Uint8Array.from(list((i) => i * 31))",
  floats: "Float64Array.from(list((i) => (i * 7919) % 100003))",
  hex: "'c0'.repeat(n)",
  base64: "'QUJD'.repeat(n)",
  big: "7n ** BigInt(n * 3)",
  bigText: "'7'.repeat(n * 2)",
  size: "n",
};

/** The same at every size. */
export const CONSTANTS = {
  point: "{ x: 1, y: 2, label: 'a' }",
  date: "new Date(1.7e12)",
  view: "new DataView(new ArrayBuffer(16))",
  regexp: "/[a-f]\\d+/",
  add: "function (a, b) { return a + b }",
  symbol: "Symbol.for('a')",
  weakMap: "new WeakMap([[point, 1]])",
  weakSet: "new WeakSet([point])",
  reference: "new WeakRef(point)",
  registry: "new FinalizationRegistry(add)",
  proxy: "new Proxy(point, { get: (target, key) => target[key] })",
  error: "new Error('a')",
  promise: "Promise.resolve(1)",
  never: "() => false",
  always: "() => true",
  same: "(value) => value",
  count: "function* (end) { for (let i = 0; i < end; i++) yield i }",
};

const words = (text) => text.trim().split(/\s+/);
const each = (holder, names, expression) => words(names).map((name) => [`${holder}.${name}`, expression(name)]);
const table = (holder, text) =>
  text
    .trim()
    .split(/\n\s*/)
    .map((line) => /^(.*?): (.*)$/.exec(line))
    .map(([, name, expression]) => [name === "new" ? holder : name.startsWith("new ") ? holder + name.slice(3) : `${holder}.${name}`, expression]);

const sequence = (holder, items) => [
  ...each(holder, "find findIndex findLast findLastIndex some forEach", (name) => `${items}.${name}(never)`),
  ...each(holder, "every filter", (name) => `${items}.${name}(always)`),
  ...each(holder, "reduce reduceRight", (name) => `${items}.${name}(add)`),
  ...each(holder, "includes indexOf lastIndexOf", (name) => `${items}.${name}(-1)`),
  ...each(holder, "keys values entries", (name) => `[...${items}.${name}()]`),
  ...each(holder, "join toString toReversed toSorted slice", (name) => `${items}.${name}()`),
  ...each(holder, "reverse sort", (name) => `${items}.slice().${name}()`),
  ...table(holder, `at: ${items}.at(-1)
    map: ${items}.map(same)
    with: ${items}.with(1, 2)
    fill: ${items}.slice().fill(1)
    copyWithin: ${items}.slice().copyWithin(0, 2)
    sort by number: ${items}.slice().sort((a, b) => a - b)`),
];

export const CASES = [
  ...sequence("Array.prototype", "ints"),
  ...table("Array.prototype", String.raw`concat: ints.concat(words, 1)
    flat: nested.flat()
    flatMap: nested.flatMap(same)
    includes a string: words.includes("absent0")
    join strings: words.join(", ")
    join doubles: doubles.join()
    pop: { const copy = ints.slice(); while (copy.length) copy.pop() }
    push: { const copy = []; for (const one of ints) copy.push(one) }
    push spread: [].push(...ints)
    shift: { const copy = ints.slice(); while (copy.length) copy.shift() }
    unshift: ints.slice().unshift(1, 2)
    unshift in a loop: { const copy = []; for (const one of ints) copy.unshift(one) }
    splice: ints.slice().splice(1, 2, 3)
    toSpliced: ints.toSpliced(1, 2, 3)
    sort strings: words.slice().sort()
    sort records: records.slice().sort((a, b) => b.score - a.score)
    sort by a call: records.slice().sort((a, b) => same(b.score) - same(a.score))
    sort by less: words.slice().sort((a, b) => (a < b ? -1 : 1))
    sort by locale: words.slice().sort((a, b) => a.localeCompare(b)).length`),
  ...table("Array", `new: new Array(size).fill(0)
    from: Array.from(ints)
    from a length: Array.from({ length: size }, (_, i) => i)
    from a set: Array.from(set)
    from a string: Array.from(text)
    from with a map: Array.from(ints, same)
    isArray: Array.isArray(point)
    of: Array.of(1, 2, 3)`),
  ...sequence("TypedArray.prototype", "floats"),
  ...table("TypedArray.prototype", `set: new Float64Array(size).set(floats)
    set from an array: new Float64Array(size).set(ints)
    set from another type: new Float64Array(size).set(bytes)
    sort bytes: bytes.slice().sort()
    indexOf a byte: bytes.indexOf(256)
    subarray: floats.subarray(1).length`),
  ...each("TypedArray.prototype", "length byteLength byteOffset buffer", (name) => `floats.${name}`),
  ...table("TypedArray", `new: new Int32Array(size)
    new from an array: new Int32Array(ints)
    from: Int32Array.from(ints)
    of: Int32Array.of(1, 2, 3)`),
  ...table("Uint8Array", `fromBase64: Uint8Array.fromBase64(base64)
    fromHex: Uint8Array.fromHex(hex)
    prototype.toBase64: bytes.toBase64()
    prototype.toHex: bytes.toHex()
    prototype.setFromBase64: bytes.slice().setFromBase64(base64)
    prototype.setFromHex: bytes.slice().setFromHex(hex)`),
  ...table("ArrayBuffer", `new: new ArrayBuffer(size)
    isView: ArrayBuffer.isView(view)
    prototype.slice: floats.buffer.slice(8)
    prototype.resize: new ArrayBuffer(8, { maxByteLength: size }).resize(size)`),
  ...each("ArrayBuffer.prototype", "transfer transferToFixedLength", (name) => `new ArrayBuffer(size).${name}()`),
  ...each("ArrayBuffer.prototype", "byteLength maxByteLength resizable detached", (name) => `view.buffer.${name}`),
  ["DataView", "new DataView(view.buffer)"],
  ...each("DataView.prototype", "buffer byteLength byteOffset", (name) => `view.${name}`),
  ...words("Int8 Uint8 Int16 Uint16 Int32 Uint32 Float16 Float32 Float64 BigInt64 BigUint64").flatMap((type) => [
    [`DataView.prototype.get${type}`, `view.get${type}(1)`],
    [`DataView.prototype.set${type}`, `view.set${type}(1, ${type.startsWith("Big") ? "0n" : "0"})`],
  ]),

  ...each("String.prototype", "at charAt charCodeAt codePointAt", (name) => `"abcdef".${name}(3)`),
  ...each("String.prototype", "slice substring substr", (name) => `text.${name}(3, 30)`),
  ...each("String.prototype", "includes indexOf lastIndexOf startsWith endsWith", (name) => `text.${name}("absent")`),
  ...each("String.prototype", "trim trimStart trimEnd", (name) => `padded.${name}()`),
  ...each("String.prototype", "padStart padEnd", (name) => `"7".${name}(size, "0")`),
  ...each("String.prototype", "toLowerCase toUpperCase toLocaleLowerCase toLocaleUpperCase normalize toString valueOf", (name) => `text.${name}()`),
  ...each("String.prototype", "isWellFormed toWellFormed", (name) => `wide.${name}()`),
  ...each("String.prototype", "anchor big blink bold fixed fontcolor fontsize italics link small strike sub sup", (name) => `"a".${name}("b")`),
  ...table("String.prototype", String.raw`toUpperCase wide: wide.toUpperCase()
    normalize apart: wide.normalize("NFD")
    concat: text.concat("a", text).charCodeAt(0)
    repeat: "ab".repeat(size)
    localeCompare: "apple".localeCompare("apricot")
    match: text.match(/(\w+) (\w+)$/)
    match all: text.match(/\w+/g)
    match wide: wide.match(/\p{L}+/gu)
    matchAll: [...text.matchAll(/([a-z]+)(\d+)/g)]
    search: text.search(/\d{9}|absent/i)
    replace: text.replace("a", "b")
    replace a class: text.replace(/[aeiou]/g, "")
    replace spaces: wide.replace(/\s+/g, " ")
    replace with groups: text.replace(/([a-z]+)(\d+)/g, "$2$1")
    replace with a function: text.replace(/\b\w/g, same)
    replaceAll: text.replaceAll(" ", "_")
    split: text.split(" ")
    split wide: wide.split(" ")
    split into units: text.split("")
    split by a pattern: text.split(/\s+/)
    [Symbol.iterator]: [...text]`),
  ...table("String", `new: String(12345)
    new a double: String(0.1 + 0.2)
    fromCharCode: String.fromCharCode(...bytes)
    fromCodePoint: String.fromCodePoint(...bytes)
    raw: String.raw({ raw: words }, 1, 2)`),
  ...table("RegExp", String.raw`new: new RegExp("^[a-f]+\\d{2,}$", "i").flags
    new unseen: void new RegExp("^(?:a|b)[c-f]+" + Math.random())
    escape: RegExp.escape(text)
    prototype.exec: regexp.exec("xyz abc123")
    prototype.exec in a loop: { const all = /\d+/g; while (all.exec(text)); }
    prototype.test: regexp.test("xyz abc123")
    prototype.test words: words.filter((word) => /token|secret|^ba/i.test(word))
    prototype.test an address: /^[^\s@]+@[^\s@]+\.[^\s@]+$/.test("someone@example.com")
    prototype.compile: /a/.compile("b").source
    prototype.toString: regexp.toString()`),
  ...each("RegExp.prototype", "source flags global ignoreCase multiline dotAll unicode unicodeSets sticky hasIndices", (name) => `regexp.${name}`),

  ...each("Object", "keys values entries getOwnPropertyNames getOwnPropertySymbols getOwnPropertyDescriptors", (name) => `Object.${name}(dictionary)`),
  ...each("Object", "freeze seal preventExtensions", (name) => `Object.${name}({ ...dictionary })`),
  ...each("Object", "isFrozen isSealed isExtensible", (name) => `Object.${name}(frozen)`),
  ...each("Object", "hasOwn getOwnPropertyDescriptor is", (name) => `Object.${name}(point, "y")`),
  ...table("Object", `new: Object(1)
    keys by id: Object.keys(byId)
    values by id: Object.values(byId)
    entries by id: Object.entries(byId)
    keys of an array: Object.keys(ints)
    freeze an array: Object.freeze(ints.slice())
    assign: Object.assign({}, dictionary)
    assign several: Object.assign({}, point, { z: 3 }, { x: 4 })
    fromEntries: Object.fromEntries(pairs)
    fromEntries of a map: Object.fromEntries(map)
    groupBy: Object.groupBy(records, (record) => record.score)
    create: Object.create(point)
    defineProperty: Object.defineProperty({}, "a", { value: 1, enumerable: true })
    defineProperties: Object.defineProperties({}, descriptors)
    getPrototypeOf: Object.getPrototypeOf(point)
    setPrototypeOf: Object.setPrototypeOf({ a: 1 }, point)
    prototype.__proto__: point.__proto__
    prototype.__defineGetter__: ({}).__defineGetter__("a", same)
    prototype.__defineSetter__: ({}).__defineSetter__("a", same)`),
  ...each("Object.prototype", "hasOwnProperty propertyIsEnumerable isPrototypeOf toString toLocaleString valueOf __lookupGetter__ __lookupSetter__", (name) => `point.${name}("y")`),
  ...each("Reflect", "get has getOwnPropertyDescriptor getPrototypeOf isExtensible", (name) => `Reflect.${name}(point, "y")`),
  ...each("Reflect", "set deleteProperty preventExtensions", (name) => `Reflect.${name}({ y: 1, z: 2 }, "y", 1)`),
  ...table("Reflect", `apply: Reflect.apply(add, null, [1, 2])
    construct: Reflect.construct(add, [1, 2])
    defineProperty: Reflect.defineProperty({}, "a", { value: 1 })
    setPrototypeOf: Reflect.setPrototypeOf({}, point)
    ownKeys: Reflect.ownKeys(dictionary)`),
  ...table("Proxy", `new: new Proxy(point, point)
    new and a trap: proxy.y
    new and no traps: Object.keys(new Proxy(dictionary, {}))
    revocable: Proxy.revocable(point, point).revoke()`),
  ...table("Function", `new: Function("a", "return a + 1")(1)
    prototype.apply: add.apply(null, [1, 2])
    prototype.call: add.call(null, 1, 2)
    prototype.bind: add.bind(null, 1)(2)
    prototype.toString: add.toString()`),

  ...table("Map", `new: new Map(pairs)
    new from a map: new Map(map)
    groupBy: Map.groupBy(records, (record) => record.score)
    prototype.get: { for (const word of words) map.get(word) }
    prototype.has: { for (const one of ints) map.has(one) }
    prototype.set: { const copy = new Map(); for (const one of ints) copy.set(one, one) }
    prototype.set objects: { const copy = new Map(); for (const one of records) copy.set(one, 1) }
    prototype.delete: { const copy = new Map(map); for (const word of words) copy.delete(word) }
    prototype.getOrInsert: { for (const word of words) map.getOrInsert(word, 1) }
    prototype.getOrInsertComputed: { for (const word of words) map.getOrInsertComputed(word, same) }`),
  ...table("Set", `new: new Set(words)
    new of numbers: new Set(ints)
    prototype.has: { for (const word of words) set.has(word) }
    prototype.add: { const copy = new Set(); for (const word of words) copy.add(word) }
    prototype.delete: { const copy = new Set(set); for (const word of words) copy.delete(word) }`),
  ...["Map", "Set"].flatMap((type) => [
    ...each(`${type}.prototype`, "keys values entries", (name) => `[...${type.toLowerCase()}.${name}()]`),
    ...table(`${type}.prototype`, `forEach: ${type.toLowerCase()}.forEach(same)
      clear: new ${type}(${type.toLowerCase()}).clear()
      size: ${type.toLowerCase()}.size`),
  ]),
  ...each("Set.prototype", "union intersection difference symmetricDifference isDisjointFrom", (name) => `set.${name}(otherSet)`),
  ...each("Set.prototype", "isSubsetOf isSupersetOf", (name) => `set.${name}(set)`),
  ...table("WeakMap", `new: { const copy = new WeakMap(); for (const one of records) copy.set(one, 1) }`),
  ...table("WeakSet", `new: new WeakSet(records)`),
  ...each("WeakMap.prototype", "get has set getOrInsert", (name) => `weakMap.${name}(point, 1)`),
  ...each("WeakSet.prototype", "has add", (name) => `weakSet.${name}(point)`),
  ["WeakMap.prototype.getOrInsertComputed", "weakMap.getOrInsertComputed(point, same)"],
  ["WeakMap.prototype.delete", "weakMap.delete(add)"],
  ["WeakSet.prototype.delete", "weakSet.delete(add)"],
  ...table("WeakRef", "new: new WeakRef(point)\n prototype.deref: reference.deref()"),
  ...table("FinalizationRegistry", `new: new FinalizationRegistry(add)
    prototype.register: (registry.register(point, 1, add), registry.unregister(add))
    prototype.unregister: registry.unregister(add)`),

  ...each("Iterator.prototype", "map filter", (name) => `ints.values().${name}(always).toArray()`),
  ...each("Iterator.prototype", "forEach some find", (name) => `ints.values().${name}(never)`),
  ...table("Iterator", `new: new (class extends Iterator {})()
    from: Iterator.from(ints).next()
    concat: Iterator.concat(ints, words).toArray()
    zip: Iterator.zip([ints, words]).toArray()
    zipKeyed: Iterator.zipKeyed({ ints, words }).toArray()
    prototype.includes: ints.values().includes(-1)
    prototype.chunks: ints.values().chunks(4).toArray()
    prototype.windows: ints.values().windows(2).toArray()
    prototype.every: ints.values().every(always)
    prototype.reduce: ints.values().reduce(add)
    prototype.flatMap: nested.values().flatMap(same).toArray()
    prototype.take: ints.values().take(size).toArray()
    prototype.drop: ints.values().drop(size - 1).next()
    prototype.toArray: count(size).toArray()`),
  ...["DisposableStack", "AsyncDisposableStack"].flatMap((type) => [
    [type, `new ${type}()`],
    ...table(`${type}.prototype`, `use: new ${type}().use({ [Symbol.dispose]: same })
      adopt: new ${type}().adopt(1, same)
      defer: new ${type}().defer(same)
      move: new ${type}().move()
      disposed: new ${type}().disposed`),
  ]),
  ["DisposableStack.prototype.dispose", "new DisposableStack().dispose()"],
  ["AsyncDisposableStack.prototype.disposeAsync", "await new AsyncDisposableStack().disposeAsync()"],
  ["Array.fromAsync", "await Array.fromAsync(ints)"],
  ...each("Promise", "all allSettled any race", (name) => `await Promise.${name}(ints)`),
  ...each("Promise.prototype", "then catch finally", (name) => `await promise.${name}(same)`),
  ...table("Promise", `new: await new Promise((resolve) => resolve(1))
    resolve: await Promise.resolve(1)
    reject: await Promise.reject(1).catch(same)
    try: await Promise.try(same, 1)
    withResolvers: Promise.withResolvers().resolve(1)`),

  ...table("JSON", `parse: JSON.parse(json)
    parse with a reviver: JSON.parse(json, (key, value) => value)
    stringify: JSON.stringify(records)
    stringify indented: JSON.stringify(records, null, 2)
    stringify with a replacer: JSON.stringify(records, (key, value) => value)
    stringify doubles: JSON.stringify(doubles)
    stringify wide text: JSON.stringify(wide)
    stringify a dictionary: JSON.stringify(dictionary)
    stringify by id: JSON.stringify(byId)
    rawJSON: JSON.rawJSON("1")
    isRawJSON: JSON.isRawJSON(point)`),
  ...each("Math", `abs acos asin asinh atan atanh cbrt ceil clz32 cos cosh exp expm1 f16round floor fround log log10 log1p log2 round
    sign sin sinh sqrt tan tanh trunc`, (name) => `Math.${name}(0.625) > 0`),
  ...each("Math", "acosh atan2 hypot imul max min pow", (name) => `Math.${name}(2.5, 3) > 0`),
  ...table("Math", "random: Math.random() < 1\n max spread: Math.max(...ints)\n sumPrecise: Math.sumPrecise(doubles)"),
  ...each("Number", "isFinite isInteger isNaN isSafeInteger", (name) => `Number.${name}(2.5)`),
  ...each("Number", "parseFloat parseInt", (name) => `Number.${name}("1234.56px")`),
  ...each("Number.prototype", "toFixed toPrecision toExponential", (name) => `(1234.5678).${name}(2)`),
  ...table("Number", `new: Number("1234.56")
    prototype.toString: (1234.5678).toString()
    prototype.toString in hex: (123456789).toString(16)
    prototype.toString in radix 36: (0.123456789).toString(36).slice(0, 9)
    prototype.valueOf: (1).valueOf()`),
  ...table("BigInt", `new: BigInt(12345)
    new from text: BigInt(bigText) > 0n
    asIntN: BigInt.asIntN(64, big)
    asUintN: BigInt.asUintN(64, big)
    prototype.toString: big.toString()
    prototype.toString in hex: big.toString(16)
    prototype.valueOf: 1n.valueOf()`),
  ...table("Boolean", "new: Boolean(point)\n prototype.toString: true.toString()\n prototype.valueOf: true.valueOf()"),
  ...table("Symbol", `new: Symbol("a")
    for: Symbol.for("abc")
    keyFor: Symbol.keyFor(symbol)
    prototype.toString: symbol.toString()
    prototype.valueOf: symbol.valueOf()
    prototype.description: symbol.description`),
  ...words("Error EvalError RangeError ReferenceError SyntaxError TypeError URIError").map((type) => [type, `new ${type}("a").message`]),
  ["AggregateError", "new AggregateError(ints).errors"],
  ["SuppressedError", "new SuppressedError(1, 2).error"],
  ...table("Error", `new and its stack: new Error("a").stack.length > 0
    isError: Error.isError(error)
    captureStackTrace: Error.captureStackTrace({})
    prototype.toString: error.toString()`),
  ...table("Date", `new: new Date(2024, 1, 2)
    new from text: new Date("2024-02-03T04:05:06.789Z")
    now: Date.now() > 0
    parse: Date.parse("Feb 3, 2024 04:05:06 GMT")
    UTC: Date.UTC(2024, 1, 2)`),
  ...words("FullYear Month Date Hours Minutes Seconds Milliseconds").flatMap((part) =>
    ["", "UTC"].flatMap((zone) => [
      [`Date.prototype.get${zone}${part}`, `date.get${zone}${part}()`],
      [`Date.prototype.set${zone}${part}`, `new Date(1.7e12).set${zone}${part}(3)`],
    ]),
  ),
  ...each("Date.prototype", "setTime setYear", (name) => `new Date(1.7e12).${name}(3)`),
  ...each("Date.prototype", "getDay getUTCDay getYear getTime getTimezoneOffset valueOf toISOString toJSON toUTCString toDateString", (name) => `date.${name}()`),
  ...each("Date.prototype", "toString toTimeString", (name) => `date.${name}().length > 0`),

  ...words("encodeURI encodeURIComponent escape").map((name) => [name, `${name}(wide)`]),
  ...words("decodeURI decodeURIComponent unescape").map((name) => [name, `${name}(escaped)`]),
  ...words("isNaN isFinite").map((name) => [name, `${name}("12")`]),
  ["eval", "(0, eval)('1 + 2')"],

  ...table("syntax", String.raw`append: { let all = ""; for (const word of words) all += word; all.charCodeAt(0) }
    append and read: { let all = ""; for (const word of words) (all += word).endsWith("a") }
    append units: { let all = ""; for (const unit of text) all += unit; all.charCodeAt(0) }
    prepend: { let all = ""; for (const word of words) all = word + all; all.charCodeAt(0) }
    template: records.map(({ id, name, score }) => ${"`${id}: ${name} (${score / 4})`"})
    spread elements: [...ints, ...words]
    spread members: ({ ...dictionary, last: 1 })
    spread records: records.map((record) => ({ ...record, last: 1 }))
    rest members: records.map(({ id, ...rest }) => rest)
    for in: { for (const key in dictionary) dictionary[key] }
    for of entries: { for (const [key, value] of Object.entries(dictionary)); }
    for of a map: { for (const [key, value] of map); }
    count by key: { const counts = {}; for (const word of words) counts[word] = (counts[word] ?? 0) + 1 }
    count by id: { const counts = {}; for (const one of ints) counts[one] = (counts[one] ?? 0) + 1 }
    delete: { const copy = { ...dictionary }; for (const word of words) delete copy[word] }
    BigInt sum: { let sum = 0n; for (const one of ints) sum = (sum * 31n + BigInt(one)) % 1000000007n }
    BigInt product: big * big > 0n
    BigInt quotient: big / (big >> BigInt(size * 4)) > 0n`),
];
