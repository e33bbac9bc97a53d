// Reads a worker's JSON, in which bare digits beyond ±(2^53 − 1) are a bigint. Each such literal is swapped for a
// string that no script can guess, and swapped back after.
import { randomUUID } from "node:crypto";

/** A worker writes no space between tokens. This matches inside strings too. */
const LONG_INTEGER = /[:,[](-?\d{16,})(?=[,\]}])/g;
/** Spelt out, since V8 then skips through other text four times as fast as with a count. */
const SIXTEEN_DIGITS = new RegExp("\\d".repeat(16));

export function decode(json: string): unknown {
  return SIXTEEN_DIGITS.test(json) && json.search(LONG_INTEGER) >= 0 ? decodeWithBigInts(json) : JSON.parse(json);
}

/** About the most that parsing this adds to the heap. `[{},{}]` takes twenty times its length. */
export function parsedBytes(json: string): number {
  let bytes = 4 * json.length;
  for (const opening of "{[") {
    for (let at = json.indexOf(opening); at >= 0; at = json.indexOf(opening, at + 1)) bytes += 64;
  }
  return bytes;
}

/** The index after the string that opens at `start`. */
function endOfString(json: string, start: number): number {
  for (let quote = json.indexOf('"', start + 1); quote >= 0; quote = json.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (json[quote - 1 - backslashes] === "\\") backslashes++;
    if (backslashes % 2 === 0) return quote + 1;
  }
  return json.length;
}

function decodeWithBigInts(json: string): unknown {
  const mark = randomUUID();
  let stringEnd = 0;
  let nextQuote = json.indexOf('"');
  const marked = json.replace(LONG_INTEGER, (match: string, digits: string, at: number) => {
    while (nextQuote >= 0 && nextQuote < at) {
      stringEnd = endOfString(json, nextQuote);
      nextQuote = json.indexOf('"', stringEnd);
    }
    return at < stringEnd || Number.isSafeInteger(Number(digits)) ? match : `${match[0]}"${mark}${digits}"`;
  });

  // A reviver could read the digits itself, but it recurses, and a script chooses the depth.
  const root = { value: JSON.parse(marked) as unknown };
  const holders: object[] = [root];
  for (let holder = holders.pop(); holder; holder = holders.pop()) {
    const members = holder as Record<string | number, unknown>;
    for (const key of Array.isArray(holder) ? holder.keys() : Object.keys(holder)) {
      const member = members[key];
      if (typeof member === "object" && member) holders.push(member);
      else if (typeof member === "string" && member.startsWith(mark)) members[key] = BigInt(member.slice(mark.length));
    }
  }
  return root.value;
}
