const bytes = () => Buffer.from("abcdef");
const into = (size, action, target = Buffer.alloc(size)) => [action(target), target.toString("hex")];

assert.equal(
  [bytes().toString("utf8", "1", 3.9), bytes().toString("hex", -1, null), bytes().toString("latin1", 4, 100)],
  ["bc", "", "ef"],
);
assert.equal(
  [[], [2], [1.5, 1], [NaN, 0]].map((range) => Buffer.from(new Uint8Array([1, 2, 3]).buffer, ...range).join()),
  ["1,2,3", "3", "2", ""],
);
assert.equal(
  [into(4, (target) => bytes().copy(target, 1.5, 4)), into(2, (target) => bytes().copy(target, null, 1, 100)), into(1, (target) => bytes().copy(target, 5))],
  [[2, "00656600"], [2, "6263"], [0, "00"]],
);
assert.equal(
  [into(4, (target) => target.write("é€")), into(4, (target) => target.write("abc", 1, "utf16le")), into(3, (target) => target.write("ffee", 1, 1, "hex"))],
  [[2, "c3a90000"], [2, "00610000"], [1, "00ff00"]],
);
assert.equal(
  [Buffer.alloc(3, "ab").toString(), Buffer.alloc(2, true).join(), bytes().fill(Buffer.from("xy"), 1, 4).toString(), bytes().fill("").join("")],
  ["aba", "1,1", "axyxef", "000000"],
);
assert.equal(
  [bytes().compare(Buffer.from("xcd"), 1, 3, 2, 4), Buffer.compare(bytes(), Buffer.from("abd")), bytes().equals(bytes())],
  [0, -1, true],
);
assert.equal(
  [bytes().indexOf("cd"), bytes().indexOf(99, -2), bytes().lastIndexOf("63", "hex"), bytes().includes(Buffer.from("fg"))],
  [2, -1, 2, false],
);
assert.equal(
  [Buffer.from({ type: "Buffer", data: [1, 258] }).join(), Buffer.from({ length: 2 }).join(), Buffer.from(new String("a")).join(), Buffer.concat([bytes(), bytes()], 8).toString()],
  ["1,2", "0,0", "97", "abcdefab"],
);
assert.equal(["utf8", "utf16le", "latin1"].map((encoding) => Buffer.byteLength("é€", encoding)), [5, 4, 2]);
assert.equal(
  ["ascii", "latin1", "base64url", "utf16le"].map((encoding) => Buffer.from([0xfb, 0xff, 0x41]).toString(encoding)),
  ["{\u007fA", "ûÿA", "-_9B", "\ufffb"],
);
assert.equal(
  [into(6, (target) => target.writeIntBE(-2, 0, 6)), into(8, (target) => target.writeBigUInt64LE(258n)), into(4, (target) => target.writeFloatBE(1.5))],
  [[6, "fffffffffffe"], [8, "0201000000000000"], [4, "3fc00000"]],
);
assert.equal(
  [bytes().readUIntLE(1, 3), Buffer.alloc(8, 255).readBigInt64BE(), Buffer.from("3ff8000000000000", "hex").readDoubleBE(), bytes().swap16().toString()],
  [6579042, -1n, 1.5, "badcfe"],
);
assert.throws(RangeError, () => Buffer.from(new ArrayBuffer(2), 3));
assert.throws(RangeError, () => Buffer.from(new ArrayBuffer(2), 1, 2));
assert.throws(RangeError, () => bytes().copy(bytes(), -1));
assert.throws(TypeError, () => bytes().toString("utf32"));
assert.throws(RangeError, () => bytes().readInt32LE(3));
assert.throws(RangeError, () => bytes().writeUInt8(256));
assert.throws(RangeError, () => bytes().swap32());
assert.throws(RangeError, () => Buffer.alloc(-1));
assert.throws(TypeError, () => Buffer.alloc(2, "zz", "hex"));
assert.throws(TypeError, () => Buffer.concat(["a"]));
assert.throws(TypeError, () => Buffer.from(5));
assert.throws(TypeError, () => Buffer.alloc("1"));
assert.throws(TypeError, () => Buffer.byteLength(1));
assert.throws(TypeError, () => Buffer.concat(bytes()));
assert.throws(TypeError, () => bytes().write(1));
assert.throws(RangeError, () => bytes().readIntBE(0, 7));
assert.throws(TypeError, () => bytes().fill(0, "1", 2));
assert.throws(TypeError, () => Buffer.alloc(8).writeBigInt64BE(1));
assert.equal(
  [Buffer.from(bytes()).toString(), Buffer.isEncoding("UTF-8"), Buffer.isEncoding("utf32"), btoa("é€".slice(0, 1))],
  ["abcdef", true, false, "6Q=="],
);
