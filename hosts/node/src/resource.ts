// What is prepared once in each worker that needs it: a dataset or a module.
import type { Payload } from "./channel.js";

export interface Holder {
  drop(key: string, line: string): void;
}

const holders = new Set<Holder>();

export function trackHolder(holder: Holder): void {
  holders.add(holder);
}

export function forgetHolder(holder: Holder): void {
  holders.delete(holder);
}

function dropEverywhere([type, key]: readonly [string, string]): void {
  for (const holder of holders) holder.drop(key, `{"type":"drop","${type}":"${key}"}\n`);
}

const unreachable = new FinalizationRegistry(dropEverywhere);
let made = 0;

/** Workers forget it when it is released or collected. Runs that have started keep it in any case. */
export class Resource {
  readonly key = String(++made);
  /** Kept, for the workers that are yet to start. */
  readonly registration: Payload;
  readonly #type: string;

  constructor(type: "dataset" | "group", register: (key: string) => Payload) {
    this.#type = type;
    this.registration = register(this.key);
    unreachable.register(this, [type, this.key]);
  }

  release(): void {
    dropEverywhere([this.#type, this.key]);
  }
}
