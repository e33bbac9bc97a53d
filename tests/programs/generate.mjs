// A seeded generator of valid programs. Each is the body of an async function, and returns a trace of all that it did.
import { Choices } from "./choices.mjs";
import { Place } from "./place.mjs";
import { statements } from "./statements.mjs";

// Engines word their errors differently, so a program sees only their names.
const PRELUDE = `
Error.prototype.toString = function () { return this.name; };
const trace = [], later = [], pending = [];
let fuel = 400, turns = 0;
function tick() { if (--fuel < 0) throw "spent"; }
function again() { return ++turns % 3; }
function show(value, depth) {
  if (typeof value === "string") return value.length > 200 ? value.length : '"' + value + '"';
  if (typeof value === "function") return "function";
  if (value instanceof Error) return value.name;
  if (typeof value !== "object" || !value) return Object.is(value, -0) ? "-0" : String(value);
  if (!depth) return "object";
  const entries = Object.entries(Object.getOwnPropertyDescriptors(value));
  return "{" + entries.map(([key, { value }]) => show(key) + ":" + show(value, depth - 1)).join() + "}";
}
function log(...values) { trace.push(values.map((value) => show(value, 2)).join(" ")); return values[0]; }
function probe(object) { log(object.m?.(1, 2), object.a++, object.b, (object.c = 3), object); }
function tag(strings, first, second) { log(strings.raw, second); return first; }
function watched(array) {
  const inner = array[Symbol.iterator]();
  // Against the standard, V8's for await closes an iterator whose next() has thrown. That happens only once the fuel is spent.
  return { [Symbol.iterator]: () => ({ next: () => (tick(), log(inner.next())), return: () => fuel < 0 ? {} : log({ closed: true }) }) };
}
function methodsOf(plan) { return [0, 1, 2, 3].map((step) => step ? ["next", "return", "throw"][Math.floor(plan / 3 ** step) % 3] : "next"); }
function drive(generator, plan) {
  for (const method of methodsOf(plan)) try { log(generator[method](plan)); } catch (error) { log(error); }
}
function driveAsync(generator, plan) { return Promise.all(methodsOf(plan).map((method) => generator[method](plan).then(log, log))); }
`;

const ENDING = `
fuel = 100;
for (const action of later.slice(0, 30)) try { log(action()); } catch (error) { log(error); }
while (pending.length) await pending.shift();
return trace.join("\\n");
`;

/** `lines` is the part that the seed decides. */
export function generate(seed) {
  const choices = new Choices(seed);
  const isStrict = choices.oneIn(2);
  const lines = statements(new Place(choices, isStrict), 8).split("\n");
  return { isStrict, lines, language: choices.pick(["javascript", "typescript"]) };
}

export function sourceOf({ isStrict, lines }) {
  return `${isStrict ? '"use strict";' : ""}${PRELUDE}try {\n${lines.join("\n")}\n} catch (error) { log(error); }${ENDING}`;
}
