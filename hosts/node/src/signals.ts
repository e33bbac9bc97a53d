// One listener on each AbortSignal, however many runs share it, since Node warns of a leak at the eleventh.

export interface Abortable {
  abort(reason: unknown): void;
}

const watchers = new WeakMap<AbortSignal, Set<Abortable>>();

function onAbort(this: AbortSignal): void {
  for (const watcher of watchers.get(this) ?? []) watcher.abort(this.reason);
}

export function watchSignal(signal: AbortSignal, watcher: Abortable): void {
  const others = watchers.get(signal);
  watchers.set(signal, (others ?? new Set()).add(watcher));
  if (!others) signal.addEventListener("abort", onAbort);
}

export function unwatchSignal(signal: AbortSignal, watcher: Abortable): void {
  const all = watchers.get(signal);
  if (!all?.delete(watcher) || all.size > 0) return;
  watchers.delete(signal);
  signal.removeEventListener("abort", onAbort);
}
