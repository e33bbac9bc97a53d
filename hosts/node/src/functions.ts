// The host's functions: how they are named to a worker, and how one is called.
import { invalid } from "./errors.js";

/** A function of a durable run returns this to say that its answer will come when the run is resumed. */
export const later: unique symbol = Symbol("later");

export interface CallContext {
  /** Fires when the script cancels this call, or the run is aborted or ends. */
  readonly signal: AbortSignal;
  /** In a durable run: unique across runs and the same after a restore, so fit for an idempotency key. */
  readonly id: string | undefined;
}

/* eslint-disable @typescript-eslint/no-explicit-any -- a host states its own parameters' types, or none */
/** Its arguments are whatever JSON the script passed, so check them. */
export type HostFunction = (...args: any[]) => unknown;
type ContextHandler = (context: CallContext, ...args: any[]) => unknown;
/* eslint-enable @typescript-eslint/no-explicit-any */

export class ContextFunction {
  constructor(readonly handler: ContextHandler) {}
}

/**
 * Makes a host function that gets the call's context before the script's arguments. It comes first because the
 * script decides how many arguments there are.
 */
export function withContext(handler: ContextHandler): ContextFunction {
  return new ContextFunction(handler);
}

export interface Functions {
  readonly [name: string]: HostFunction | ContextFunction | Functions | undefined;
}

/** @internal */
export interface Offered {
  readonly parts: readonly string[];
  readonly holder: Functions;
  readonly target: HostFunction | ContextFunction;
}

/** @internal */
export function callFunction(target: Offered["target"], holder: unknown, context: CallContext, args: unknown[]): unknown {
  return typeof target === "function" ? target.apply(holder, args) : target.handler.call(holder, context, ...args);
}

const DEEPEST_NAME = 32;

/** Of any realm, since test runners give their code another `Object`. */
function isNamespace(value: unknown): value is Functions {
  if (typeof value !== "object" || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/**
 * The functions by the names that calls come with. Only own members count, and an instance of a class is refused,
 * so a script never gets more of a client object than the host has spelt out.
 * @internal
 */
export function collectFunctions(functions: unknown): Map<string, Offered> {
  const offered = new Map<string, Offered>();
  function visit(holder: unknown, path: readonly string[]): void {
    if (!isNamespace(holder) || path.length > DEEPEST_NAME) {
      throw invalid(`${["functions", ...path].join(".")} must be a function, or a plain object of functions`);
    }
    for (const [key, target] of Object.entries(holder)) {
      const parts = [...path, key];
      if (typeof target === "function" || target instanceof ContextFunction) {
        const name = parts.join(".");
        if (offered.has(name)) throw invalid(`Two functions are named ${name}`);
        offered.set(name, { parts, holder, target });
      } else if (target !== undefined) {
        visit(target, parts);
      }
    }
  }
  visit(functions, []);
  return offered;
}
