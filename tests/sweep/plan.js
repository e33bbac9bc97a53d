// Which calls the sweep makes. `sweep.tables` holds every object that a builtin table describes.
/* global sweep */
import { fillers, meddlers, objects, primitives, samples, victims } from "./subjects.js";

const hostile = [...primitives, ...objects, ...meddlers];
const subject = Object.fromEntries([...Object.values(fillers), ...hostile].map((one) => [one.name, one]));
const tuples = (text) => text.split(",").map((tuple) => tuple.match(/\w+/g)?.map((name) => subject[name]) ?? []);

/** The arguments for a hostile receiver. */
const FOR_RECEIVER = tuples(`, callback, native, a, empty pattern, one, one longest, zero one, million million, base64, hex,
  anyCharacter pattern, backtracking, letters, prose prose, bigSet, bytes, wrecker, zero wrecker, grower`);
/** What stands before a hostile argument, and after it. */
const BEFORE = tuples("a, callback, options, zero, locale, digest, a a, zero zero, options a");
const AFTER = tuples(", callback, one, base64, hex, options");

/** The operators and statements that work on whole values, and the functions that no table holds. */
const language = {
  add: (a, b) => a + b,
  multiply: (a, b) => a * b,
  divide: (a, b) => a / (b >> 4000000n),
  power: (a) => 3n ** BigInt(a),
  shift: (a) => 3n << BigInt(a),
  bitwise: (a, b) => -a & ~b,
  less: (a, b) => a < b,
  looselyEqual: (a, b) => [a == null, a === b, a < 1n, a < 1],
  template: (a, b) => `${a}${b}`,
  member: (a, b) => (b in Object(a) ? a[b] : delete a[b]),
  instance: (a, b) => a instanceof b,
  spreadElements: (a) => [...a],
  spreadArguments: (a) => Math.max(...a),
  spreadMembers: (a) => ({ ...a }),
  restMembers: ({ a, ...rest }) => [a, rest],
  forIn(a) {
    for (const key in a) void key;
  },
  setLength: (a) => (a.length = 1),
  call: (a) => a(),
  extend: (a) => new (class extends a {})(),
  resolve: (a) => new Promise((resolve) => resolve(a)),
  stack: (a) => a.stack,
  compare: (a, b) => new Intl.Collator("de", { numeric: true }).compare(a, b),
  formatNumber: (a) => new Intl.NumberFormat().format(a),
};

const inherits = (value, holder) => {
  for (let depth = 0; depth < 6 && value != null; depth++) if ((value = Object.getPrototypeOf(value)) === holder) return true;
  return false;
};

const examples = new Map([...samples, ...hostile].filter(({ name }) => !/^revoked|^rope/.test(name)).map((one) => [one, one.make()]));
const instancesOf = (holder, subjects) => subjects.filter((one) => inherits(examples.get(one), holder));

function receiversOf(table, holder) {
  if (!table.endsWith("_prototype")) return { small: { name: table, make: () => holder }, large: [] };
  const generic = { array_prototype: ["arrayLike", "boxedProse"], string_prototype: ["rope"] }[table] ?? [];
  const small = instancesOf(holder, samples)[0] ?? { name: "instance", make: () => new holder.constructor() };
  try {
    small.make();
  } catch {
    throw new Error(`tests/sweep/subjects.js has no sample for ${table}`);
  }
  return { small, large: [...instancesOf(holder, hostile), ...generic.map((name) => subject[name])] };
}

function* builtins() {
  const seen = new Set();
  for (const [table, holder] of Object.entries({ ...sweep.tables, language })) {
    if (table === "async_from_sync_iterator_prototype") continue; // No script can reach its methods.
    let receivers;
    const own = Reflect.ownKeys(holder).flatMap((key) => {
      const { value, get, set } = Object.getOwnPropertyDescriptor(holder, key);
      return [value, get, set].map((target, role) => [`${table}.${["", "get ", "set "][role]}${String(key)}`, target]);
    });
    for (const [name, target] of [[table, holder], ...own]) {
      const isTable = target !== holder && Object.values(sweep.tables).includes(target);
      if (typeof target !== "function" || seen.has(target) || isTable) continue;
      seen.add(target);
      // The methods that two prototypes share are tables of their own.
      if (/^array_(values|to_string)$|^object_to_string$/.test(name))
        yield { name, target, ...receiversOf(`${name.split("_")[0]}_prototype`, sweep.tables[`${name.split("_")[0]}_prototype`]) };
      else if (target === holder) yield { name, target, constructs: true, small: subject.nothing, large: [] };
      else yield { name, target, ...(receivers ??= receiversOf(table, holder)) };
    }
  }
}

function invoke({ target, constructs }, receiver, values) {
  if (constructs && target.prototype !== undefined && target !== BigInt && target !== Symbol) return new target(...values);
  return target === Proxy ? new Proxy(...values) : Reflect.apply(target, receiver, values);
}

/** What a call with small arguments throws, or else gives. */
function outcomeOf(builtin, values) {
  try {
    const result = invoke(builtin, builtin.small.make(), values);
    return { value: Object(result) === result && !ArrayBuffer.isView(result) ? "an object" : String(result) };
  } catch (error) {
    return { error: error.name };
  }
}

const made = (subjects) => subjects.map((one) => one.make());

/** Whether a builtin's first use of an argument is to make it a primitive. Huge objects would only sweep toString() again. */
function converts(builtin, before) {
  let first;
  const touch = (target, key) => void (first ??= /^Symbol.Symbol.(match|replace|search|split)/.test(String(key)) ? undefined : (key ?? "keys"));
  const spy = new Proxy(() => {}, { get: touch, has: touch, ownKeys: touch, apply: () => touch() });
  outcomeOf(builtin, [...made(before), spy]);
  return first === Symbol.toPrimitive;
}

/** Only the first of the tuples that give one `signature`, as they probably lead down one path. */
const distinct = (tuples, signature) => [...Map.groupBy(tuples, (tuple) => JSON.stringify(signature(tuple))).values()].map(([first]) => first);

function* calls(builtin) {
  const { target, small, large } = builtin;
  const subjectsAfter = (before) => (converts(builtin, before) ? [...primitives, ...meddlers] : hostile);
  const first = subjectsAfter([]);

  const readsNothing = target.length === 0 && first === hostile && !/sort|^set|^to(String|Base64)|^flat/i.test(target.name);
  const fits = (tuple) => first === hostile || !objects.includes(tuple[0]);
  for (const receiver of large) for (const tuple of readsNothing ? [[]] : FOR_RECEIVER.filter(fits)) yield [receiver, ...tuple];

  yield [small];
  for (const after of distinct(AFTER, (after) => ["abcd", [1]].map((value) => outcomeOf(builtin, [value, ...made(after)]))))
    for (const one of first) yield [small, one, ...after];
  for (const before of distinct(BEFORE, (before) => [before.length, converts(builtin, before), outcomeOf(builtin, made(before)).error]))
    for (const one of subjectsAfter(before)) yield [small, ...before, one];
  for (const one of target.length > 1 ? first : []) yield* [[small, one, one], [small, one, subject.wrecker]];
}

async function attempt(builtin, subjects) {
  const values = made(subjects);
  victims.splice(0, victims.length, ...values);
  const [receiver, ...names] = subjects.map(({ name }) => name);
  sweep.begin(`${builtin.name}(${names.join(", ")}) on ${receiver}`, subjects.some(({ endless }) => endless));
  try {
    const result = invoke(builtin, values[0], values.slice(1));
    // An iterator does its work when it is stepped, and a promise in the jobs that follow.
    if (!values.includes(result) && result instanceof Iterator) result.next();
    for (let turn = 0; turn < 4; turn++) await null;
  } catch {
    // A refusal is a fine answer.
  }
  const wasCostly = sweep.end();
  if (subjects.some((one) => one.isIntact && objects.includes(one) && (wasCostly || !one.isIntact()))) sweep.renew();
}

for (const builtin of [...builtins()]) {
  if (!builtin.name.match(sweep.only) || !sweep.isolate(builtin.name)) continue;
  for (const subjects of calls(builtin)) if (sweep.isDue()) await attempt(builtin, subjects);
  sweep.finish();
}
