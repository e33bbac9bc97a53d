// Text that reads one way in JavaScript and another in TypeScript.
const a = 1, b = 2, c = 3;
const identity = <T,>(value: T) => value;
const count = (...values: unknown[]) => values.length;

// Type arguments, or comparisons.
assert.equal(identity<number>(5), 5);
assert.equal(count(identity<string, number>(5)), 1);
assert.equal(count(a < b, c > a), 2);
assert.equal([a < b > c, a < b > -1, a < b > +1, a < b >> 1, a < (b) >= c, a << b >> c, a < b || c > (a)], [false, true, false, false, false, 0, true]);
assert.equal(identity<Array<Array<number>>>([[1]]), [[1]]);
assert.equal(identity<<T>(value: T) => T>(identity)(4), 4);
assert.equal(identity?.<number>(6), 6);
assert.equal(String.raw<string>`a\n`, "a\\n");
assert.equal(new Map<string, Set<number>>().size + new Set<number>().size, 0);
const bare = new Map<string, number>;
const instantiated = identity<string>;
assert.equal([bare.size, instantiated("x"), (identity<number>).length], [0, "x", 1]);
let nested: Array<Array<number>>= [[2]];
assert.equal(nested, [[2]]);
assert.equal([(a as number) < b, a as number < b, <number>a < b, <any><unknown>"s"], [true, true, true, "s"]);

// An arrow with a return type, or a conditional.
assert.equal((a ? (b) : c), 2);
assert.equal((!a ? (b) : c => c + 1)(1), 2);
assert.equal((a ? (b): number => b + 1 : null)(1), 2);
assert.equal((a ? (b: number): number => b * 2 : null)(4), 8);
assert.equal((a ? async (b?: number): Promise<number> => 1 : null).length, 1);
assert.equal((a ? identity(b) : (c): c is number => true), 2);
switch (b) {
  case (b): (c) => c; break;
  default: assert(false);
}
assert.equal((<T extends { id: number } = { id: 1 }>({ id }: T, ...rest: T[]): number => id)({ id: 7 }), 7);
assert.equal(await (async <const T,>(value: T) => value)(8), 8);
assert.equal(((x?, y?: 1) => [x, y])(), [undefined, undefined]);
assert.equal(((): ((n: number) => void) | undefined => undefined)(), undefined);
assert.equal(((): { a: 1 } => ({ a: 1 }))(), { a: 1 });

// Assertions bind as comparisons do, and can be assigned to.
const box: any = { n: 1, list: [1] };
assert.equal([a + b as number, -a as number, a satisfies number as unknown as string, [1] as const, box!.list![0]!], [3, -1, 1, [1], 1]);
(box.n as number)++;
box.n!++;
(<any>box).n += 1;
[(box.m as any), box.k!] = [5, 6];
({ z: (box.z satisfies unknown) } = { z: 7 });
assert.equal(box, { n: 4, list: [1], m: 5, k: 6, z: 7 });
assert.equal([box.n! / 2, box.n! != 4, box.missing?.a!.b, (box.list.at as Function)(0), box.list.at!(0)], [2, false, undefined, 1, 1]);

// TypeScript's words are ordinary names.
{
  let type = 1, declare = 2, namespace = 3, module = 4, abstract = 5, as = 6, satisfies = 7, readonly = 8, keyof = 9, is = 10, global = 11;
  type
  as
  declare
  let x = 1
  abstract
  class K {}
  namespace
  module
  {}
  type += as as number;
  assert.equal([type, declare + x, typeof K, satisfies, readonly, keyof, is, global], [7, 3, "function", 7, 8, 9, 10, 11]);
}
