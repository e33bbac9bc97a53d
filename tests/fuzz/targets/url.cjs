// The lines are a URL, a base, and values for the setters in turn. What parses must read back from its `href`.
const SETTERS = ["protocol", "username", "password", "host", "hostname", "port", "pathname", "search", "hash"];

module.exports = (input) => {
  const [text, base, ...values] = input.split("\n");
  const url = URL.parse(text, base || undefined);
  if (URL.canParse(text, base || undefined) !== (url !== null)) throw new Error("canParse() and parse() differ");
  const query = String(new URLSearchParams(text));
  if (String(new URLSearchParams(query)) !== query) throw new Error(`${query} doesn't read back`);
  if (!url) return;
  if (new URL(url.href).href !== url.href) throw new Error(`${url.href} doesn't read back`);
  values.forEach((value, index) => {
    if (value) url[SETTERS[index % SETTERS.length]] = value;
    if (!url.href.startsWith(url.protocol) || !url.href.endsWith(url.hash)) throw new Error(`${url.href} is torn`);
  });
  url.searchParams.sort();
  return [url.origin, ...SETTERS.map((name) => url[name])];
};
