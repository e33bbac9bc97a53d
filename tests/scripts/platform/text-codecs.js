const text = "aé€😀";
const bytes = new TextEncoder().encode(text);
assert.equal(bytes.toHex(), "61c3a9e282acf09f9880");
assert.equal(new TextEncoder().encodeInto(text, new Uint8Array(8)), { read: 3, written: 6 });

// However a stream is cut, it decodes as it does whole.
const random = seededRandom(5);
for (const label of ["utf-8", "utf-16le", "utf-16be"]) {
  for (let round = 0; round < 100; round++) {
    const data = Uint8Array.from({ length: 12 }, () => [0x41, 0xd8, 0xdc, 0xe2, 0xf0, 0x9f, 0x82, 0xff, 0xfe][Math.floor(random() * 9)]);
    const decoder = new TextDecoder(label);
    const pieces = Array.from(data, (_, at) => decoder.decode(data.subarray(at, at + 1), { stream: true }));
    assert.equal(pieces.join("") + decoder.decode(), new TextDecoder(label).decode(data));
  }
}

const marked = Uint8Array.of(0xef, 0xbb, 0xbf, 0x41);
assert.equal([new TextDecoder().decode(marked), new TextDecoder("utf8", { ignoreBOM: true }).decode(marked)], ["A", "\uFEFFA"]);
assert.equal(new TextDecoder(" Latin1 ").decode(Uint8Array.of(0x80, 0xe9)), "€é");
assert.throws(TypeError, () => new TextDecoder("utf-8", { fatal: true }).decode(bytes.subarray(0, 2)), "not valid");
assert.throws(RangeError, () => new TextDecoder("shift_jis"), "utf-16le");

assert.equal([btoa("é?>"), atob(" 6T 8+ "), atob("YQ")], ["6T8+", "é?>", "a"]);
for (const bad of [() => btoa("€"), () => atob("Y"), () => atob("6T8-")])
  assert.equal(assert.throws(DOMException, bad).name, "InvalidCharacterError");
