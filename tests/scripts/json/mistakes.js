const messages = {
  "": "Unexpected end of JSON input",
  "[1,": "Unexpected end of JSON input",
  undefined: '"undefined" is not valid JSON',
  "[1,]": `Unexpected token ']', "[1,]" is not valid JSON`,
  "tru東": `Unexpected token '東', "tru東" is not valid JSON`,
  "<!DOCTYPE html><html><head><title>Not found</title>": `Unexpected token '<', "<!DOCTYPE "... is not valid JSON`,
  "{a:1}": "Expected property name or '}' in JSON at position 1 (line 1 column 2)",
  '{"a":1,\r\n}': "Expected double-quoted property name in JSON at position 9 (line 2 column 1)",
  '{"😀" 1}': "Expected ':' after property name in JSON at position 6 (line 1 column 7)",
  '{"a":1 "b"': "Expected ',' or '}' after property value in JSON at position 7",
  "[1 2]": "Expected ',' or ']' after array element in JSON at position 3",
  "1 2": "Unexpected non-whitespace character after JSON at position 2",
  '"a': "Unterminated string in JSON at position 2",
  '"a\nb"': "Bad control character in string literal in JSON at position 2",
  '"\\x"': "Bad escaped character in JSON at position 2",
  '"\\u12g"': "Bad Unicode escape in JSON at position 5",
  "-": "No number after minus sign in JSON at position 1",
  "01": "Unexpected number in JSON at position 1",
  "1.": "Unterminated fractional number in JSON at position 2",
  "1e+": "Exponent part is missing a number in JSON at position 3",
};
for (const [text, message] of Object.entries(messages)) assert.throws(SyntaxError, () => JSON.parse(text), message);

const whole = '{"key":[1.5e3,-2,true,null,"a\\u00e9\\n東"], "other" : {"key":false}}';
for (let length = 0; length < whole.length; length++) assert.throws(SyntaxError, () => JSON.parse(whole.slice(0, length)));

const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
const deepest = JSON.parse(nested(2500));
assert.equal(JSON.stringify(deepest), nested(2500));
assert.throws(SyntaxError, () => JSON.parse(nested(2501)), "Nesting is too deep");
assert.throws(RangeError, () => JSON.stringify([deepest]), "more than 2500 levels");

const cyclic = { list: [{}] };
cyclic.list[0]["the list"] = cyclic.list;
assert.throws(TypeError, () => JSON.stringify(cyclic), 'value.list[0]["the list"] refers back to value.list');
