/** Seeded decisions. */
export class Choices {
  #counter;

  constructor(seed) {
    this.#counter = Math.imul(seed, 0x2c1b3c6d);
  }

  /** From 0 up to, but not including, `limit`. */
  below(limit) {
    this.#counter = (this.#counter + 0x9e3779b9) | 0;
    let bits = Math.imul(this.#counter ^ (this.#counter >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) % limit;
  }

  oneIn(odds) {
    return this.below(odds) === 0;
  }

  pick(items) {
    return items[this.below(items.length)];
  }

  /** Between `least` and `most` results of `make`. */
  some(least, most, make) {
    return Array.from({ length: least + this.below(most - least + 1) }, (_, index) => make(index));
  }

  /** Calls one of the `[weight, make]` options. A weight of 0 or false rules one out. */
  weighted(options) {
    let point = this.below(options.reduce((sum, [weight]) => sum + Number(weight), 0));
    return options.find(([weight]) => (point -= Number(weight)) < 0)[1]();
  }
}
