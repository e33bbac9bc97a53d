namespace Counter {
  const step = 2;
  export let count = 0;
  export const { unit, sizes: [small] } = { unit: "n", sizes: [1] };
  export function bump() { return (count += step); }
  export class Tally { total = count; }
  export abstract class Base {}
  export enum Kind { Up }
  export namespace Deep { export const twice = () => count * 2; }
  export type Hidden = number;
  export declare let given: number;
  export const short = () => ({ count, given });
}
assert.equal(Object.keys(Counter), ["count", "unit", "small", "bump", "Tally", "Base", "Kind", "Deep", "short"]);
Counter.count = 10;
Counter.given = 1;
assert.equal([Counter.bump(), new Counter.Tally().total, Counter.Deep.twice(), Counter.short()], [12, 12, 24, { count: 12, given: 1 }]);

// A later block sees what an earlier one exports, and nothing else of it.
namespace Counter {
  export const seen = [count, typeof step, Kind[0], bump()];
  export namespace Deep { export const again = twice(); }
}
assert.equal([Counter.seen, Counter.Deep.again], [[12, "undefined", "Up", 14], 28]);

namespace A.B.C { export var value = 1; }
import Alias = A.B.C;
namespace Types { export type One = 1; }
import Unused = Types.One;
namespace Uses { export import Inner = A.B; }
assert.equal([Alias.value, Uses.Inner.C === Alias], [1, true]);

function greet() { return greet.word; }
namespace greet { export const word = "hello"; }
class Point { x = Point.origin; }
namespace Point { export const origin = 0; }
assert.equal([greet(), new Point().x], ["hello", 0]);

namespace Promised { export declare const later: number; }
assert.equal(Promised, {});
