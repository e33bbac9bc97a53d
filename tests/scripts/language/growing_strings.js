// A string that is built with `+=` grows in place, which no earlier copy of it may show.
const start = "-".repeat(60);
const expected = (count) => start + "ab".repeat(count);

function keepEach(keep) {
  let text = `${start}`;
  const kept = [];
  for (let i = 0; i < 40; i++) {
    text += "a";
    if (i % 2) kept.push((text += "b"));
    else text += "b", kept.push(keep ? text : [text][0]);
  }
  return kept;
}
for (const keep of [true, false]) assert.equal(keepEach(keep), Array.from({ length: 40 }, (_, i) => expected(i + 1)));

function* lines() {
  var text = `${start}`;
  while (text.length < 70) {
    text += "a";
    text += "b";
    yield { text, key: { [text]: 1 }, template: `${text}`, either: text || 0 };
  }
}
[...lines()].forEach((line, i) => {
  const text = expected(i + 1);
  assert.equal(line, { text, key: { [text]: 1 }, template: text, either: text });
});

// The left side is read before the right one runs.
{
  let text = "a", index = 0;
  for (let i = 0; i < 3; i++) text += (text = "x") + index++;
  assert.equal(text, "ax0x1x2");
  for (let i = 0; i < 2; i++) text += text;
  assert.equal(text, "ax0x1x2".repeat(4));
}

// It need not stay a string, and a failure leaves it as it was.
{
  let total = "";
  total = 1;
  for (const step of [2, 0.5, "東", 1n]) total += step;
  assert.equal(total, "3.5東1");
  for (const step of [Symbol(), "!"]) try { total += step; } catch {}
  assert.equal(total, "3.5東1!");
}

assert.throws(TypeError, () => { const text = ""; for (;;) text += "a"; }, "constant");
assert.throws(ReferenceError, () => { for (;;) text += "a"; let text = ""; }, "before initialization");
assert.equal(eval(`let text = "${start}"; for (let i = 0; i < 3; i++) { text += "ab"; }`), expected(3));
