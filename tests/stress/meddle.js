// Calls every builtin function that can be reached, with arguments that change the call's other operands while it
// runs: they shrink, grow, detach, freeze and clear them, and call the builtin again. A builtin that trusts a length
// or a pointer across a call into script then meets the sanitizers or the heap checker. The result is a digest of the
// outcomes for each function, which must be the same with the fast paths off.
const { rounds, seed } = globalThis.input;

let state = seed;
function below(bound) {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return Math.floor((state / 2 ** 32) * bound);
}
const pick = (choices) => choices[below(choices.length)];

// ---- The call in hand ----

let victims, call, meddlingsLeft;

function keep(victim) {
  victims.push(victim);
  return victim;
}

const anySize = () => pick([0, 1, 2, 5, 9, 33, 70, 130]);
const CHANGES = [
  (victim) => (victim.length = anySize()),
  (victim) => (victim.length = 0),
  (victim) => (victim.buffer ?? victim).resize(pick([0, 1, 8, 24, 4096])),
  (victim) => (victim.buffer ?? victim).transfer(),
  (victim) => victim.push(...filled(anySize())),
  (victim) => victim.splice(0, anySize()),
  (victim) => (victim[3000] = 1),
  (victim) => victim.clear(),
  (victim) => filled(40).forEach((_, index) => (victim.add ?? victim.set).call(victim, `k${index}`, 0)),
  (victim) => victim.compile(pick(["(a)(b)?(c)?(d)?", "", "(?<z>.)"]), pick(["g", "y", "dgu"])),
  (victim) => (victim.lastIndex = anySize()),
  (victim) => victim.return(),
  (victim) => victim.next(),
  (victim) => Object.keys(victim).forEach((key) => Reflect.deleteProperty(victim, key)),
  (victim) => filled(20).forEach((_, index) => (victim[`k${index}`] = index)),
  (victim) => Object.defineProperty(victim, pick([0, 1, "a", "b"]), { get: () => meddle(1), configurable: true }),
  (victim) => Object.freeze(victim),
  (victim) => Object.setPrototypeOf(victim, pick([null, [7, 8, 9]])),
];

function attempt(action, ...values) {
  try {
    action(...values);
  } catch {
    // Most changes fit only some victims.
  }
}

function meddle(result) {
  if (meddlingsLeft > 0 && below(3) > 0) {
    meddlingsLeft--;
    for (let count = 1 + below(5); count > 0; count--) {
      const change = pick(CHANGES);
      for (const victim of victims.slice(0, 6)) attempt(change, victim);
    }
    if (below(6) === 0) attempt(call);
  }
  return result;
}

// ---- Operands ----

const number = () => pick([0, 1, 2, 3, -1, -2, 8, 16, 40, 1.5, NaN]);
const text = () => pick(["", "a", "b", "length", "utf8", "hex", "$1$&", "ab,".repeat(anySize()), `é☕${"abcd".repeat(20)}`]);
const primitive = () => pick([number, number, number, text, text, () => pick([undefined, null, true, 2n])])();
const meddler = (value = primitive()) => ({ [Symbol.toPrimitive]: () => meddle(value), toJSON: () => meddle(value) });
const element = () => (below(8) ? primitive() : meddler());
const filled = (length) => Array.from({ length }, element);
const resizable = () => new ArrayBuffer(8 * anySize(), below(4) ? { maxByteLength: 4096 } : undefined);
const typed = () => new (pick([Uint8Array, Int16Array, Float64Array, BigInt64Array]))(resizable());

function withSpecies(victim, make) {
  const species = function () {
    return meddle(below(3) ? keep(make()) : victim);
  };
  return below(4) ? victim : Object.defineProperty(victim, "constructor", { value: { [Symbol.species]: species } });
}

function* generate() {
  for (const value of filled(4)) yield meddle(below(2) ? value : [value, value]);
}

const array = () => withSpecies(below(5) ? filled(anySize()) : [filled(3), filled(40), 1], () => filled(anySize()));
const record = () => ({ a: element(), get b() { return meddle(this.a); }, c: keep(filled(3)), length: meddler(3), 0: 1 });
const callback = () => (first) => meddle(pick([primitive(), first, true, [1, 2]]));
const options = () => new Proxy({}, { get: () => meddle(below(3) ? undefined : primitive()) });
const setLike = () => ({ size: anySize(), has: () => meddle(below(2) > 0), keys: generate });
const spy = (target) => new Proxy(target, new Proxy({}, { get: () => meddle(undefined) }));

/** By the name of the class whose methods take it as their receiver. */
const MAKERS = {
  Array: () => (below(6) ? array() : pick([typed, record, () => (function () { return arguments; })(...filled(5))])()),
  ArrayBuffer: () => withSpecies(resizable(), resizable),
  TypedArray: () => withSpecies(typed(), typed),
  Uint8Array: () => new Uint8Array(resizable()),
  Buffer: () => Buffer.from(resizable()),
  DataView: () => new DataView(resizable()),
  Map: () => new Map(filled(anySize()).map((value, index) => [index, value])),
  Set: () => new Set(filled(anySize())),
  WeakMap: () => new WeakMap(victims.map((victim) => [victim, 1])),
  RegExp: () => new RegExp(pick(["(a)(b)?", "(?<n>b),|", "."]), pick(["g", "", "y", "gd"])),
  Iterator: () => pick([generate, () => generate().map(callback()), () => keep(array()).values(), () => keep(typed()).values()])(),
  Object: record,
  String: () => new String(text()),
  Number: () => new Number(number()),
  Date: () => new Date(1e12),
  Function: callback,
  Promise: () => Promise.resolve(element()),
  URL: () => new URL("https://example.org/a?b=c&d"),
  URLSearchParams: () => new URLSearchParams("a=1&b=2&a=3&length"),
};
const COMMON = ["Array", "Array", "TypedArray", "Uint8Array", "Buffer", "ArrayBuffer", "Map", "Set", "RegExp", "Iterator", "Object", "Object"];
const anyVictim = () => keep(MAKERS[pick(COMMON)]());
const OPERANDS = [primitive, meddler, meddler, () => meddler(number()), () => meddler(number()), callback, callback, anyVictim,
  anyVictim, anyVictim, () => victims[0], () => spy(anyVictim()), options, setLike];

// ---- The builtins ----

// These depend on time or chance, write logs, or leave work that would end the run.
const LEFT_OUT = /^(input|console|performance|crypto|set[TI]\w+|queueMicrotask|reportError|global(This)?|Date|Math\.random|Date\.now|AbortSignal\.timeout)$/;

function* functionsOf(holder, path, receiver) {
  for (const key of Reflect.ownKeys(holder)) {
    const { value, set } = Object.getOwnPropertyDescriptor(holder, key);
    const name = path + String(key);
    if (set && key !== "__proto__") yield { name, action: set, receiver };
    if (key === "constructor" || Object(value) !== value) continue;
    if (typeof value === "function" && !LEFT_OUT.test(name)) yield { name, action: value, receiver };
    if (LEFT_OUT.test(name) && name !== "Date") continue;
    const make = MAKERS[holder.name] ?? (() => new holder());
    if (key === "prototype") yield* functionsOf(value, `${name}.`, () => keep(make()));
    else if (name.split(".").length < 3) yield* functionsOf(value, `${name}.`, () => value);
  }
}

const helper = Object.getPrototypeOf(generate().map(String));
const builtins = [
  ...functionsOf(globalThis, "", () => undefined),
  ...functionsOf({ TypedArray: Object.getPrototypeOf(Int8Array) }, "", () => undefined),
  ...functionsOf(helper, "Iterator.Helper.", () => keep(generate().flatMap(() => meddle(generate())))),
  ...functionsOf(Object.getPrototypeOf(generate.prototype), "Iterator.Generator.", () => keep(generate())),
];

/** Without running any script that the value has. */
function summary(value) {
  if (Object(value) !== value) return typeof value === "symbol" ? "symbol" : String(value);
  if (!Array.isArray(value) && !ArrayBuffer.isView(value)) return typeof value;
  const own = (key) => Object.getOwnPropertyDescriptor(value, key).value;
  return Object.keys(value).map((key) => `${key}:${Object(own(key)) === own(key) ? "object" : String(own(key))}`).join();
}

function outcome({ action, receiver }) {
  victims = [];
  meddlingsLeft = 0;
  try {
    const self = receiver();
    if (!victims.length) anyVictim();
    const operands = Array.from({ length: below(action.length + 3) }, () => pick(OPERANDS)());
    const constructs = action.prototype && below(4) > 0;
    call = () => {
      const result = constructs ? new action(...operands) : Reflect.apply(action, self, operands);
      if (result instanceof Promise) Promise.prototype.then.call(result, undefined, () => {});
      return result;
    };
    meddlingsLeft = 3;
    const result = call();
    for (let steps = 0; steps < 3 && result instanceof Iterator; steps++) result.next();
    meddlingsLeft = 0;
    return summary(result);
  } catch (error) {
    meddlingsLeft = 0;
    if (!(error instanceof Error)) return "thrown";
    return error.name;
  }
}

const digests = [];
for (const builtin of builtins) {
  let digest = 0;
  state = seed + digests.length * 7919;
  for (let round = 0; round < rounds; round++) {
    const seen = outcome(builtin) + victims.map(summary).join(";");
    for (let index = 0; index < seen.length; index++) digest = (Math.imul(digest, 31) + seen.charCodeAt(index)) | 0;
  }
  digests.push(`${builtin.name} ${digest}`);
}
if (digests.length < 600) throw new Error(`Only ${digests.length} builtins were found`);
export default digests;
