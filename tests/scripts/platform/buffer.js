const buffer = Buffer.from("héllo?>");
assert(buffer instanceof Uint8Array && Buffer.isBuffer(buffer.subarray(1)) && !Buffer.isBuffer(new Uint8Array(1)));
assert.equal(["hex", "base64", "base64url"].map((name) => buffer.toString(name)), ["68c3a96c6c6f3f3e", "aMOpbGxvPz4=", "aMOpbGxvPz4"]);
assert.equal(Buffer.from("aMOp\n*bGxvPz4=ignored", "base64").toString(), "héllo?>");
assert.equal([...Buffer.from("0aFz1", "hex")], [10]);
assert.equal(Buffer.from(JSON.parse(JSON.stringify(buffer))).equals(buffer), true);
assert.equal(Buffer.from("é😀", "utf16le").toString("ucs2"), "é😀");
assert.throws(TypeError, () => buffer.toString("utf7"), "Unknown encoding: utf7");
assert.throws(TypeError, () => Buffer.from(5), "must be of type string");

buffer.slice(0, 1)[0] = 0x48;
assert.equal([`${buffer}`, buffer.indexOf("l"), buffer.lastIndexOf("l"), buffer.indexOf(0x6c, -3), buffer.includes("é")], ["Héllo?>", 3, 4, -1, true]);
assert.equal(Buffer.concat([Buffer.alloc(5, "ab"), Uint8Array.of(33)], 7).toString("latin1"), "ababa!\0");

const small = Buffer.alloc(4);
assert.equal([small.write("a€€", 1), small.write("€"), buffer.copy(small, 3), small.toString()], [1, 3, 1, "€H"]);

const numbers = Buffer.alloc(8);
assert.equal(numbers.writeInt16BE(-2, 1), 3);
assert.equal([numbers.readUInt16LE(1), numbers.readIntBE(1, 3), numbers.readUint8(2)], [0xfeff, -512, 0xfe]);
numbers.writeDoubleBE(1.5);
assert.equal([numbers.readBigUInt64BE(), numbers.swap64().readDoubleLE()], [0x3ff8n << 48n, 1.5]);
assert.throws(RangeError, () => numbers.readUInt32BE(5), ">= 0 and <= 4");
assert.throws(RangeError, () => numbers.writeUInt8(256), "<= 255");
assert.throws(RangeError, () => numbers.writeBigUInt64LE(-1n), "out of range");

// Converting the value comes before the bounds are checked.
assert.throws(RangeError, () => numbers.writeUInt8({ valueOf: () => numbers.buffer.transfer().byteLength }), "outside buffer bounds");
