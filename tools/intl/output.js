// Writes C. src/web/intl/records.h describes the format of records.
import assert from "node:assert";

/** Joins a record's fields, without the empty ones at its end. */
export function fields(...values) {
  for (const value of values) assert(!/[|\n]/.test(value ?? ""), value);
  return values.join("|").replace(/\|+$/, "");
}

const FORMS = ["other", "one", "few", "many", "two", "zero", "1"];

/** A field for each plural form, left empty where it is the same as "other". */
export function pluralFields(object, prefix, change = (text) => text) {
  const [other, ...rest] = FORMS.map((form) => object?.[prefix + form]).map((text) => text && change(text));
  return fields(other, ...rest.map((text) => (text === other ? "" : text)));
}

/** Invisible characters are escaped, so that the file reads as it is. */
function literal(text) {
  const escaped = text
    .replace(/["\\]|\?(?=\?)/g, "\\$&")
    .replace(/\n/g, "\\n")
    .replace(/(?! )[\p{Cf}\p{Z}]/gu, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
  return `"${escaped}"`;
}

function wrap(pieces, width) {
  const lines = [""];
  for (const piece of pieces) {
    if (lines.at(-1).length > width) lines.push("");
    lines[lines.length - 1] += piece;
  }
  return lines;
}

export function recordText(records) {
  const lines = [...records].map(([key, value]) => `${key} ${value}\n`);
  lines.sort((left, right) => Buffer.compare(Buffer.from(left), Buffer.from(right)));
  return wrap(lines, 150).map(literal).join("\n");
}

export const cRecords = (name, records) => `static const char ${name}[] =\n${recordText(records)};\n\n`;

export function cArray(type, name, items) {
  const format = (item) => (Array.isArray(item) ? `{${item.map(format).join(",")}}` : String(item));
  const lines = wrap(items.map((item) => `${format(item)},`), 150);
  return `static const ${type} ${name}[] = {\n${lines.join("\n")}\n};\n\n`;
}

/** Numbers distinct values in the order that they are met. */
export class Numbering {
  values = [];
  #indices = new Map();

  indexOf(value) {
    const key = JSON.stringify(value);
    if (!this.#indices.has(key)) this.#indices.set(key, this.values.push(value) - 1);
    return this.#indices.get(key);
  }
}
