// What the tests of the command share: its path, scratch files, and a host for the worker protocol.
import { spawn, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const BUILD = resolve(ROOT, process.env.CORDON_BUILD ?? "build");
export const CORDON = join(BUILD, "cordon");

/** Long enough that only a hang reaches it. */
export const PATIENCE_MS = 60_000;

export const execute = (program, args, options) =>
  spawnSync(program, args, { encoding: "utf8", timeout: PATIENCE_MS, maxBuffer: 1 << 28, ...options });

/** A folder with these files in it, which lasts as long as the test. */
export function scratch(t, files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "cordon-test-"));
  t.after(() => rmSync(folder, { recursive: true, force: true }));
  for (const [path, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), contents);
  }
  return folder;
}

export class Worker {
  /** Every message so far, each with its raw `line`. */
  messages = [];
  keepsMessages = true;
  onMessage = () => {};
  #waiters = new Set();
  #endings = new Map();
  #nextId = 0;

  constructor(t, ...args) {
    this.child = spawn(CORDON, ["worker", ...args], { stdio: ["pipe", "pipe", "inherit"], timeout: t.patienceMs ?? PATIENCE_MS });
    t.after(() => this.child.kill("SIGKILL"));
    this.child.stdin.on("error", () => {});
    this.exited = new Promise((done) => this.child.on("close", (code, signal) => done(signal ?? code)));
    this.#died = this.exited.then((how) => Promise.reject(new Error(`the worker ended with ${how}`)));
    this.#died.catch(() => this.#endings.forEach((ended) => ended(this.#died)));

    // Node's readline won't do: it also splits at U+2028, which JSON text may hold.
    let partial = "";
    this.child.stdout.setEncoding("utf8").on("data", (chunk) => {
      const lines = chunk.split("\n");
      lines[0] = partial + lines[0];
      partial = lines.pop();
      for (const line of lines) this.#receive({ ...JSON.parse(line), line });
    });
  }

  #died;

  #receive(message) {
    if (this.keepsMessages) this.messages.push(message);
    this.onMessage(message);
    if (message.type === "done" || message.type === "suspended") {
      this.#endings.get(message.id)?.(message);
      this.#endings.delete(message.id);
    }
    for (const waiter of this.#waiters) waiter(message);
  }

  /** Sends an object as a line, or a string as it is. */
  send(message) {
    this.child.stdin.write(typeof message === "string" ? message : `${JSON.stringify(message)}\n`);
  }

  /** The first message, past or future, that has all these members. */
  async expect(members) {
    const fits = (message) => Object.entries(members).every(([name, value]) => message[name] === value);
    const { promise, resolve: found } = Promise.withResolvers();
    const waiter = (message) => fits(message) && found(message);
    this.messages.forEach(waiter);
    this.#waiters.add(waiter);
    return Promise.race([promise, this.#died]).finally(() => this.#waiters.delete(waiter));
  }

  /** Starts a run, and gives its `done` or `suspended` message. */
  run(request) {
    const id = request.id ?? `r${++this.#nextId}`;
    const { promise, resolve: ended } = Promise.withResolvers();
    this.#endings.set(id, ended);
    this.send({ type: "start", id, ...request });
    promise.catch(() => {}); // a test may leave a run unfinished
    return this.child.stdout.closed ? this.#died : promise;
  }

  /** A field of the process's status on Linux, such as "VmHWM", as a number. */
  status(field) {
    const text = readFileSync(`/proc/${this.child.pid}/status`, "utf8");
    return Number(new RegExp(`^${field}:\\s*(\\d+)`, "m").exec(text)[1]);
  }
}
