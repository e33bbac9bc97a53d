// The web's and Node's globals, with wrong arguments too. An error is compared by its name and code.
import { code, raw } from "../random.mjs";
import { SCRIPTS } from "../values.mjs";

const CHARACTERS = [..."abcXYZ019 +/=-_%&?#é€\0\n", "😀", "\ud83d", "\udc00", "\ufeff", "ff", "=="];
const ENCODINGS = [undefined, "utf8", "UTF-8", "hex", "base64", "base64url", "latin1", "binary", "ascii", "utf16le", "ucs2", "utf32"];
const text = (random) => random.text(0, 10, random.pick([CHARACTERS, [..."0123456789abcdefABCDEF"], [..."AQgw+/z9= "]]));
const byte = (random) => (random.chance(0.5) ? random.integer(0, 255) : random.pick([0, 0x41, 0x80, 0xbf, 0xc3, 0xe2, 0xed, 0xa0, 0xf0, 0x9f, 0xd8, 0xdc, 0xff, 0xfe]));
const bytes = (random, most = 12) => random.list(0, most, () => byte(random));
const buffer = (random) => raw(code`Buffer.from(${bytes(random)})`);
const offset = (random) => (random.chance(0.85) ? random.integer(0, 8) : random.pick([undefined, -1, -3, 1.5, 100, NaN, null]));
const several = (random, most, make) => raw(random.list(0, most, () => code`${make(random)}`).join(", "));

function bufferNumber(random) {
  const order = random.pick("LE BE");
  const type = random.pick(["UInt8", "Int8", "Uint8", ...["UInt16", "Int16", "UInt32", "Int32", "Float", "Double", "BigInt64", "BigUInt64", "Int", "UInt"].map((name) => name + order)]);
  const rest = raw(code`${offset(random)}, ${random.integer(0, 7)}`);
  const value = random.integer(-1, 2) * random.integer(0, 2 ** random.integer(1, 50));
  if (random.chance(0.5)) return code`${buffer(random)}.read${raw(type)}(${rest})`;
  return code`((b) => [b.write${raw(type)}(${type.startsWith("Big") ? BigInt(value) : value + random.pick([0, 0, 0.5])}, ${rest}), b])(Buffer.alloc(12))`;
}

export function Buffers(random) {
  const encoding = random.pick(ENCODINGS);
  const needle = () => random.pick([byte(random), random.text(0, 1, CHARACTERS), raw(code`Buffer.from(${bytes(random, 1)})`)]);
  return random.pick([
    () => code`Buffer.from(${text(random)}, ${encoding})`,
    () => code`Buffer.from(${raw(random.pick(["[1.5, -1, 256, '7']", "new Uint16Array([1, 258])", "{ type: 'Buffer', data: [1] }", "{ length: 2 }", "5", "null", "{}", "new String('a')"]))})`,
    () => code`Buffer.from(new Uint8Array(${bytes(random)}).buffer, ${several(random, 2, offset)})`,
    () => code`Buffer.byteLength(${/hex|base64/.test(encoding) ? Buffer.from(bytes(random)).toString(encoding) : text(random)}, ${encoding})`,
    () => code`Buffer.alloc(${offset(random)}, ${needle()})`,
    () => code`Buffer.concat([${several(random, 3, buffer)}], ${several(random, 1, offset)})`,
    () => code`${buffer(random)}.toString(${encoding}, ${several(random, 2, offset)})`,
    () => code`${buffer(random)}.${raw(random.pick("slice subarray"))}(${several(random, 2, offset)})`,
    () => code`${buffer(random)}.${raw(random.pick("indexOf lastIndexOf includes fill"))}(${needle()}, ${several(random, 1, offset)})`,
    () => code`${buffer(random)}.${raw(random.pick("compare equals"))}(${buffer(random)}, ${several(random, 4, offset)})`,
    () => code`${buffer(random)}.${raw(random.pick("swap16 swap32 swap64 toJSON reverse toLocaleString"))}()`,
    () => code`((b) => [b.write(${text(random)}, ${raw(random.list(0, 2, () => code`${offset(random)}, `).join(""))}${encoding}), b])(Buffer.alloc(9))`,
    () => code`((b) => [${buffer(random)}.copy(b, ${several(random, 3, offset)}), b])(Buffer.alloc(6))`,
    () => bufferNumber(random),
    () => bufferNumber(random),
  ])();
}

export function TextCodecs(random) {
  const label = random.pick([undefined, "utf-8", " UTF8", "utf-16le", "utf-16", "utf-16be", "latin1", "ascii", "windows-1252"]);
  const decoder = raw(code`new TextDecoder(${label}, ${random.options(0.3, { fatal: [true, false], ignoreBOM: [true, false] })})`);
  const valid = Buffer.from(text(random), random.pick("utf8 utf16le"));
  const data = random.chance(0.5) ? [...valid] : bytes(random);
  const cut = random.integer(0, data.length);
  return random.pick([
    () => code`${decoder}.decode(new Uint8Array(${data}))`,
    () => code`((d) => d.decode(new Uint8Array(${data.slice(0, cut)}), { stream: true }) + d.decode(new Uint8Array(${data.slice(cut)})))(${decoder})`,
    () => code`((d) => [d.encoding, d.fatal, d.ignoreBOM])(${decoder})`,
    () => code`new TextEncoder().encode(${text(random)})`,
    () => code`((b) => [new TextEncoder().encodeInto(${text(random)}, b), b])(new Uint8Array(${random.integer(0, 9)}))`,
    () => code`${raw(random.pick("atob btoa"))}(${text(random)})`,
  ])();
}

function cloneable(random, depth) {
  const inner = () => cloneable(random, depth - 1);
  const leaves = ["1", "-0", "NaN", "5n", "'é'", "null", "undefined", "new Date(5)", "/a/gi", "Object(1)", "Object('s')", "Object(2n)", "new Uint16Array([1, 2]).subarray(1)",
    "new ArrayBuffer(2)", "new DataView(new ArrayBuffer(4), 1)", "new RangeError('r')", "new DOMException('m', 'AbortError')", "new (class A { a = 1 })()", "[1, , 3]",
    "Object.create(null)", "({ get a() { return 1 } })", "Object.assign(new Error('e'), { name: 'Custom' })", "Buffer.alloc(2)"];
  const refused = ["() => 1", "Symbol()", "new WeakMap()", "Promise.resolve()", "new Proxy({}, {})", "new URL('a:b')", "[].values()"];
  if (depth === 0 || random.chance(0.3)) return random.pick(random.chance(0.97) ? leaves : refused);
  return random.pick([
    () => `[${random.list(0, 3, inner)}]`,
    () => `({ b: ${inner()}, 1: ${inner()} })`,
    () => `new Map([[${inner()}, ${inner()}]])`,
    () => `new Set([${random.list(0, 3, inner)}])`,
    () => `new TypeError("t", { cause: ${inner()} })`,
    () => `((o) => (o.self = [o], o))({ a: ${inner()} })`,
  ])();
}

export const StructuredClone = (random) => `structuredClone(${cloneable(random, 3)})`;

export function Crypto(random) {
  const hash = random.pick("SHA-1 SHA-256 SHA-384 SHA-512 sha-256");
  const data = raw(code`new TextEncoder().encode(${text(random).repeat(random.integer(0, 30))})`);
  const usages = random.pick([["sign"], ["sign", "verify"], ["verify"], [], ["encrypt"]]);
  const algorithm = { name: "HMAC", hash: random.pick([hash, { name: hash }]) };
  const key = raw(code`crypto.subtle.importKey("raw", new Uint8Array(${bytes(random, 140)}), ${algorithm}, ${random.chance(0.7)}, ${usages})`);
  return random.pick([
    () => code`crypto.subtle.digest(${random.pick([hash, { name: hash }, "MD5"])}, ${data})`,
    () => code`${key}.then((key) => crypto.subtle.sign("HMAC", key, ${data}))`,
    () => code`${key}.then(async (key) => crypto.subtle.verify("HMAC", key, await crypto.subtle.sign("HMAC", key, ${data}), ${random.pick([data, buffer(random)])}))`,
    () => code`${key}.then((key) => crypto.subtle.exportKey("raw", key))`,
    () => code`${key}.then((key) => [key.type, key.extractable, key.usages, key.algorithm.name, key.algorithm.hash, key.algorithm.length])`,
    () => code`crypto.getRandomValues(new ${raw(random.pick("Uint8Array Int32Array BigUint64Array Float32Array Array"))}(${random.pick([0, 5, 16384, 65537])})).length`,
  ])();
}

const QUERY = [..."aabc==&&+ ?#é😀;~*'", "%20", "%C3%A9", "%zz", "%", "%ff"];

export function SearchParams(random) {
  const word = () => random.text(0, 2, QUERY);
  const pairs = random.list(0, 3, () => [word(), random.pick([word(), 1, null, [1, 2]])]);
  const start = random.pick([random.text(0, 12, QUERY), pairs, Object.fromEntries(pairs), undefined, null, [[word()]]]);
  const method = () => raw(random.pick("append set delete get getAll has sort keys values"));
  const steps = random.list(1, 4, () => code`p.${method()}(...${random.list(random.chance(0.8) ? 2 : 0, 2, word)})`);
  if (random.chance(0.3)) return code`((u, p = u.searchParams) => [${raw(steps.join(", "))}, u.href])(new URL(${`http://h/?${random.text(0, 9, QUERY)}`}))`;
  return code`((p) => [${raw(steps.join(", "))}, p, p.size, String(p)])(new URLSearchParams(${start}))`;
}

export function URLs(random) {
  const pieces = [..."//\\..:@?#[]% \tab1|^`{é", "..", "%2e", "%41", "example.com", "0x7f.1", "[::1]", ":80", ":443", "C:", "xn--", ...random.pick(SCRIPTS).slice(0, 3)];
  const url = () => random.pick(["http://", "HTTPS://", "file://", "ws:", "custom://", "mailto:", "blob:https://", "", "/"]) + random.pick(["host", "host/", ""]) + random.text(0, 7, pieces);
  const member = raw(random.pick("href protocol username password host hostname port pathname search hash"));
  const report = raw("[u.href, u.origin, u.host, u.pathname, u.search, u.hash]");
  if (random.chance(0.6)) return code`((u) => u && ${report})(URL.parse(${url()}, ${random.pick([undefined, "https://base/a/b?q", "file:///C:/a", "custom://h/p"])}))`;
  return code`((u) => u && (u.${member} = ${random.pick([random.text(0, 4, pieces), "https", "8080", url()])}, ${report}))(URL.parse(${url()}))`;
}
