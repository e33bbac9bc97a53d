// One `cordon worker` process, and the runs that it holds.
import { type ChildProcess, spawn } from "node:child_process";
import type { Socket } from "node:net";
import { resolve } from "node:path";
import { LineWriter, type Payload, readLines } from "./channel.js";
import { decode, parsedBytes } from "./decode.js";
import { messageOf, runError } from "./errors.js";
import { forgetHolder, type Holder, type Resource, trackHolder } from "./resource.js";
import { LONGEST_TIMER_MS, type Run, type RunMessage, type Seat } from "./run.js";
import type { RunError, SandboxOptions } from "./types.js";

const PACKAGE_ROOT = resolve(__dirname, "../../..");

/** Silence is counted in ticks and not read from a clock, so a host that was itself blocked blames no worker. */
const SILENT_TICKS = 10;
/** The protocol has no ping, but a description comes at once. No run has this id. */
const PROBE = '{"type":"describe","id":0}\n';
const KEPT_STDERR = 2000;
/** A longer line is weighed before it is parsed, if it holds a script's value. */
const LIGHT_LINE = 16 * 1024;
const VALUE_LINE = /^\{"type":"(call|done)","id":(\d+)/;

type WorkerMessage = { type: "ready" } | { type: "error"; message: string } | (RunMessage & { id: number });

export interface WorkerEvents {
  /** It may have room for another run. */
  onRoom(): void;
  /** It takes no more runs. */
  onLost(worker: Worker): void;
}

function spawnWorker(binary: string, options: SandboxOptions): ChildProcess {
  // No JavaScript string makes a line as long as this.
  const args = ["worker", "--line-limit", "2G"];
  const budget = options.workerMemoryBytes;
  if (budget !== undefined) args.push("--memory-budget", String(Math.min(Math.ceil(budget), Number.MAX_SAFE_INTEGER)));
  if (options.seccomp === false) args.push("--no-seccomp");
  // It gets none of the host's secrets, and no Ctrl-C while the host finishes its work. It exits when its pipes close.
  return spawn(binary, args, { env: {}, cwd: "/", detached: true });
}

export class Worker implements Holder, Seat {
  /** The runs that take a slot: those that aren't known to wait. */
  computing = 0;
  /** Settles when it has answered for the first time, or can't. */
  readonly ready: Promise<void>;
  /** Fulfilled when the process is gone and its runs have ended. */
  readonly exited: Promise<void>;

  readonly #events: WorkerEvents;
  readonly #tickMs: number;
  readonly #child: ChildProcess;
  readonly #writer: LineWriter;
  readonly #runs = new Map<number, Run>();
  readonly #resources = new Set<string>();
  #watchdog: NodeJS.Timeout | undefined;
  #silentTicks = 0;
  #onReady: (() => void) | undefined;
  #stderr = "";
  /** Why it was killed. */
  #verdict: RunError | undefined;

  /** Throws if the system can't make a process at all. */
  constructor(options: SandboxOptions, events: WorkerEvents) {
    this.#events = events;
    this.#tickMs = Math.min((options.unresponsiveMs ?? 5000) / SILENT_TICKS, LONGEST_TIMER_MS);
    const binary = resolve(options.binary ?? (process.env.CORDON_BINARY || `${PACKAGE_ROOT}/build/cordon`));
    const child = (this.#child = spawnWorker(binary, options));
    child.on("error", (error) => (this.#stderr = error.message));
    const { stdin, stdout, stderr } = child;
    if (!stdin || !stdout || !stderr) throw new Error("cordon can't start a worker: there are too many open files");

    // A pipe fails only with its process, whose "close" tells the rest.
    for (const pipe of [stdin, stdout, stderr]) (pipe as Socket).unref().on("error", () => {});
    stderr.on("data", (chunk: Buffer) => (this.#stderr = `${this.#stderr}${String(chunk)}`.slice(-KEPT_STDERR)));
    this.#writer = new LineWriter(stdin, () => {
      this.#silentTicks = 0;
      events.onRoom();
    });
    readLines(
      stdout,
      () => (this.#silentTicks = 0),
      (lines) => this.#read(lines),
    );

    let failToStart: (error: Error) => void;
    this.ready = new Promise((onReady, onFailure) => ([this.#onReady, failToStart] = [onReady, onFailure]));
    this.ready.catch(() => {});
    this.exited = new Promise((onExit) => {
      child.on("close", (code, signal) => {
        const cause = [child.pid && (signal ?? `status ${code}`), this.#stderr.trim()].filter(Boolean).join(": ");
        const startFailure = new Error(
          `cordon can't start ${binary} (${cause}). If it is missing, or was built for another system, ` +
            `build it with: make -B -C ${JSON.stringify(PACKAGE_ROOT)}`,
        );
        if (this.#verdict?.kind === "killed") this.#onReady?.();
        else failToStart(startFailure);
        this.#close(this.#onReady && !signal ? startFailure : undefined, cause);
        onExit();
      });
    });
    trackHolder(this);
    this.#watch();
  }

  get running(): number {
    return this.#runs.size;
  }

  get congested(): boolean {
    return this.#writer.congested;
  }

  get hasStarted(): boolean {
    return !this.#onReady;
  }

  send(payload: Payload): void {
    this.#writer.send(payload);
  }

  start(run: Run): void {
    this.#runs.set(run.id, run);
    this.#watch();
    run.start(this);
  }

  provide(resource: Resource): void {
    if (this.#resources.has(resource.key)) return;
    this.#resources.add(resource.key);
    this.send(resource.registration);
  }

  drop(key: string, line: string): void {
    if (this.#resources.delete(key)) this.send(line);
  }

  /** Its runs end with `verdict`, once all that it had written has been read. */
  stop(verdict: RunError): void {
    if (this.#verdict) return;
    this.#verdict = verdict;
    this.#child.kill("SIGKILL");
    this.#watch();
    this.#events.onLost(this);
    for (const run of this.#runs.values()) run.halt();
  }

  /** The watchdog is also what keeps Node alive, for just as long as something is awaited of the worker. */
  #watch(): void {
    this.#watchdog ??= setInterval(() => this.#tick(), this.#tickMs);
    this.#watchdog.ref();
  }

  #isAwaited(): boolean {
    return this.#runs.size > 0 || !this.hasStarted || this.#verdict !== undefined;
  }

  #tick(): void {
    if (!this.#isAwaited()) {
      clearInterval(this.#watchdog);
      this.#watchdog = undefined;
      this.#silentTicks = 0;
    } else if (++this.#silentTicks === 2) {
      this.send(PROBE);
    } else if (this.#silentTicks > SILENT_TICKS) {
      this.stop(runError("crashed", `The worker gave no answer for ${this.#tickMs * SILENT_TICKS} ms, and was killed`));
    }
  }

  #read(lines: Buffer): void {
    try {
      for (const line of lines.toString().split("\n")) this.#readLine(line);
    } catch (thrown) {
      this.stop(runError("crashed", `The worker's output can't be read: ${messageOf(thrown)}`));
    }
    this.#events.onRoom();
    if (!this.#isAwaited()) this.#watchdog?.unref();
  }

  #readLine(line: string): void {
    const head = line.length > LIGHT_LINE ? VALUE_LINE.exec(line) : null;
    const run = head && this.#runs.get(Number(head[2]));
    if (!run) return this.#receive(decode(line) as WorkerMessage, 0);
    const bytes = parsedBytes(line);
    if (run.hasRoomFor(bytes)) return this.#receive(decode(line) as WorkerMessage, bytes);
    if (head[1] === "done") this.#runs.delete(run.id);
    run.refuseValue(head[1] === "done");
  }

  #receive(message: WorkerMessage, bytes: number): void {
    if (message.type === "ready") {
      this.#child.unref();
      this.#onReady?.();
      this.#onReady = undefined;
    } else if (message.type === "error") {
      // Only lines that a worker can use are sent, so this is one of another version.
      this.stop(runError("crashed", `The worker refused a message: ${message.message}`));
    } else {
      const run = this.#runs.get(message.id);
      if (message.type === "done" || message.type === "suspended") this.#runs.delete(message.id);
      run?.receive(message, bytes);
    }
  }

  #close(startFailure: Error | undefined, cause: string): void {
    const verdict = this.#verdict;
    this.#verdict ??= runError("crashed", `The worker ended with ${cause}`);
    clearInterval(this.#watchdog);
    forgetHolder(this);
    if (!verdict) this.#events.onLost(this);
    for (const run of this.#runs.values()) {
      if (startFailure) run.reject(startFailure);
      else run.fail({ ...this.#verdict });
    }
    this.#runs.clear();
  }
}
