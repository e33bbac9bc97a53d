assert.equal(encodeURIComponent("a b/é?東😀-_.!~*'()"), "a%20b%2F%C3%A9%3F%E6%9D%B1%F0%9F%98%80-_.!~*'()");
assert.equal(encodeURI("http://h/a b?q=é#[x]\0"), "http://h/a%20b?q=%C3%A9#%5Bx%5D%00");
assert.equal(decodeURI("%2f%41%23%c3%a9%00"), "%2fA%23é\0");
assert.equal(escape("a b+é東"), "a%20b+%E9%u6771");
assert.equal(unescape("%u6771%e9%u12%4%%41"), "東é%u12%4%A");
assert.throws(URIError, () => encodeURI("\ud800"), "URI malformed");
for (const text of ["%", "%4", "%zz", "%80", "%C0%80", "%C3", "%C3%41", "%ED%A0%80", "%F4%90%80%80"])
  assert.throws(URIError, () => decodeURIComponent(text));

const random = seededRandom(4);
for (let round = 0; round < 200; round++) {
  const text = String.fromCodePoint(...Array.from({ length: 8 }, () => Math.floor(0x10ffff ** random()))).toWellFormed();
  assert.equal(decodeURIComponent(encodeURIComponent(text)), text);
  assert.equal(unescape(escape(text)), text);
}
