// `__bridgeCall(name, args)`: one host function that picks a handler by name.
import { callFunction, type ContextFunction, withContext } from "../functions.js";
import type { CodeExecutionParams } from "./types.js";

/** The limit is kept here, where its message can name the option. The engine's own stops a flood of refused calls. */
export const REFUSED_CALLS = 10_000;

export function limitMessage(maxBridgeCalls: number): string {
  return `The script has used up its bridge calls (maxBridgeCalls=${maxBridgeCalls}). Make fewer, or ask for more in each.`;
}

export function bridge(handlers: CodeExecutionParams["bridgeHandlers"], maxBridgeCalls: number): ContextFunction {
  let made = 0;
  return withContext((context, name: unknown, args: unknown) => {
    if (made++ >= maxBridgeCalls) throw Object.assign(new Error(limitMessage(maxBridgeCalls)), { code: "BRIDGE_LIMIT" });
    const handler = handlers && typeof name === "string" && Object.hasOwn(handlers, name) ? handlers[name] : undefined;
    if (handler) return callFunction(handler, undefined, context, [args ?? null]);
    const shown = typeof name === "string" ? name.slice(0, 200) : typeof name;
    const names = Object.keys(handlers ?? {}).join(", ");
    throw new Error(`Bridge handler '${shown}' is not registered. ${names ? `There are: ${names}.` : "There are none."}`);
  });
}
