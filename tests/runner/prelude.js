// What every script test starts with: `assert` and `seededRandom`. A test may replace builtins, so those that
// the comparisons need are taken now.

const { is, keys, getPrototypeOf, hasOwn } = Object;
const { isArray } = Array;
const { stringify } = JSON;
const { imul } = Math;

function show(value) {
  if (typeof value === "bigint") return `${value}n`;
  if (is(value, -0)) return "-0";
  try {
    const isData = typeof value === "string" || (typeof value === "object" && !(value instanceof Error));
    const text = isData ? stringify(value) : String(value);
    return text.length > 300 ? `${text.slice(0, 300)}…` : text;
  } catch {
    return `a value of type ${typeof value} that can't be printed`;
  }
}

/** An error whose stack starts in the test, at its call of `entry`. */
function failure(message, entry) {
  const error = new Error(message);
  error.name = "AssertionError";
  Error.captureStackTrace(error, entry);
  return error;
}

/** What an object holds besides its properties. */
function contents(object) {
  if (isArray(object)) return object.length;
  if (getPrototypeOf(object) === Object.prototype) return undefined;
  if (object instanceof Map || object instanceof Set) return [...object];
  if (object instanceof Date) return object.getTime();
  if (object instanceof RegExp || object instanceof Error) return String(object);
  if (object instanceof ArrayBuffer) return new Uint8Array(object);
  const isWrapper = [Number, String, Boolean, BigInt, Symbol].some((type) => object instanceof type);
  return isWrapper ? object.valueOf() : undefined;
}

/** The first difference in words, or nothing. Prototypes and the order of keys aren't compared. */
function difference(actual, expected, path) {
  if (is(actual, expected)) return undefined;
  const mismatch = () => `${path ? `at ${path}: ` : ""}got ${show(actual)}, expected ${show(expected)}`;
  if (typeof actual !== "object" || typeof expected !== "object" || !actual || !expected) return mismatch();
  const names = keys(expected);
  if (isArray(actual) !== isArray(expected) || keys(actual).length !== names.length) return mismatch();
  for (let i = 0; i < names.length; i++) {
    if (!hasOwn(actual, names[i])) return mismatch();
    const found = difference(actual[names[i]], expected[names[i]], `${path}[${names[i]}]`);
    if (found) return found;
  }
  return difference(contents(actual), contents(expected), `${path}(contents)`);
}

function checkError(error, ErrorClass, messagePart, entry) {
  if (!(error instanceof ErrorClass)) throw failure(`expected a ${ErrorClass.name}, got ${show(error)}`, entry);
  if (messagePart !== undefined && !String(error.message).includes(messagePart)) {
    throw failure(`expected a message with ${show(messagePart)}, got ${show(error.message)}`, entry);
  }
  return error;
}

function assert(condition, message = "the condition is false") {
  if (!condition) throw failure(message, assert);
}

assert.equal = (actual, expected, label) => {
  const found = difference(actual, expected, "");
  if (found) throw failure(label === undefined ? found : `${label}: ${found}`, assert.equal);
};

assert.throws = (ErrorClass, action, messagePart) => {
  try {
    action();
  } catch (error) {
    return checkError(error, ErrorClass, messagePart, assert.throws);
  }
  throw failure(`expected a ${ErrorClass.name}, but nothing was thrown`, assert.throws);
};

assert.rejects = async (ErrorClass, promise, messagePart) => {
  const unrejected = failure(`expected a ${ErrorClass.name}, but the promise was fulfilled`, assert.rejects);
  try {
    await promise;
  } catch (error) {
    return checkError(error, ErrorClass, messagePart, assert.rejects);
  }
  throw unrejected;
};

/** A counter, scrambled by multiplying and folding, so that neighbouring seeds give unrelated sequences. */
function seededRandom(seed) {
  let counter = imul(seed, 0x2c1b3c6d);
  return () => {
    counter = (counter + 0x9e3779b9) | 0;
    let bits = imul(counter ^ (counter >>> 16), 0x85ebca6b);
    bits = imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
}

Object.defineProperty(globalThis, "assert", { value: assert, writable: true, configurable: true });
Object.defineProperty(globalThis, "seededRandom", { value: seededRandom, writable: true, configurable: true });
