// Writes a host's value as JSON, by the contract's table. Most values are plain data, which one quick walk
// proves and JSON.stringify then writes; the Writer does the rest.
//
// In both directions, bare digits beyond ±(2^53 − 1) mean a bigint, and a double of that size has an exponent.
import { types } from "node:util";
import { messageOf, RequestError } from "./errors.js";

/** Deeper data is left to the Writer, which can tell it from a cycle. */
const PLAIN_DEPTH = 100;

const ITERATOR_PROTOTYPE = Object.getPrototypeOf(Object.getPrototypeOf([].values())) as object;

/** Undefined for what has no JSON form, as a function hasn't. `root` starts the path in an error. */
export function encode(value: unknown, root: string): string | undefined {
  const writer = new Writer(root);
  try {
    return isPlain(value, 0) ? JSON.stringify(value) : writer.write(value, "");
  } catch (thrown) {
    throw thrown instanceof RequestError ? thrown : writer.failure(messageOf(thrown) ?? "reading it failed");
  }
}

function isPlain(value: unknown, depth: number): boolean {
  if (typeof value === "number") return Math.abs(value) <= Number.MAX_SAFE_INTEGER;
  if (typeof value !== "object") return typeof value !== "bigint" && typeof value !== "function";
  if (value === null) return true;
  if (depth > PLAIN_DEPTH) return false;
  const { toJSON } = value as { toJSON?: unknown };
  if (toJSON !== undefined) return toJSON === Date.prototype.toJSON;
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++) {
      if (!isPlain(value[index], depth + 1)) return false;
    }
    return true;
  }
  if (!isRecord(value)) return false;
  for (const key in value) {
    const member = (value as Record<string, unknown>)[key];
    if (typeof member !== "string" && !isPlain(member, depth + 1)) return false;
  }
  return true;
}

function isRecord(value: object): boolean {
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null;
}

function writeNumber(value: number): string {
  if (!Number.isFinite(value)) return "null";
  return Math.abs(value) > Number.MAX_SAFE_INTEGER ? value.toExponential() : String(value);
}

/** Why an object that may hold data can't cross. */
function objectionTo(value: object): string | undefined {
  if (typeof (value as { then?: unknown }).then === "function") return "it is a Promise. Is an await missing?";
  if (types.isWeakMap(value) || types.isWeakSet(value)) return "the contents of a WeakMap or WeakSet can't be listed";
  if (Symbol.asyncIterator in value) return "it is a stream or an async iterator. Collect its values first";
  if (Object.prototype.isPrototypeOf.call(ITERATOR_PROTOTYPE, value) || types.isGeneratorObject(value)) {
    return "it is an iterator. Is a spread missing?";
  }
  return undefined;
}

class Writer {
  readonly #root: string;
  readonly #path: (string | number)[] = [];
  readonly #open = new Set<object>();

  constructor(root: string) {
    this.#root = root;
  }

  failure(reason: string): RequestError {
    const steps = this.#path.slice(0, 20).map((key) => {
      return typeof key === "string" && /^[A-Za-z_$][\w$]*$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`;
    });
    const path = `${this.#root}${steps.join("")}${steps.length < this.#path.length ? "…" : ""}`;
    return new RequestError("boundary", `${path} can't be sent to the script: ${reason}`);
  }

  write(given: unknown, key: string | number): string | undefined {
    const toJSON = Object(given) === given ? (given as { toJSON?: unknown }).toJSON : undefined;
    const value: unknown = typeof toJSON === "function" ? toJSON.call(given, String(key)) : given;
    if (typeof value === "number") return writeNumber(value);
    if (typeof value === "bigint") return String(value);
    if (typeof value === "function") return undefined;
    if (typeof value !== "object" || value === null) return JSON.stringify(value);
    if (this.#open.has(value)) throw this.failure("it contains itself");
    this.#open.add(value);
    const text = Array.isArray(value) ? this.#elements(value) : this.#object(value);
    this.#open.delete(value);
    return text;
  }

  #object(value: object): string | undefined {
    if (isRecord(value)) return this.#members(Object.entries(value));
    if (types.isMap(value)) return this.#map(value);
    if (types.isSet(value)) return this.#elements([...value]);
    if (types.isTypedArray(value)) return this.#elements(value);
    if (types.isAnyArrayBuffer(value)) return this.#elements(new Uint8Array(value));
    if (types.isDataView(value)) return this.#elements(new Uint8Array(value.buffer, value.byteOffset, value.byteLength));
    if (types.isRegExp(value) || value instanceof URLSearchParams) return JSON.stringify(String(value));
    if (types.isNativeError(value) || value instanceof Error) return this.#error(value);
    if (types.isBoxedPrimitive(value)) return this.write(value.valueOf(), "");
    const objection = objectionTo(value);
    if (objection) throw this.failure(objection);
    const members = Object.entries(value);
    // A Response or a Headers keeps its data out of sight, and would cross as {}.
    const tag = (value as { [Symbol.toStringTag]?: unknown })[Symbol.toStringTag];
    if (members.length === 0 && typeof tag === "string") throw this.failure(`a ${tag} has no members to send`);
    return this.#members(members);
  }

  #map(map: ReadonlyMap<unknown, unknown>): string {
    const members: [string, unknown][] = [];
    for (const [key, value] of map) {
      const fits = typeof key === "string" || (typeof key === "number" && !map.has(String(key)));
      if (!fits) return this.#elements([...map]);
      members.push([String(key), value]);
    }
    return this.#members(members);
  }

  #error(error: Error): string {
    const { name, message, cause, errors } = error as Error & { errors?: unknown };
    return this.#members(Object.entries({ name, message, cause, errors, ...(error as object) }));
  }

  #member(key: string | number, value: unknown): string | undefined {
    this.#path.push(key);
    const text = this.write(value, key);
    this.#path.pop();
    return text;
  }

  #elements(elements: ArrayLike<unknown>): string {
    const texts: string[] = [];
    for (let index = 0; index < elements.length; index++) texts.push(this.#member(index, elements[index]) ?? "null");
    return `[${texts.join(",")}]`;
  }

  #members(members: readonly [string, unknown][]): string {
    const texts: string[] = [];
    for (const [key, value] of members) {
      const text = this.#member(key, value);
      if (text !== undefined) texts.push(`${JSON.stringify(key)}:${text}`);
    }
    return `{${texts.join(",")}}`;
  }
}
