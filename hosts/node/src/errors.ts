import type { ErrorKind, Failure, RunError } from "./types.js";

/** A request that can't be sent. It becomes the run's result. */
export class RequestError extends TypeError {
  constructor(
    readonly kind: "invalid" | "boundary",
    message: string,
  ) {
    super(message);
  }
}

export function invalid(message: string): RequestError {
  return new RequestError("invalid", message);
}

export function runError(kind: ErrorKind, message: string): RunError {
  return { kind, name: kind === "aborted" ? "AbortError" : "Error", message };
}

/** The result of a run that no worker has seen. */
export function neverStarted(error: RunError): Failure {
  return { ok: false, error, logs: [], pending: [], stats: { wallUs: 0, computeUs: 0, peakBytes: 0, calls: 0 } };
}

/** A member of something thrown, if it is text or a number. A getter or proxy that throws hides it. */
function plainMember(thrown: unknown, key: string): string | number | undefined {
  try {
    const member = (thrown as Record<string, unknown>)[key];
    return typeof member === "string" || typeof member === "number" ? member : undefined;
  } catch {
    return undefined;
  }
}

export function messageOf(thrown: unknown): string | undefined {
  return Object(thrown) === thrown ? plainMember(thrown, "message")?.toString() : thrown?.toString();
}

/** All that a script may see of a host's error. A stack or a request's headers could hold secrets. */
export function visibleMembers(thrown: unknown): object {
  return {
    name: plainMember(thrown, "name"),
    message: messageOf(thrown),
    code: plainMember(thrown, "code"),
    status: plainMember(thrown, "status"),
  };
}

/** A misspelt limit must not be taken for no limit. */
export function refuseUnknownOptions(options: object, known: ReadonlySet<string>): void {
  for (const name in options) {
    if (!known.has(name)) throw invalid(`"${name}" is not an option; they are ${[...known].join(", ")}`);
  }
}

export function checkAtLeast(name: string, value: unknown, least: number): void {
  if (value !== undefined && !(typeof value === "number" && value >= least)) {
    throw invalid(`${name} must be a number of at least ${least}`);
  }
}
