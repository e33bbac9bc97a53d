// What a run takes and gives.
import type { Functions } from "./functions.js";
import type { Module } from "./module.js";

/** `Infinity` lifts a limit. */
export interface Limits {
  /** One deadline for running and waiting. 30,000. */
  timeoutMs?: number;
  /** Only the time spent executing. No limit. */
  computeMs?: number;
  /** Every byte held for the run. 128 MiB. */
  memoryBytes?: number;
  /** 100. The next call rejects with the code `BRIDGE_LIMIT`. */
  maxCalls?: number;
  /** The size of the result as JSON. No limit. */
  resultBytes?: number;
  /** 1 MiB. Later lines are dropped. */
  logBytes?: number;
}

export interface RunOptions extends Limits {
  /** Values for the script to have as globals. One may be a `Dataset`. */
  globals?: Readonly<Record<string, unknown>>;
  /** What the script may call: `{ crm: { find } }` gives it `crm.find()`. */
  functions?: Functions;
  /** What the script may `import` or `require`: CommonJS or ES source text, or a `Module`. */
  modules?: Readonly<Record<string, string | Module>>;
  language?: "typescript" | "javascript";
  /** `"value"` is what the script returns, or its last expression. `"output"` is the variable of that name. */
  result?: "value" | "output";
  /** An IANA name. UTC, whatever the machine's is. */
  timeZone?: string;
  /** A BCP 47 tag. en-US, whatever the machine's is. */
  locale?: string;
  /** Up to 64 hexadecimal digits, from which `Math.random` and `crypto` follow. */
  seed?: string;
  /** How many functions may be running for this run at once. Further calls wait their turn. No limit. */
  maxConcurrentCalls?: number;
  /** Rejects the script's calls and lets it wind down. The run ends with kind `aborted`. */
  signal?: AbortSignal;
  /** How long an aborted script may take to wind down. Until its deadline. */
  graceMs?: number;
  /** Gets each line as it is logged. If it throws or rejects, the run is killed. */
  onLog?: (log: Log) => unknown;
  /** Keeps a journal, so that a function can answer `later`. `onRecord` and `journal` imply it. */
  durable?: boolean;
  /**
   * Stores `bytes` at `offset` of the journal, and drops whatever is stored beyond them. No call goes out until it
   * has returned and its promise is fulfilled. If it throws or rejects, the run is killed.
   */
  onRecord?: (bytes: Uint8Array, offset: number) => unknown;
  /** What an earlier run of the same code and globals recorded. This one carries on from there. */
  journal?: Uint8Array;
  /** What to do about the calls that `journal` has no answer to, by their ids. The others stay pending. */
  answers?: Readonly<Record<string, Answer>>;
}

export type Answer = { value: unknown } | { error: unknown } | { repeat: true };

export interface Log {
  level: "log" | "info" | "warn" | "error" | "debug";
  text: string;
}

/** A call that the script made and had no answer to. */
export interface PendingCall {
  /** Its number in the run, from 1. */
  call: number;
  /** In a durable run: unique across runs, and the same after a restore. */
  id?: string;
  name: string;
  args: unknown[];
  /** If false, its function was never called. If true, it may or may not have taken effect. */
  started: boolean;
}

export type ErrorKind =
  | "syntax"
  | "runtime"
  | "host"
  | "security"
  | "boundary"
  | "call_limit"
  | "timeout"
  | "memory"
  | "deadlock"
  | "aborted"
  | "killed"
  | "invalid"
  /** It waits for calls that will be answered later. Resume it from the result's `journal`. */
  | "suspended"
  /** The pool had no room, and the script was not started. */
  | "refused"
  /** Its worker died or stopped answering. */
  | "crashed";

export interface RunError {
  kind: ErrorKind;
  name: string;
  message: string;
  line?: number;
  column?: number;
  /** The source line, and a caret under the place. */
  frame?: string;
  /** The script's stack, never the host's. */
  stack?: string;
  /** What the host's own `onLog` or `onRecord` threw. */
  cause?: unknown;
}

export interface Stats {
  wallUs: number;
  computeUs: number;
  peakBytes: number;
  calls: number;
}

interface Ending {
  logs: Log[];
  pending: PendingCall[];
  stats: Stats;
  /** The whole journal of a durable run. It holds the host's data and the random seed: keep it private. */
  journal?: Uint8Array;
}

export interface Success<Value = unknown> extends Ending {
  ok: true;
  value: Value;
  error?: undefined;
}

export interface Failure extends Ending {
  ok: false;
  value?: undefined;
  error: RunError;
}

/** `Value` is the caller's claim: nothing checks that the script's result has that type. */
export type RunResult<Value = unknown> = Success<Value> | Failure;

export interface SandboxOptions {
  /** The most worker processes. They start as they are needed. One for each core. */
  workers?: number;
  /** How many runs may compute in one worker at once. Runs that wait don't count. 8. */
  runsPerWorker?: number;
  /** How many runs may wait for a worker. Further ones end with kind `refused`. 10,000. */
  maxQueue?: number;
  /** The memory that the runs of one worker may hold together. 4 GiB. */
  workerMemoryBytes?: number;
  /** How long a worker may be silent, though asked, before it is killed. 5,000. */
  unresponsiveMs?: number;
  /** False goes without the workers' system-call filter, on a Linux that refuses one. */
  seccomp?: boolean;
  /** The path of the `cordon` command. `$CORDON_BINARY`, or else the package's own. */
  binary?: string;
}

export interface PoolStats {
  /** The processes that are alive. */
  workers: number;
  /** Those of them that have a run. */
  busyWorkers: number;
  /** The runs that workers hold, computing or waiting. */
  running: number;
  queued: number;
}
