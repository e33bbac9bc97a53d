const url = new URL("HTTPS://me:p w@Bücher.Example:443/a/./b/../c d?q=é#top");
assert.equal(url.href, "https://me:p%20w@xn--bcher-kva.example/a/c%20d?q=%C3%A9#top");
assert.equal([url.origin, url.port, url.search], ["https://xn--bcher-kva.example", "", "?q=%C3%A9"]);

const base = "http://host/one/two?old#x";
for (const [input, href] of [
  ["", "http://host/one/two?old"],
  ["../../up", "http://host/up"],
  ["?new", "http://host/one/two?new"],
  ["\\\\other\\p", "http://other/p"],
  ["//0x7f.1:8080", "http://127.0.0.1:8080/"],
  ["//[0:0:0:1:0:0:1.2.3.4]", "http://[::1:0:0:102:304]/"],
  ["mailto:A B", "mailto:A B"],
  ["file:///C|/x/../..", "file:///C:/"],
])
  assert.equal(new URL(input, base).href, href);

for (const input of ["no-scheme", "http://", "http://a b", "http://1.2.3.256", "http://h:65536", "http://[1::2::3]", "http://a\u200Db"])
  assert.equal([URL.canParse(input), URL.parse(input)], [false, null]);
assert.equal(assert.throws(TypeError, () => new URL("/x"), "Invalid URL").code, "ERR_INVALID_URL");

Object.assign(url, { protocol: "ws", host: "h:80", username: "", password: "", pathname: "?", hash: "", port: "x" });
assert.equal(JSON.stringify(url), '"ws://h/%3F?q=%C3%A9"');

// A URL and its parameters stay in step, whichever changes.
const { searchParams } = url;
searchParams.append("a b", "1&2");
assert.equal(url.search, "?q=%C3%A9&a+b=1%262");
searchParams.set("lost", "1");
url.search = "z=1&y=2&z=0";
searchParams.sort();
assert.equal(url.href, "ws://h/%3F?y=2&z=1&z=0");
