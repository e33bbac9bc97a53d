// The shapes that users of @memberjunction/code-execution have written their code against.
import type { ContextFunction } from "../functions.js";

/** Serves `__bridgeCall(name, args)` in the host. What it returns or throws settles the script's promise. */
export type BridgeHandler = (args: unknown) => unknown;

export type BridgeHandlerMap = Record<string, BridgeHandler>;

export interface CodeExecutionParams {
  code: string;
  language: "javascript";
  /** The script's `input`. */
  inputData?: unknown;
  /** 30. */
  timeoutSeconds?: number;
  /** 128. */
  memoryLimitMB?: number;
  bridgeHandlers?: Readonly<Record<string, BridgeHandler | ContextFunction>>;
  /** 100. The next call rejects with the code `BRIDGE_LIMIT`. */
  maxBridgeCalls?: number;
  /** Rejects the calls in flight and lets the script wind down. The result's `errorType` is `TIMEOUT`. */
  abortSignal?: AbortSignal;
}

export interface CodeExecutionResult {
  success: boolean;
  /** The script's variable of that name. */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- existing callers read its members with no cast
  output?: any;
  /** Lines such as `[LOG] text`. Absent if there are none. */
  logs?: string[];
  error?: string;
  errorType?: "TIMEOUT" | "MEMORY_LIMIT" | "SYNTAX_ERROR" | "RUNTIME_ERROR" | "SECURITY_ERROR";
  executionTimeMs?: number;
}

export interface WorkerPoolOptions {
  /** The number of worker processes. 2. */
  poolSize?: number;
  /** How many scripts may wait for a worker. 100. */
  maxQueueSize?: number;
  /** A worker that crashes this often within `crashTimeWindow` is not replaced until that has passed. 3. */
  maxCrashesPerWorker?: number;
  /** In milliseconds. 60,000. */
  crashTimeWindow?: number;
}

export interface WorkerPoolStats {
  totalWorkers: number;
  activeWorkers: number;
  busyWorkers: number;
  queueLength: number;
}
