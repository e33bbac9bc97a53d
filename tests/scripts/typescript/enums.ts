enum Plain { A, B, C = 10, D, "e-f" }
assert.equal(Plain, { A: 0, B: 1, C: 10, D: 11, "e-f": 12, 0: "A", 1: "B", 10: "C", 11: "D", 12: "e-f" });
assert.equal(Object.keys(Plain), ["0", "1", "10", "11", "12", "A", "B", "C", "D", "e-f"]);

// A string has no reverse entry, however it is written.
const prefix = "p";
enum Text { A = "a", B = `b`, C = A + "c", D = `${prefix}d`, E = Text.B, N = 1 }
assert.equal(Text, { A: "a", B: "b", C: "ac", D: "pd", E: "b", N: 1, 1: "N" });

enum Bits { None = 0, Read = 1 << 0, Write = 1 << 1, All = Read | Write, Next, Not = ~All, Half = -0.5, After, Length = "abcdefg".length }
assert.equal([Bits.All, Bits.Next, Bits[4], Bits.Not, Bits[-0.5], Bits.After, Bits[7]], [3, 4, "Next", -4, "Half", 0.5, "Length"]);

// Declarations merge, and see each other's members before outer variables.
const X = 100;
enum Merged { X = 1 }
enum Merged { Y = X + 1, Merged = 5 }
namespace Merged { export const parse = (name: string) => Merged[name]; }
assert.equal([Merged.Y, Merged.parse("X"), Merged.Merged, X], [2, 1, 5, 100]);

// A namespace doesn't see the members of its enum.
enum Status { Error }
namespace Status { export const made = new Error("real"); }
assert.equal(Status.made.message, "real");

function early() { return Early.B; }
assert.equal(early(), 3);
const enum Early { A = 1, B = A * 3, C = "c" }
declare const enum Declared { A = 7 }
assert.equal([Early["C"], Declared.A], ["c", 7]);

function local(n: number) {
  enum Inner { Value = n }
  { enum Inner { Other } assert.equal(Inner.Value, undefined); }
  return Inner;
}
assert.equal([local(1), local(2)], [{ Value: 1, 1: "Value" }, { Value: 2, 2: "Value" }]);
