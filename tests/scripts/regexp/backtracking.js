const groups = (regexp, text) => regexp.exec(text)?.slice();

// Each turn of a loop forgets the captures of the one before.
assert.equal(groups(/(?:(x)|(y))+/, "xy"), ["xy", undefined, "y"]);
assert.equal(groups(/((x)|y)+/, "xy"), ["xy", "y", undefined]);

// A turn past the minimum may not be empty.
assert.equal(groups(/(x*)*/, "y"), ["", undefined]);
assert.equal(groups(/(x*)+/, "y"), ["", ""]);
assert.equal(groups(/(?:|x){2,3}/, "xx"), ["x"]);

// Runs give back, or take more, only as far as they must.
assert.equal(groups(/(\w+)(\d{2})/, "item1234"), ["item1234", "item12", "34"]);
assert.equal(groups(/<(.+?)>(.{0,2}?)!/, "<a>b>cd!"), ["<a>b>cd!", "a>b", "cd"]);
assert.equal(groups(/(.+)(.)/u, "😀😁"), ["😀😁", "😀", "😁"]);

// A lookahead is never reentered, and a negative one keeps nothing.
assert.equal(groups(/(?=(x+))\1xy/, "xxxy"), undefined);
assert.equal(groups(/(?!(x)z)(.)/, "xy"), ["x", undefined, "x"]);

// A lookbehind reads from right to left.
assert.equal(groups(/(?<=(\d+)(\d+))€/, "2468€"), ["€", "2", "468"]);
assert.equal(groups(/(?<=\1-(\w\w))!/, "ab-ab!"), ["!", "ab"]);
assert.equal(groups(/(?<!^.)x/u, "😀x"), undefined);

// The backtracking stack grows as it needs to.
assert.equal(/^(?:(a)|ab|b)*c/.exec("ab".repeat(20_000) + "c")[0].length, 40_001);
