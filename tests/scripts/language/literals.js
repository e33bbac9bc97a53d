assert.equal([0b101, 0O17, 0xfF, 1_000.5e-1, .5, 5., 1e+2, 017, 089, 09.5, 123456789012345678, 0x1_0n, 10n], [5, 15, 255, 100.05, 0.5, 5, 100, 15, 89, 9.5, 123456789012345680, 16n, BigInt(10)]);
assert.equal([1 / -0, 2 ** -1, 7 >> 1, -1 >>> 28, 1 << 31, 5 & 3 | 8 ^ 1, 4294967296 | 0, 0 / 0, !0, !1, void 0], [-Infinity, 0.5, 3, 15, -2147483648, 9, 0, NaN, true, false, undefined]);

const codes = (text) => Array.from({ length: text.length }, (_, i) => text.charCodeAt(i));
assert.equal(codes("\b\f\n\r\t\v\0\x41\u0042\u{1F600}\q\101\8\400é東"), [8, 12, 10, 13, 9, 11, 0, 65, 66, 0xd83d, 0xde00, 113, 65, 56, 32, 48, 0xe9, 0x6771]);
assert.equal(eval("'a\\\r\nb\\\u2028c\u2029'"), "abc\u2029");
assert.equal(eval("`a\r\nb\rc$ \\``"), "a\nb\nc$ `");

// Texts that differ only far in, or by a trailing NUL, or by their width, are different.
const similar = ["a", "a\0", "\u0061\u0000\0", "sixteen-letters!", "sixteen-letters!1", "sixteen-letters!2", "\u0100", "\0\x01", "let\0"];
assert.equal(new Set(similar).size, similar.length);

// A token may end at any distance from the end of the source, or of a vector.
for (let length = 1; length < 300; length += length < 40 ? 1 : 15) {
  const name = "a".repeat(length), spaces = " ".repeat(length);
  assert.equal(eval(`var ${name}=1,${name}é=2;${spaces}${name}+${name}\\u00e9+${name}`), 4);
  assert.equal(eval(`/*${name}*/'${name}'//${name}`), name);
  assert.equal(eval(`1${spaces}\n${spaces}2/*${name}\u2028*/3//${name}…\u20294`), 4);
  assert.equal(eval(`\`${name}$\${1}\``), `${name}$1`);
}
assert.equal(eval("\ufeff\u00a0\u3000\v\f1 /*/ 2 */ + /**/ 1"), 2);
assert.equal(eval("--> a comment\n1 <!-- another\n --> a third\n+ 1"), 2);
assert.equal(eval("#!shebang\n3"), 3);
var ünï = 1, 𠮷 = 2, a\u{62}c = 3, zero‌width = 4;
assert.equal([\u00fcnï, \u{20BB7}, abc, zero\u200cwidth, { \u0069f: 5 }.if], [1, 2, 3, 4, 5]);

// A slash divides or starts a pattern.
const g = 2;
assert.equal([8 /g/ 2, /[/]\/=/g.source, /=/.test("="), (8) / 2, `${/}/.source}`, g ? .5 : 1, g?.5:1], [2, "[/]\\/=", true, 4, "}", 0.5, 0.5]);
assert(/a/ !== /a/);

const parts = (strings, ...values) => ({ strings, raw: strings.raw, values });
assert.equal(parts`a${1}\n${2}\u{`, { strings: ["a", "\n", undefined], raw: ["a", "\\n", "\\u{"], values: [1, 2] });
const site = () => parts`x`.strings;
assert(site() === site() && site() !== parts`x`.strings && Object.isFrozen(site()));
assert.equal([`${""}`, `${1}${2}`, `${[1, 2]}${{ toString: () => "s", valueOf: () => "v" }}`], ["", "12", "1,2s"]);

assert.equal(Object.keys([, 1, , ...[2, , 3], ,]), ["1", "3", "4", "5"]);
const object = { b: 1, 2: 1, 1n: 1, ["c"]: 1, b: 2, get d() { return 3; }, ...{ e: 4 }, ...null, 1.50: 1, get: 1, async: 1, g };
assert.equal(Object.keys(object), ["1", "2", "b", "c", "d", "e", "1.5", "get", "async", "g"]);
assert.equal([{ __proto__: null }, { __proto__: 1 }, { ["__proto__"]: null }].map((each) => Object.getPrototypeOf(each) === null), [true, false, false]);

// An array that starts with a spread is made at its final size, whatever is spread and whatever follows.
{
  let list = [1, , 3];
  list = [...list, list.length, , ...new Set("ab"), (list = 0)];
  assert.equal(list, [1, undefined, 3, 3, , "a", "b", 0]);
  const copy = [...list];
  copy.push(...[...[]], ...[..."x"]);
  assert.equal([list.length, copy.length, 4 in copy], [8, 9, true]);
}
