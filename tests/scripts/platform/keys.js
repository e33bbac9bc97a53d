const HMAC = { name: "HMAC", hash: "SHA-256" };
const secret = Buffer.from("secret");
const outcome = (promise) => promise.then(() => "fulfilled", (error) => error.name);
const key = await crypto.subtle.importKey("raw", secret, HMAC, true, ["verify"]);

assert.equal(
  [key.type, key.extractable, key.usages, key.algorithm.length, Buffer.from(await crypto.subtle.exportKey("raw", key)).toString()],
  ["secret", true, ["verify"], 48, "secret"],
);
assert.equal(await outcome(crypto.subtle.sign("HMAC", key, secret)), "InvalidAccessError");
assert.equal(await outcome(crypto.subtle.sign("HMAC", {}, secret)), "TypeError");
assert.equal(await outcome(crypto.subtle.encrypt("HMAC", key, secret)), "NotSupportedError");
assert.equal(await outcome(crypto.subtle.digest({}, secret)), "TypeError");
assert.equal(
  await Promise.all([["encrypt"], []].map((usages) => outcome(crypto.subtle.importKey("raw", secret, HMAC, true, usages)))),
  ["SyntaxError", "SyntaxError"],
);
assert.equal(await outcome(crypto.subtle.importKey("raw", new Uint8Array(0), HMAC, true, ["sign"])), "DataError");
assert.equal(
  await outcome(crypto.subtle.importKey("raw", secret, { ...HMAC, length: 8 }, true, ["sign"])),
  "DataError",
);

const clones = structuredClone([Object(1), Object("s"), new DOMException("m", "AbortError"), Object.assign(new Error("e"), { name: "Own" })]);
assert.equal(
  clones.map((clone) => `${clone.constructor.name} ${clone}`),
  ["Number 1", "String s", "DOMException AbortError: m", "Error Error: e"],
);
assert.equal(await outcome((async () => structuredClone(1, { transfer: [{}] }))()), "DataCloneError");
