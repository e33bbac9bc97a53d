// The interface of @memberjunction/code-execution, on cordon's pool.
import { Pool } from "../pool.js";
import { submit } from "../sandbox.js";
import type { ErrorKind, Failure, RunResult } from "../types.js";
import { bridge, limitMessage, REFUSED_CALLS } from "./bridge.js";
import { libraries } from "./libraries.js";
import type { CodeExecutionParams, CodeExecutionResult, WorkerPoolOptions, WorkerPoolStats } from "./types.js";

/** Its callers expect a script to have a core to itself. One more keeps a runaway from blocking a worker. */
const RUNS_PER_WORKER = 2;
/** They also expect an abort to end the wait, whatever the script does. */
const GRACE_MS = 500;

const ERROR_TYPES: Partial<Record<ErrorKind, CodeExecutionResult["errorType"]>> = {
  timeout: "TIMEOUT",
  aborted: "TIMEOUT",
  memory: "MEMORY_LIMIT",
  syntax: "SYNTAX_ERROR",
  security: "SECURITY_ERROR",
};

function refusal(error: string): Promise<CodeExecutionResult> {
  return Promise.resolve({ success: false, error, errorType: "RUNTIME_ERROR" });
}

interface ServiceLimits {
  timeoutSeconds: number;
  maxBridgeCalls: number;
}

function explain({ error, pending, stats }: Failure, { timeoutSeconds, maxBridgeCalls }: ServiceLimits): string {
  if (error.kind === "timeout" && stats.wallUs >= timeoutSeconds * 1e6) {
    return `Code execution exceeded timeout of ${timeoutSeconds} seconds`;
  }
  if (error.kind === "security") return `Security Error: ${error.message}`;
  if (error.kind === "call_limit") return limitMessage(maxBridgeCalls);
  if (error.kind === "syntax" && error.line) return `${error.message} (line ${error.line}, column ${error.column})`;
  const unknown = pending.filter(({ started }) => started).map(({ args: [name] }) => name);
  if (error.kind !== "crashed" || unknown.length === 0) return error.message;
  return `${error.message}. These bridge calls may or may not have taken effect: ${unknown.join(", ")}`;
}

function translate(ending: RunResult, limits: ServiceLimits): CodeExecutionResult {
  const result: CodeExecutionResult = { success: ending.ok };
  if (!ending.ok) {
    result.error = explain(ending, limits);
    result.errorType = ERROR_TYPES[ending.error.kind] ?? "RUNTIME_ERROR";
  } else if (ending.value !== undefined) {
    result.output = ending.value;
  }
  if (ending.logs.length > 0) result.logs = ending.logs.map(({ level, text }) => `[${level.toUpperCase()}] ${text}`);
  result.executionTimeMs = Math.round(ending.stats.wallUs / 1000);
  return result;
}

/** As in the package that this stands in for, a zero means the default, except for `maxBridgeCalls`. */
export class WorkerPool {
  readonly #size: number;
  readonly #pool: Pool;

  constructor(options: WorkerPoolOptions = {}) {
    this.#size = options.poolSize || 2;
    this.#pool = new Pool(
      { workers: Math.max(1, this.#size), runsPerWorker: RUNS_PER_WORKER, maxQueue: options.maxQueueSize || 100 },
      { count: options.maxCrashesPerWorker || 3, windowMs: options.crashTimeWindow || 60_000 },
    );
  }

  initialize(): Promise<void> {
    return this.#pool.warm();
  }

  async execute(params: CodeExecutionParams): Promise<CodeExecutionResult> {
    const { code, language, bridgeHandlers } = params;
    if (!code || typeof code !== "string") return refusal("Code parameter is required, as a string that is not empty");
    if (language !== "javascript") return refusal(`Unsupported language: ${String(language)}. It must be 'javascript'.`);
    const timeoutSeconds = params.timeoutSeconds || 30;
    const maxBridgeCalls = Number(params.maxBridgeCalls ?? 100);
    const ending = await submit(this.#pool, code, {
      language,
      result: "output",
      globals: { input: params.inputData },
      functions: { __bridgeCall: bridge(bridgeHandlers, maxBridgeCalls) },
      modules: libraries(),
      timeoutMs: timeoutSeconds * 1000,
      memoryBytes: (params.memoryLimitMB || 128) * 2 ** 20,
      maxCalls: maxBridgeCalls + REFUSED_CALLS,
      signal: params.abortSignal ?? undefined,
      graceMs: GRACE_MS,
    });
    return translate(ending, { timeoutSeconds, maxBridgeCalls });
  }

  getStats(): WorkerPoolStats {
    const { workers, busyWorkers, queued } = this.#pool.stats;
    return { totalWorkers: this.#size, activeWorkers: workers, busyWorkers, queueLength: queued };
  }

  shutdown(): Promise<void> {
    return this.#pool.close();
  }
}

export class CodeExecutionService {
  /** Not `#private`: code that was written for the original reaches it by this name. */
  private readonly workerPool: WorkerPool;
  #initialized: Promise<void> | undefined;

  constructor(options: WorkerPoolOptions = {}) {
    this.workerPool = new WorkerPool(options);
  }

  /** Starts the workers, which the first `execute` does too. */
  initialize(): Promise<void> {
    return (this.#initialized = this.workerPool.initialize());
  }

  /** Rejects only if no worker can be started. */
  execute(params: CodeExecutionParams): Promise<CodeExecutionResult> {
    // The script needn't wait for every worker, and it reports a failure to start by itself.
    if (!this.#initialized) this.initialize().catch(() => {});
    return this.workerPool.execute(params);
  }

  getStats(): WorkerPoolStats {
    return this.workerPool.getStats();
  }

  /** Ends the scripts in flight, and refuses later ones. It does nothing to a service that was never used. */
  async shutdown(): Promise<void> {
    if (this.#initialized) await this.workerPool.shutdown();
  }
}
