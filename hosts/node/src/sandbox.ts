/// <reference lib="esnext.disposable" preserve="true" />
import { checkAtLeast, invalid, neverStarted, refuseUnknownOptions, RequestError, runError } from "./errors.js";
import { Pool } from "./pool.js";
import { Run } from "./run.js";
import type { PoolStats, RunOptions, RunResult, SandboxOptions } from "./types.js";

const LEAST = { workers: 1, runsPerWorker: 1, maxQueue: 0, workerMemoryBytes: 1, unresponsiveMs: 10 } as const;
const OPTIONS: ReadonlySet<string> = new Set([...Object.keys(LEAST), "seccomp", "binary"]);

/**
 * With no `code`, the result's value is a description.
 * @internal
 */
export function submit(pool: Pool, code: string | undefined, options: RunOptions): Promise<RunResult> {
  let run: Run | undefined;
  try {
    run = new Run(code, options);
    pool.submit(run);
    return run.result;
  } catch (thrown) {
    if (thrown instanceof RequestError) return Promise.resolve(neverStarted(runError(thrown.kind, thrown.message)));
    run?.reject(thrown);
    return run?.result ?? Promise.reject(thrown);
  }
}

/** A pool of worker processes. While it is idle, it doesn't keep Node alive. */
export class Sandbox {
  readonly #pool: Pool;

  constructor(options: SandboxOptions = {}) {
    refuseUnknownOptions(options, OPTIONS);
    for (const [name, least] of Object.entries(LEAST)) checkAtLeast(name, options[name as keyof typeof LEAST], least);
    this.#pool = new Pool(options);
  }

  get stats(): PoolStats {
    return this.#pool.stats;
  }

  /** Runs a script in a fresh sandbox. It rejects only if no worker can be started. */
  run<Value = unknown>(code: string, options: RunOptions = {}): Promise<RunResult<Value>> {
    if (typeof code !== "string") return Promise.resolve(neverStarted(runError("invalid", "The code must be a string")));
    return submit(this.#pool, code, options) as Promise<RunResult<Value>>;
  }

  /** Tells a model what a script that is run with these options can use, for a tool's description. */
  async describe(options: RunOptions = {}): Promise<string> {
    const { value, error } = await submit(this.#pool, undefined, options);
    if (error) throw error.kind === "invalid" ? invalid(error.message) : new Error(error.message);
    return value as string;
  }

  /** Starts every worker now, so that no run waits for one, and a faulty installation shows at once. */
  start(): Promise<void> {
    return this.#pool.warm();
  }

  /** Kills the runs in flight, refuses all others, and waits until the workers are gone. */
  close(): Promise<void> {
    return this.#pool.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}

let shared: Sandbox | undefined;

/** `Sandbox.run` on a pool with the default options, which needs no closing. */
export function run<Value = unknown>(code: string, options?: RunOptions): Promise<RunResult<Value>> {
  return (shared ??= new Sandbox()).run(code, options);
}

/** `Sandbox.describe` on the same pool. */
export function describe(options?: RunOptions): Promise<string> {
  return (shared ??= new Sandbox()).describe(options);
}
