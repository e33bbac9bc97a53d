// Gives the outcome of each expression in `input` as text. Node and cordon both run this, and call what it ends with.
/* global input */

function describe(value, ancestors) {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return "function";
  if (typeof value !== "object" || value === null) return Object.is(value, -0) ? "-0" : String(value);
  if (ancestors.includes(value)) return `cycle ${ancestors.indexOf(value)}`;
  const inner = (member) => describe(member, [...ancestors, value]);
  const name = value.constructor?.name;
  if (value instanceof Error) return `${value.name} ${inner(value.message)} ${"cause" in value ? inner(value.cause) : ""}`;
  if (value instanceof ArrayBuffer) return `${name} ${new Uint8Array(value)}`;
  if (value instanceof RegExp) return String(value);
  if (value instanceof DataView) return `${name} ${value.byteOffset} ${value.byteLength}`;
  if (Symbol.iterator in value) return `${Array.isArray(value) ? "" : name}[${Array.from(value, inner)}]`;
  if (value.valueOf && value.valueOf() !== value) return `${name} ${inner(value.valueOf())}`;
  return `{${Object.entries(value).map(([key, member]) => `${key}:${inner(member)}`)}}`;
}

async (sources = input) => {
  const outcomes = [];
  for (const source of sources) {
    try {
      outcomes.push(describe(await (0, eval)(source), []));
    } catch (error) {
      outcomes.push(/^RangeError: Unsupported/.test(error) ? "refuses" : `throws ${error.name} ${error.code ?? ""}`);
    }
  }
  return outcomes;
};
