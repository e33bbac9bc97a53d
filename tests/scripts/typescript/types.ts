// Each kind of type is passed over, and leaves nothing behind.
type Primitive = string | -1 | -1n | 0x10 | "a" | true | null | undefined | void | unique symbol;
type Leading = | { a: 1 } | & { b: 2 } & { c: 3 };
type Functions = (() => void) | (new <T>(...args: T[]) => T) | (abstract new () => object) | (({ a, b: [c] }: any, d?) => asserts d);
type Guards = { is(this: Guards, value: unknown): value is string; self(): this is Guards; check(value): asserts value is number; asserts: asserts };
type Tuples = readonly [first: string, second?: number, ...rest: boolean[]] | [string?, ...number[]] | [];
type Mapped<T> = { -readonly [K in keyof T as `get${Capitalize<K & string>}`]+?: () => T[K] };
type Members = { readonly [key: string]: 1; get a(): 1; set a(value); new (): 1; <T>(): T, [Symbol.iterator]?(): void
  "quoted": 1, 2: 2; readonly?: 1; get: 1; new?: 1 };
type Conditional<T> = T extends [infer H extends string, ...infer R] ? H : T extends (infer U extends number ? 1 : 0) ? U : never;
type Same<T, U> = (<V>() => V extends T ? 1 : 2) extends <V>() => V extends U ? 1 : 2 ? true : false;
type Returned<T> = T extends (...args: any[]) => infer R ? R : never;
type Queries = typeof Math.max<number> | typeof import("a", { with: { b: "c" } }) | import("a").B<1> | keyof typeof this.a | A.B["c"][][0];
type Variance<in T, out U, in out V = T, const W extends readonly unknown[] = [],> = `${T & string}-${number}`;
interface Shape<T = {}> extends A.B<T>, C { area(): number }
interface Shape { (): void }

declare const ambient: number, other: string;
declare let mutable;
declare function outside(a: number, ...rest: string[],): void;
declare class Outside<T> extends Error { private constructor(); static a: 1; method<U>(): T; get b(): 1 }
declare abstract class Partly {}
declare enum Flags { A = "a", B }
declare namespace Space.Inner { export function f(): void; const a; }
declare module "elsewhere" { import x from "y"; export default x; export * from "z"; export = x; }
declare module "shorthand";
declare global { interface Window { a: 1 } var Math: any }
namespace OnlyTypes { export type A = 1; export interface B {} namespace Deeper {} }
import type Default from "absent";
import { type A, Unused } from "absent";
import * as everything from "absent";
export type { Shape };
export type * as all from "absent";
export interface Exported {}

assert.equal([typeof ambient, typeof outside, typeof Outside, typeof Flags, typeof Space, typeof OnlyTypes, typeof Shape], Array(7).fill("undefined"));
assert.equal(Math.max(1, 2), 2);

function overloaded(a: string): string;
function overloaded(a: number, b?: number): number
function overloaded(this: unknown, a: any, b = 1): any { return a + b; }
assert.equal([overloaded.length, overloaded(1)], [1, 2]);

let definite!: number, annotated: (a) => void = () => {}, [first]: number[] = [1];
for (const item: number of [1]) definite = item;
try { throw 2; } catch (error: unknown) { definite += error as number; }
const methods = { generic<T>(a: T): T { return a; }, async *stream<T>(): AsyncGenerator<T> {}, get value(): number { return 3; } };
assert.equal([definite, annotated.name, first, methods.generic(1), methods.value, function <T>(a?: T) {}.length], [3, "annotated", 1, 1, 3, 1]);
