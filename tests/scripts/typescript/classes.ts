const order: string[] = [];

abstract class Base<T> implements Iterable<T>, A.B {
  declare kind: string;
  abstract size: number;
  abstract describe(): string;
  abstract get area(): number;
  [key: string]: any;
  static [key: number]: 1;
  optional?: number;
  definite!: string;
  private static readonly count: number = 1;
  protected maybe?(): void;
  constructor(name: string);
  constructor(public readonly name: string, protected level = 1) { order.push(`base ${this.name}`); }
  over(a: string): string;
  over(a: number): number;
  over(a: any) { return a; }
  *[Symbol.iterator](): Iterator<T> {}
}

class Derived extends Base<number> {
  doubled = order.push("field");
  constructor(private override extra: number, plain?: string) {
    order.push("before");
    super("d");
    order.push(`after ${this.extra}`);
  }
  public override async describe<U>(this: Derived): Promise<string> { return "x"; }
}

const derived = new Derived(5);
assert.equal(Object.keys(derived), ["name", "level", "optional", "definite", "extra", "doubled"]);
assert.equal(order, ["before", "base d", "field", "after 5"]);
assert.equal(Object.getOwnPropertyNames(Base.prototype), ["constructor", "over"]);
assert.equal([Base.length, Derived.length, Base["count"], derived.over(1)], [1, 2, 1, 1]);

// A modifier is a name where no other follows it.
class Words { private = 1; readonly; static static = 2; declare() { return 3; } abstract?: 1; public public = 4; accessor
  override = 5 }
assert.equal([Object.keys(new Words()), Words.static, new Words().declare()], [["private", "readonly", "abstract", "public", "accessor", "override"], 2, 3]);

const key = "computed";
class Stored { accessor a = 1; static accessor b: number; accessor [key] = 3; accessor #c = 4; c() { return ++this.#c; } }
const stored = new Stored();
stored.a++;
Stored.b = 9;
assert.equal([stored.a, Stored.b, stored[key], stored.c(), Object.keys(stored)], [2, 9, 3, 5, []]);
assert.equal(typeof Object.getOwnPropertyDescriptor(Stored.prototype, "a")!.set, "function");

const Anonymous = class<T> implements Base<T> { constructor(readonly value?: T) {} };
assert.equal([Anonymous.name, new Anonymous(1)], ["Anonymous", { value: 1 }]);
