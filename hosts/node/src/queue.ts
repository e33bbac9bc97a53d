/** First in, first out, with removal from anywhere, each in constant time. An item can be in it only once. */
export class Queue<Item> {
  readonly #items = new Set<Item>();
  /** A Set's iterator sees later additions, as long as it has never reported the end. */
  readonly #cursor = this.#items.values();

  get size(): number {
    return this.#items.size;
  }

  add(item: Item): void {
    this.#items.add(item);
  }

  remove(item: Item): boolean {
    return this.#items.delete(item);
  }

  take(): Item | undefined {
    if (this.#items.size === 0) return undefined;
    const item = this.#cursor.next().value as Item;
    this.#items.delete(item);
    return item;
  }
}
