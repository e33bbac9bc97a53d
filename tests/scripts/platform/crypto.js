// Each result feeds the next, over every length around the block sizes. The last ones come from OpenSSL.
for (const [hash, digestEnd, codeEnd] of [
  ["SHA-1", "a6ad23d1b0ece09f8413b5ea", "8ce7b11b912d48be4cb0c5a8"],
  ["SHA-256", "b1a34ed16ca174e98941ad65", "05cdabd7da6b1af8f0baaf36"],
  ["SHA-384", "669e16a4b425285068f6fe06", "927e22a13a4b13c023c28787"],
  ["SHA-512", "9c26a87d68f52548cb2d16bd", "0dd32395426ac88ac6e98b14"],
]) {
  let digest = Buffer.alloc(0);
  for (let length = 0; length <= 260; length++)
    digest = Buffer.from(await crypto.subtle.digest(hash, Buffer.concat([digest, Buffer.alloc(length, length)], length)));
  assert.equal(digest.toString("hex").slice(-24), digestEnd);

  let code = new ArrayBuffer(0);
  for (const length of [1, 64, 65, 128, 129]) {
    const key = await crypto.subtle.importKey("raw", Buffer.alloc(length, length), { name: "HMAC", hash }, false, ["sign"]);
    code = await crypto.subtle.sign("HMAC", key, code);
  }
  assert.equal(Buffer.from(code).toString("hex").slice(-24), codeEnd);
}

const key = await crypto.subtle.generateKey({ name: "hmac", hash: { name: "sha-256" } }, false, ["sign", "verify"]);
assert.equal(key.algorithm, { name: "HMAC", hash: { name: "SHA-256" }, length: 512 });
const signature = await crypto.subtle.sign("HMAC", key, Buffer.from("paid"));
assert.equal(await crypto.subtle.verify("HMAC", key, signature, Buffer.from("paid")), true);
assert.equal(await crypto.subtle.verify("HMAC", key, signature, Buffer.from("Paid")), false);
assert.equal(await crypto.subtle.verify("HMAC", key, signature.slice(0, 8), Buffer.from("paid")), false);
await assert.rejects(DOMException, crypto.subtle.exportKey("raw", key), "not extractable");
await assert.rejects(DOMException, crypto.subtle.digest("MD5", signature), "SHA-256");
await assert.rejects(TypeError, crypto.subtle.digest("SHA-256", "text"), "ArrayBuffer");

const ids = Array.from({ length: 100 }, () => crypto.randomUUID());
assert(ids.every((id) => /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/.test(id)));
assert.equal(new Set(ids).size, 100);
assert.equal(new Set(crypto.getRandomValues(new Uint8Array(65_536))).size, 256);
assert.throws(DOMException, () => crypto.getRandomValues(new Uint8Array(65_537)), "65,536");
assert.throws(DOMException, () => crypto.getRandomValues(new Float64Array(1)), "integer");
