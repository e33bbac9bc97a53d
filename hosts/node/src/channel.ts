// Lines to and from a worker's pipes.
import type { Readable, Writable } from "node:stream";

/** Whole lines, each with its line feed. */
export type Payload = string | Buffer;

const LONGEST_STRING = 64 * 1024;
const SLICE_BYTES = 1024 * 1024;
const CONGESTED_BYTES = 8 * 1024 * 1024;

/** Large lines wait outside the JavaScript heap, and can be written in slices. */
export function payloadOf(lines: string): Payload {
  return lines.length > LONGEST_STRING ? Buffer.from(lines) : lines;
}

/** Has one write in flight at a time, and joins the lines that are sent meanwhile or in one turn of the event loop. */
export class LineWriter {
  readonly #stream: Writable;
  readonly #onSliceRead: () => void;
  readonly #waiting: Payload[] = [];
  #backlog = 0;
  #busy = false;

  /** `onSliceRead` says that the other end has read a part of a large backlog. */
  constructor(stream: Writable, onSliceRead: () => void) {
    this.#stream = stream;
    this.#onSliceRead = onSliceRead;
  }

  get congested(): boolean {
    return this.#backlog > CONGESTED_BYTES;
  }

  send(payload: Payload): void {
    this.#backlog += payload.length;
    const last = this.#waiting.at(-1);
    if (typeof payload !== "string") {
      for (let at = 0; at < payload.length; at += SLICE_BYTES) this.#waiting.push(payload.subarray(at, at + SLICE_BYTES));
    } else if (typeof last === "string" && last.length < SLICE_BYTES) {
      this.#waiting[this.#waiting.length - 1] = last + payload;
    } else {
      this.#waiting.push(payload);
    }
    if (this.#busy) return;
    this.#busy = true;
    process.nextTick(this.#writeNext);
  }

  readonly #writeNext = (): void => {
    const next = this.#waiting.shift();
    this.#busy = next !== undefined;
    if (next === undefined) return;
    this.#backlog -= next.length;
    this.#stream.write(next, next.length > LONGEST_STRING ? this.#afterSlice : this.#writeNext);
  };

  readonly #afterSlice = (): void => {
    this.#onSliceRead();
    this.#writeNext();
  };
}

/** Splits at line feeds alone, since JSON text may hold U+2028. `onLines` gets whole lines, with no last feed. */
export function readLines(stream: Readable, onChunk: () => void, onLines: (lines: Buffer) => void): void {
  let partial: Buffer[] = [];
  stream.on("data", (chunk: Buffer) => {
    onChunk();
    const end = chunk.lastIndexOf(0x0a);
    if (end < 0) {
      partial.push(chunk);
      return;
    }
    const lines = partial.length > 0 ? Buffer.concat([...partial, chunk.subarray(0, end)]) : chunk.subarray(0, end);
    partial = end + 1 < chunk.length ? [chunk.subarray(end + 1)] : [];
    onLines(lines);
  });
}
