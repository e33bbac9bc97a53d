// One run as the host sees it: queued, then in a worker, then ended. Its promise settles exactly once.
import { AsyncResource } from "node:async_hooks";
import { type Caller, type CallMessage, Calls } from "./calls.js";
import type { Payload } from "./channel.js";
import { messageOf, neverStarted, runError } from "./errors.js";
import { buildRequest, isDurable, type Request } from "./request.js";
import type { Resource } from "./resource.js";
import { type Abortable, unwatchSignal, watchSignal } from "./signals.js";
import type { Log, RunError, RunOptions, RunResult, Stats } from "./types.js";

const DEFAULT_TIMEOUT_MS = 30_000;
const DEFAULT_MEMORY_BYTES = 128 * 2 ** 20;
/**
 * How many times its memory limit a run's values may take on the host's heap. One that a script has really built
 * fits. Only the same object many times over doesn't: it costs the script nothing, and the host a copy each time.
 */
const HOST_MEMORY_FACTOR = 4;
/** Node fires a longer timer at once. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

export type RunMessage =
  | ({ type: "call" | "unknown" } & CallMessage)
  | { type: "cancel"; call: number }
  | ({ type: "log" } & Log)
  | { type: "record"; offset: number; data: string }
  | { type: "waiting" | "suspended" }
  | { type: "done"; value?: unknown; error?: RunError; stats: Stats };

/** A run's worker. */
export interface Seat {
  computing: number;
  provide(resource: Resource): void;
  send(payload: Payload): void;
}

let lastId = 0;

export class Run implements Caller, Abortable {
  readonly id = ++lastId;
  readonly result: Promise<RunResult>;
  /** The size of what it holds for its worker. */
  readonly requestBytes: number;

  readonly #options: RunOptions;
  /** Callbacks see the AsyncLocalStorage of the run's caller, and not of whoever started its worker. */
  readonly #scope = new AsyncResource("cordon");
  readonly #calls: Calls;
  readonly #logs: Log[] = [];
  /** The journal, in pieces, if the run is durable. */
  #journal: Uint8Array[] | undefined;
  #journalBytes = 0;
  #request: Request | undefined;
  #seat: Seat | undefined;
  #computing = false;
  #startedAt = 0;
  #ended = false;
  /** Why the host killed it. */
  #verdict: RunError | undefined;
  /** Ends the wait for a worker, or later the grace after an abort. */
  #timer: NodeJS.Timeout | undefined;
  #leaveQueue: (() => void) | undefined;
  #resolve!: (result: RunResult) => void;
  #reject!: (error: unknown) => void;

  /** Takes the globals as they are now. Throws a RequestError if the options are wrong. */
  constructor(code: string | undefined, options: RunOptions) {
    this.#request = buildRequest(this.id, code, options);
    this.requestBytes = this.#request.line.length;
    this.#options = { ...options };
    this.#calls = new Calls(this, this.#request.functions, options.maxConcurrentCalls);
    this.result = new Promise((resolve, reject) => {
      this.#resolve = resolve;
      this.#reject = reject;
    });
    const { journal, signal } = options;
    if (isDurable(options)) this.#journal = [];
    if (journal) this.#keepRecord(new Uint8Array(journal.buffer, journal.byteOffset, journal.byteLength).slice(), 0);
    if (signal?.aborted) this.abort(signal.reason);
    else if (signal) watchSignal(signal, this);
  }

  get ended(): boolean {
    return this.#ended;
  }

  /** It waits for a worker as long as it might then run. `leave` is called if it ends before it has one. */
  enqueue(leave: () => void): void {
    const timeoutMs = this.#options.timeoutMs ?? DEFAULT_TIMEOUT_MS;
    this.#leaveQueue = leave;
    this.#setTimer(timeoutMs, () => {
      this.fail(runError("timeout", `The script was not started: no worker had room for it within ${timeoutMs} ms`));
    });
  }

  start(seat: Seat): void {
    const { line, resources } = this.#request as Request;
    clearTimeout(this.#timer);
    this.#request = this.#leaveQueue = undefined;
    this.#seat = seat;
    this.#startedAt = performance.now();
    for (const resource of resources) seat.provide(resource);
    this.wake(line);
  }

  hasRoomFor(bytes: number): boolean {
    return bytes + this.#calls.heldBytes <= HOST_MEMORY_FACTOR * (this.#options.memoryBytes ?? DEFAULT_MEMORY_BYTES);
  }

  refuseValue(isResult: boolean): void {
    const what = isResult ? "The result is" : "The arguments of the calls in flight are";
    const error = runError("boundary", `${what} too large for the host to read. Send less data.`);
    if (isResult) this.fail(error);
    else this.#kill(error);
  }

  /** `bytes` is what the message takes on the heap, if that is enough to count. */
  receive(message: RunMessage, bytes: number): void {
    this.#scope.runInAsyncScope(this.#handle, this, message, bytes);
  }

  #handle(message: RunMessage, bytes: number): void {
    switch (message.type) {
      case "call":
        return this.#calls.begin(message, bytes);
      case "unknown":
        return this.#calls.restore(message, this.#options.answers?.[message.callId as string]);
      case "cancel":
        return this.#calls.cancel(message.call);
      case "waiting":
        return this.#setComputing(false);
      case "log":
        return this.#log({ level: message.level, text: message.text });
      case "record":
        return this.#record(Buffer.from(message.data, "base64"), message.offset);
      case "suspended":
        return this.fail(runError("suspended", "The run waits for answers that will come later"));
      case "done":
        return this.#end(message.value, message.error, message.stats);
    }
  }

  wake(payload: Payload): void {
    this.#setComputing(true);
    this.#seat?.send(payload);
  }

  defer(call: number, name: string): void {
    if (this.#journal) this.#send("defer", `,"call":${call}`);
    else this.#kill(runError("invalid", `${name} answered "later", which needs the option "durable"`));
  }

  abort(reason: unknown): void {
    const error = runError("aborted", messageOf(reason) ?? "The host aborted the run");
    if (!this.#seat) return this.fail(error);
    this.#send("abort", `,"reason":${JSON.stringify(error.message)}`);
    this.#setTimer(this.#options.graceMs ?? Infinity, () => this.#kill(error));
    this.#calls.close(reason);
  }

  /** Its worker is being stopped, so no further call may start: nothing would read the answer. */
  halt(): void {
    this.#calls.close();
  }

  /** Ends it without a worker's word. */
  fail(error: RunError): void {
    const { stats } = neverStarted(error);
    if (this.#seat) stats.wallUs = Math.round((performance.now() - this.#startedAt) * 1000);
    stats.calls = this.#calls.count;
    this.#end(undefined, error, stats);
  }

  /** For a fault of the installation, which is no outcome of the script. */
  reject(error: unknown): void {
    this.#reject(error);
    this.fail(runError("crashed", "No worker could be started"));
  }

  #send(type: string, members = ""): void {
    if (!this.#ended) this.#seat?.send(`{"type":"${type}","id":${this.id}${members}}\n`);
  }

  #setComputing(computing: boolean): void {
    if (this.#seat) this.#seat.computing += Number(computing) - Number(this.#computing);
    this.#computing = computing;
  }

  #setTimer(delayMs: number, fire: () => void): void {
    if (delayMs <= LONGEST_TIMER_MS) this.#timer = setTimeout(fire, delayMs);
  }

  #kill(verdict: RunError): void {
    this.#verdict ??= verdict;
    this.#send("kill");
    this.#calls.close();
  }

  /** False, with the run killed, if the host's callback throws or rejects. */
  async #tell(name: string, callback: () => unknown): Promise<boolean> {
    try {
      await callback();
      return true;
    } catch (cause) {
      // The message is left out because errors are shown to the model.
      this.#kill({ ...runError("killed", `The host's ${name} failed`), cause });
      return false;
    }
  }

  #log(log: Log): void {
    const { onLog } = this.#options;
    this.#logs.push(log);
    if (onLog && !this.#verdict) void this.#tell("onLog", () => onLog(log));
  }

  #keepRecord(bytes: Uint8Array, offset: number): void {
    const pieces = this.#journal ?? [];
    this.#journal = offset < this.#journalBytes ? [Buffer.concat(pieces, offset)] : pieces;
    this.#journal.push(bytes);
    this.#journalBytes = offset + bytes.length;
  }

  #record(bytes: Uint8Array, offset: number): void {
    const { onRecord } = this.#options;
    if (this.#verdict) return;
    this.#keepRecord(bytes, offset);
    if (onRecord) void this.#tell("onRecord", () => onRecord(bytes, offset)).then((stored) => stored && this.#send("stored"));
  }

  #end(value: unknown, workerError: RunError | undefined, stats: Stats): void {
    if (this.#ended) return;
    this.#ended = true;
    this.#setComputing(false);
    this.#leaveQueue?.();
    this.#request = undefined;
    clearTimeout(this.#timer);
    if (this.#options.signal) unwatchSignal(this.#options.signal, this);

    const [error, logs, pending] = [this.#verdict ?? workerError, this.#logs, this.#calls.pending];
    const result: RunResult = error ? { ok: false, error, logs, pending, stats } : { ok: true, value, logs, pending, stats };
    if (this.#journal) result.journal = Buffer.concat(this.#journal);
    this.#calls.close();
    this.#resolve(result);
  }
}
