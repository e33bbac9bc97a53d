/// <reference lib="esnext.disposable" preserve="true" />
import { payloadOf } from "./channel.js";
import { encode } from "./encode.js";
import { Resource } from "./resource.js";
import { decodeUtf8 } from "./text.js";

/**
 * Data that each worker parses once, for any number of runs to have as a global. A script sees ordinary objects, is
 * charged only for those that it touches, and changes them for itself alone.
 */
export class Dataset {
  /** @internal */
  readonly resource: Resource;

  private constructor(json: string) {
    this.resource = new Resource("dataset", (key) => payloadOf(`{"type":"dataset","name":"${key}","value":${json}}\n`));
  }

  /** Takes the value as it is now. Throws if it can't cross to a script. */
  static from(value: unknown): Dataset {
    return new Dataset(encode(value, "dataset") ?? "null");
  }

  /** Takes JSON text, or a file's bytes in UTF-8. Throws if it isn't that. */
  static fromJSON(json: string | Uint8Array): Dataset {
    const text = typeof json === "string" ? json.replace(/^\ufeff/, "") : decodeUtf8(json, "The JSON");
    // Only a single valid value may go into a line of the protocol. In one, a line feed is always mere space.
    JSON.parse(text);
    return new Dataset(text.replaceAll("\n", " "));
  }

  /** Frees the workers' copies now, not at its collection. A run that uses it again has it prepared again. */
  release(): void {
    this.resource.release();
  }

  [Symbol.dispose](): void {
    this.release();
  }

  /** Anywhere but as a global of its own it would cross as an empty object. */
  toJSON(): never {
    throw new TypeError("a Dataset must be a global by itself");
  }
}
