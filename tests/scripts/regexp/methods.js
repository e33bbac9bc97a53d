assert.equal("2026-03-14".replace(/(?<y>\d+)-(\d+)-(\d+)/, "$3.$02.$<y> $$ $4 $<z>[$`$']$"), "14.03.2026 $ $4 []$");
assert.equal("a1b22".replace(/\d+/g, (digits, at) => `<${digits}@${at}>`), "a<1@1>b<22@3>");
assert.equal("😀x".replace(/(?:)/gu, "|"), "|😀|x|");
assert.equal("a, b;c".split(/\s*([,;])\s*/, 4), ["a", ",", "b", ";"]);
assert.equal("camelCaseName".split(/(?=[A-Z])/), ["camel", "Case", "Name"]);
assert.equal(Array.from("k=1 j=2".matchAll(/(\w)=(\d)/g), (match) => match.index + match[1]), ["0k", "4j"]);

const either = /(?<n>\d+)%|\$(?<n>\d+)/d.exec("costs $12");
assert.equal([either.groups.n, either.indices.groups.n, either.indices[1]], ["12", [7, 9], undefined]);

const many = new RegExp(Array.from({ length: 200 }, (_, at) => `(?<g${at}>.)`).join(""));
assert.equal(many.exec("x".repeat(199) + "y").groups.g199, "y");

/(\w+)@(\w+)/.test("to bo@site now");
assert.equal([RegExp.$1, RegExp.$3, RegExp.lastParen, RegExp.leftContext, RegExp["$'"]], ["bo", "", "site", "to ", " now"]);

assert.equal(RegExp.escape("1+1 = 2?\n"), "\\x31\\+1\\x20\\x3d\\x202\\?\\n");
assert.equal(String(new RegExp("a/[/]\n", "yg")), "/a\\/[/]\\n/gy");
