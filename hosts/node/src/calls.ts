// A run's host calls, from the worker's message to the answer.
import { type Payload, payloadOf } from "./channel.js";
import { encode } from "./encode.js";
import { visibleMembers } from "./errors.js";
import { type CallContext, callFunction, later, type Offered } from "./functions.js";
import { Queue } from "./queue.js";
import type { Answer, PendingCall } from "./types.js";

export interface CallMessage {
  call: number;
  callId?: string;
  name: string;
  args: unknown[];
}

export interface Caller {
  readonly id: number;
  /** Sends a line that gives the script work to do. */
  wake(payload: Payload): void;
  defer(call: number, name: string): void;
}

interface Call {
  readonly message: CallMessage;
  readonly bytes: number;
  started: boolean;
  /** Why the script no longer waits for it. */
  abandoned?: { reason: unknown };
  controller?: AbortController;
}

/** Most functions never look at their signal, which costs more to make than the rest of a call. */
class Context implements CallContext {
  readonly id: string | undefined;
  readonly #calls: Calls;
  readonly #call: Call;

  constructor(calls: Calls, call: Call) {
    this.id = call.message.callId;
    this.#calls = calls;
    this.#call = call;
  }

  get signal(): AbortSignal {
    return this.#calls.signalOf(this.#call);
  }
}

function abortError(message: string): DOMException {
  return new DOMException(message, "AbortError");
}

export class Calls {
  /** How many have come from the worker. */
  count = 0;
  /** What the arguments of the unanswered ones take on the heap. */
  heldBytes = 0;
  readonly #caller: Caller;
  readonly #functions: ReadonlyMap<string, Offered>;
  readonly #unanswered = new Map<number, Call>();
  readonly #controllers: AbortController[] = [];
  #held: Queue<Call> | undefined;
  #room: number;
  /** Set once the script waits for no call any more. */
  #closed: { reason?: unknown } | undefined;

  constructor(caller: Caller, functions: ReadonlyMap<string, Offered>, maxConcurrent = Infinity) {
    this.#caller = caller;
    this.#functions = functions;
    this.#room = maxConcurrent;
  }

  get pending(): PendingCall[] {
    return Array.from(this.#unanswered.values(), ({ message: { call, callId, name, args }, started }) => {
      return callId === undefined ? { call, name, args, started } : { call, id: callId, name, args, started };
    });
  }

  begin(message: CallMessage, bytes: number): void {
    this.heldBytes += bytes;
    this.#admit(this.#add({ message, bytes, started: false }));
  }

  /** A call that a journal has no answer to. Unless the host has chosen otherwise, it goes on waiting. */
  restore(message: CallMessage, answer: Answer | undefined): void {
    const call = this.#add({ message, bytes: 0, started: true });
    if (!answer) this.#resolve(call, later);
    else if ("value" in answer) this.#resolve(call, answer.value);
    else if ("error" in answer) this.#reject(call, answer.error);
    else this.#admit(call);
  }

  cancel(number: number): void {
    const call = this.#unanswered.get(number);
    if (!call) return;
    this.#held?.remove(call);
    call.abandoned = { reason: abortError("The script cancelled the call") };
    call.controller?.abort(call.abandoned.reason);
  }

  /** Starts no more calls, takes no more answers, and fires every signal. */
  close(reason?: unknown): void {
    if (this.#closed) return;
    this.#closed = { reason };
    for (const controller of this.#controllers) controller.abort(this.#closingReason(this.#closed));
  }

  signalOf(call: Call): AbortSignal {
    if (!call.controller) {
      call.controller = new AbortController();
      if (call.abandoned) call.controller.abort(call.abandoned.reason);
      else if (this.#closed) call.controller.abort(this.#closingReason(this.#closed));
      else this.#controllers.push(call.controller);
    }
    return call.controller.signal;
  }

  #closingReason(closed: { reason?: unknown }): unknown {
    return (closed.reason ??= abortError("The run has ended"));
  }

  #add(call: Call): Call {
    this.count++;
    this.#unanswered.set(call.message.call, call);
    return call;
  }

  #admit(call: Call): void {
    if (this.#closed) return;
    if (this.#room >= 1) void this.#perform(call);
    else (this.#held ??= new Queue()).add(call);
  }

  async #perform(call: Call): Promise<void> {
    const { name, args } = call.message;
    const { target, holder } = this.#functions.get(name) as Offered;
    call.started = true;
    this.#room--;
    try {
      this.#resolve(call, await callFunction(target, holder, new Context(this, call), args));
    } catch (thrown) {
      this.#reject(call, thrown);
    }
    // A function that throws at once has not yet left the stack, and a long queue of them would overflow it.
    if (this.#held) await undefined;
    this.#room++;
    const next = this.#held?.take();
    if (next) this.#admit(next);
  }

  #resolve(call: Call, value: unknown): void {
    if (this.#closed || call.abandoned) return;
    const { call: number, name } = call.message;
    if (value === later) {
      this.#caller.defer(number, name);
      return;
    }
    try {
      this.#answer(call, "resolve", `"value":${encode(value, `${name}()`) ?? "null"}`);
    } catch (thrown) {
      this.#reject(call, thrown);
    }
  }

  #reject(call: Call, thrown: unknown): void {
    if (this.#closed || call.abandoned) return;
    this.#answer(call, "reject", `"error":${JSON.stringify(visibleMembers(thrown))}`);
  }

  #answer({ message: { call }, bytes }: Call, type: "resolve" | "reject", member: string): void {
    this.#caller.wake(payloadOf(`{"type":"${type}","id":${this.#caller.id},"call":${call},${member}}\n`));
    this.#unanswered.delete(call);
    this.heldBytes -= bytes;
  }
}
