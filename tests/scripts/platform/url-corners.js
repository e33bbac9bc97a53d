const parse = (...cases) => cases.map((given) => URL.parse(...[given].flat())?.href ?? null);
const set = (href, name, value) => Object.assign(new URL(href), { [name]: value }).href;

assert.equal(
  parse(" \0ht\ttp://a/\nb ", "custom://Hé/a", "custom://a b", "custom:/..//p", "data:text ?q", "http://[1:2::7:8]", "http://[::1.2.3]", "http://1.2."),
  ["http://a/b", "custom://H%C3%A9/a", null, "custom:/.//p", "data:text%20?q", "http://[1:2::7:8]/", null,
    "http://1.0.0.2/"],
);
assert.equal(
  parse(["/a", "file:///C:/b"], ["D|/a", "file:///C:/b"], ["file:a", "file://host/b/c"], "file:/a", ["#f", "mailto:a"], ["x", "mailto:a"]),
  ["file:///C:/a", "file:///D:/a", "file://host/b/a", "file:///a", "mailto:a#f", null],
);
assert.equal(
  ["blob:https://a.b:8/id", "blob:custom://a", "ws://a:80", "file:///a"].map((href) => new URL(href).origin),
  ["https://a.b:8", "null", "ws://a", "null"],
);
assert.equal(
  ["username", "password", "host", "hostname", "pathname", "search", "hash"].map((name) => new URL("http://u:p@h:1/a?q#f")[name]),
  ["u", "p", "h:1", "h", "/a", "?q", "#f"],
);
assert.equal(
  [set("http://a/", "href", "wss://b/?x"), set("http://a:443/", "protocol", "https"), set("http://a/", "protocol", "custom"), set("http://a:1/", "port", "")],
  ["wss://b/?x", "https://a/", "http://a/", "http://a/"],
);
assert.equal(
  [set("mailto:a", "host", "b"), set("file:///a", "username", "u"), set("http://a/", "host", "b:8x"), set("http://a/?q#f", "search", ""), set("http://a/", "pathname", "?#")],
  ["mailto:a", "file:///a", "http://b:8/", "http://a/#f", "http://a/%3F%23"],
);
assert.throws(TypeError, () => set("http://a/", "href", "nowhere"));

const url = new URL("http://a/?x=1&y=2");
const { searchParams } = url;
url.href = "http://b/?k=v&k=w";
const visited = [];
searchParams.forEach((value, name, owner) => visited.push(`${name}=${value} ${owner === searchParams}`));
assert.equal(
  [visited, [...searchParams.values()], new URLSearchParams().size, String(new URLSearchParams(null))],
  [["k=v true", "k=w true"], ["v", "w"], 0, "null="],
);
assert.throws(TypeError, () => searchParams.get());
assert.throws(TypeError, () => searchParams.forEach());
