/** Seeded choices, so that every comparison tries the same cases. */
export class Random {
  #state;

  constructor(seed) {
    this.#state = seed;
  }

  /** From 0 up to 1. */
  fraction() {
    this.#state = (this.#state + 0x9e3779b9) | 0;
    let bits = Math.imul(this.#state ^ (this.#state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  }

  /** Both ends are possible. */
  integer(lowest, highest) {
    return lowest + Math.floor(this.fraction() * (highest - lowest + 1));
  }

  chance(probability) {
    return this.fraction() < probability;
  }

  /** A string stands for its words. */
  pick(choices) {
    const list = typeof choices === "string" ? choices.trim().split(/\s+/) : choices;
    return list[this.integer(0, list.length - 1)];
  }

  list(fewest, most, make) {
    return Array.from({ length: this.integer(fewest, most) }, make);
  }

  text(fewest, most, pieces) {
    return this.list(fewest, most, () => this.pick(pieces)).join("");
  }

  /** An object in which each of these members is present by chance, with one of its choices. */
  options(probability, members) {
    const present = Object.entries(members).filter(() => this.chance(probability));
    return Object.fromEntries(present.map(([name, choices]) => [name, this.pick(choices)]));
  }
}

/** A template for source text, in which each value becomes a literal. */
export const code = (texts, ...values) => String.raw(texts, ...values.map(literal));

/** Marks text that `code` leaves as it is. */
export const raw = (source) => ({ [raw.mark]: source });
raw.mark = Symbol("source");

function literal(value) {
  if (value?.[raw.mark] !== undefined) return value[raw.mark];
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "number") return Object.is(value, -0) ? "-0" : String(value);
  return JSON.stringify(value) ?? "undefined";
}
