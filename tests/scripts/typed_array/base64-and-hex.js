const random = seededRandom(5);
for (let length = 0; length < 40; length++) {
  const bytes = Uint8Array.from({ length }, () => random() * 256);
  const hex = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  assert.equal(bytes.toHex(), hex);
  assert.equal(Uint8Array.fromHex(hex.toUpperCase()), bytes);

  const text = bytes.toBase64();
  const url = bytes.toBase64({ alphabet: "base64url", omitPadding: true });
  assert.equal(url, text.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", ""));
  assert.equal(Uint8Array.fromBase64(text, { lastChunkHandling: "strict" }), bytes);
  assert.equal(Uint8Array.fromBase64(url, { alphabet: "base64url" }), bytes);
  assert.equal(Uint8Array.fromBase64(`☃${text.replace(/.{5}/g, "$&\n")}`.slice(1)).buffer, bytes.buffer);

  const room = new Uint8Array(7);
  const written = length <= 7 ? length : 6;
  assert.equal(room.setFromBase64(text), { read: length <= 7 ? text.length : 8, written });
  assert.equal(room.subarray(0, written), bytes.subarray(0, written));
}
assert.equal(Uint8Array.of(99, 111, 114, 100).toBase64(), "Y29yZA==");
for (const text of ["A", "AA=", "AA==A", "=", "AA-A", "AAÁA", "AAŁA"]) {
  assert.throws(SyntaxError, () => Uint8Array.fromBase64(text));
}
assert.throws(SyntaxError, () => Uint8Array.fromHex("abc"), "even length");
