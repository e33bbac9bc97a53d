// Gives each run to the worker with the least to compute, and queues it while none has room.
//
// A run goes to one worker and is never moved or tried again, so no script can run twice.
import { availableParallelism } from "node:os";
import { runError } from "./errors.js";
import { Queue } from "./queue.js";
import type { Run } from "./run.js";
import type { PoolStats, SandboxOptions } from "./types.js";
import { Worker, type WorkerEvents } from "./worker.js";

/** The requests in the queue are bounded by size as well as by number. */
const QUEUE_BYTES = 2 ** 30;

/** A worker that is lost `count` times within `windowMs` isn't replaced until the first of those is that old. */
export interface CrashLimit {
  count: number;
  windowMs: number;
}

interface Place {
  worker?: Worker;
  crashedAt: number[];
}

export class Pool implements WorkerEvents {
  readonly #options: SandboxOptions;
  readonly #crashLimit: CrashLimit | undefined;
  readonly #places: Place[];
  /** With those that have been stopped and are not yet gone. */
  readonly #processes = new Set<Worker>();
  readonly #queue = new Queue<Run>();
  #queuedBytes = 0;
  #warm = false;
  #closed = false;

  constructor(options: SandboxOptions, crashLimit?: CrashLimit) {
    this.#options = { ...options };
    this.#crashLimit = crashLimit;
    this.#places = Array.from({ length: options.workers ?? availableParallelism() }, () => ({ crashedAt: [] }));
  }

  get stats(): PoolStats {
    const workers = this.#places.flatMap(({ worker }) => worker ?? []);
    return {
      workers: workers.length,
      busyWorkers: workers.filter(({ running }) => running > 0).length,
      running: workers.reduce((sum, { running }) => sum + running, 0),
      queued: this.#queue.size,
    };
  }

  submit(run: Run): void {
    if (run.ended) return;
    if (this.#closed) return run.fail(runError("refused", "The pool is shutting down or closed"));
    const worker = this.#queue.size === 0 ? this.#choose() : undefined;
    if (worker) return worker.start(run);
    if (this.#isEmpty()) return this.#refuseForCrashes(run);

    const full = this.#queue.size >= (this.#options.maxQueue ?? 10_000);
    if (full || this.#queuedBytes > QUEUE_BYTES) {
      const held = full ? `${this.#queue.size} runs` : "1 GiB of input";
      return run.fail(runError("refused", `The queue is full, with ${held} waiting for a worker. Try again later.`));
    }
    this.#queue.add(run);
    this.#queuedBytes += run.requestBytes;
    run.enqueue(() => {
      if (this.#queue.remove(run)) this.#queuedBytes -= run.requestBytes;
    });
  }

  /** Starts every worker now, and from then on replaces a lost one without waiting for a run. */
  async warm(): Promise<void> {
    if (this.#closed) return;
    this.#warm = true;
    await Promise.all(this.#places.map((place) => (place.worker ?? this.#fill(place))?.ready));
  }

  async close(): Promise<void> {
    this.#closed = true;
    for (let run = this.#take(); run; run = this.#take()) this.submit(run);
    for (const worker of this.#processes) worker.stop(runError("killed", "The pool is shutting down"));
    await Promise.all(Array.from(this.#processes, ({ exited }) => exited));
  }

  onRoom(): void {
    try {
      for (let worker; this.#queue.size > 0 && (worker = this.#choose()); ) worker.start(this.#take() as Run);
    } catch (error) {
      for (let run = this.#take(); run; run = this.#take()) run.reject(error);
    }
  }

  onLost(worker: Worker): void {
    const place = this.#places.find((candidate) => candidate.worker === worker) as Place;
    place.worker = undefined;
    if (this.#closed) return;
    // One that never started would fail again, which the next run can report.
    if (worker.hasStarted) {
      if (this.#crashLimit) place.crashedAt = [...place.crashedAt, performance.now()].slice(-this.#crashLimit.count);
      if (this.#warm) this.warm().catch(() => {});
    }
    this.onRoom();
    for (let run; this.#isEmpty() && (run = this.#take()); ) this.#refuseForCrashes(run);
  }

  #isEmpty(): boolean {
    return this.#places.every(({ worker }) => !worker);
  }

  #refuseForCrashes(run: Run): void {
    run.fail(runError("refused", "Every worker has crashed too often to be replaced yet. Try again later."));
  }

  #take(): Run | undefined {
    const run = this.#queue.take();
    this.#queuedBytes -= run?.requestBytes ?? 0;
    return run;
  }

  #fill(place: Place): Worker | undefined {
    const limit = this.#crashLimit;
    const earliest = limit && place.crashedAt.at(-limit.count);
    if (limit && earliest !== undefined && performance.now() - earliest < limit.windowMs) return undefined;
    const worker = (place.worker = new Worker(this.#options, this));
    this.#processes.add(worker);
    void worker.exited.then(() => this.#processes.delete(worker));
    return worker;
  }

  /** A new worker is started rather than let a run share one. */
  #choose(): Worker | undefined {
    let best: Worker | undefined;
    for (const { worker } of this.#places) {
      if (!worker || worker.congested) continue;
      if (!best || (worker.computing - best.computing || worker.running - best.running) < 0) best = worker;
    }
    if (best?.running === 0) return best;
    for (const place of this.#places) {
      const fresh = place.worker ? undefined : this.#fill(place);
      if (fresh) return fresh;
    }
    return best && best.computing < (this.#options.runsPerWorker ?? 8) ? best : undefined;
  }
}
