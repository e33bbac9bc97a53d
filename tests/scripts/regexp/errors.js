for (const [source, flags, message] of [
  ["(a", "", "Invalid regular expression: /(a/: Unterminated group"],
  ["a)", "", "Unmatched ')'"],
  ["+", "", "Nothing to repeat"],
  ["[z-a]", "", "Range out of order in character class"],
  ["a{3,2}", "", "numbers out of order"],
  ["\\p{Greek}", "u", "Invalid property name"],
  ["(?<a>.)(?<a>.)", "", "Duplicate capture group name"],
  ["(?<a>.)\\k<b>", "", "Invalid named capture referenced"],
  ["[^\\q{ab}]", "v", "Negated character class may contain strings"],
  ["a", "uv", "Invalid flags"],
])
  assert.throws(SyntaxError, () => new RegExp(source, flags), message);

const nested = (depth) => "(?:a|b(".repeat(depth / 2) + "c" + "))+".repeat(depth / 2);
assert(new RegExp(nested(1500)).test("bba"));
assert.throws(SyntaxError, () => new RegExp(nested(1502)), "too deeply nested");
assert.throws(SyntaxError, () => new RegExp("[".repeat(100_000), "v"), "too deeply nested");
assert.equal(new RegExp("()".repeat(32_767)).exec("").length, 32_768);
assert.throws(SyntaxError, () => new RegExp("()".repeat(32_768)), "Too many captures");
