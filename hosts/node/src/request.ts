// Turns a run's options into the line that starts it. The worker judges all that it can.
import { type Payload, payloadOf } from "./channel.js";
import { Dataset } from "./dataset.js";
import { encode } from "./encode.js";
import { checkAtLeast, invalid, refuseUnknownOptions } from "./errors.js";
import { collectFunctions, type Offered } from "./functions.js";
import { moduleResource } from "./module.js";
import type { Resource } from "./resource.js";
import type { RunOptions } from "./types.js";

const LIMITS = ["timeoutMs", "computeMs", "memoryBytes", "maxCalls", "resultBytes", "logBytes"] as const;
const TEXTS = ["language", "result", "timeZone", "locale", "seed"] as const;
const OPTIONS: ReadonlySet<string> = new Set<keyof RunOptions>([
  "globals",
  "functions",
  "modules",
  ...TEXTS,
  ...LIMITS,
  "maxConcurrentCalls",
  "signal",
  "graceMs",
  "onLog",
  "durable",
  "onRecord",
  "journal",
  "answers",
]);
const UNLIMITED = "18446744073709551615";
const NO_FUNCTIONS: ReadonlyMap<string, Offered> = new Map();

export interface Request {
  readonly line: Payload;
  /** What the worker must have first. */
  readonly resources: readonly Resource[];
  readonly functions: ReadonlyMap<string, Offered>;
}

export function isDurable(options: RunOptions): boolean {
  return Boolean(options.durable ?? false) || options.onRecord !== undefined || options.journal !== undefined;
}

function entriesOf<Value>(name: string, record: Readonly<Record<string, Value>>): [string, Value][] {
  if (typeof record !== "object" || record === null || Symbol.iterator in record) {
    throw invalid(`${name} must be an object of names and values`);
  }
  return Object.entries(record);
}

/** The options that never reach a worker. */
function checkHostOptions(options: RunOptions): void {
  const { signal, onLog, onRecord, journal, answers } = options;
  checkAtLeast("maxConcurrentCalls", options.maxConcurrentCalls, 1);
  checkAtLeast("graceMs", options.graceMs, 0);
  if (signal !== undefined && typeof signal?.addEventListener !== "function") throw invalid("signal must be an AbortSignal");
  if (onLog !== undefined && typeof onLog !== "function") throw invalid("onLog must be a function");
  if (onRecord !== undefined && typeof onRecord !== "function") throw invalid("onRecord must be a function");
  if (journal !== undefined && !ArrayBuffer.isView(journal)) throw invalid("journal must be a Uint8Array");
  if (answers === undefined) return;
  // Without one the script would start afresh, and repeat its calls.
  if (!journal?.byteLength) throw invalid("answers need the journal of the run that made the calls");
  for (const [id, answer] of entriesOf("answers", answers)) {
    const isAnswer = Object(answer) === answer && ("value" in answer || "error" in answer || answer.repeat === true);
    if (!isAnswer || Object.keys(answer).length !== 1) {
      throw invalid(`The answer to ${id} must be { value }, { error } or { repeat: true }`);
    }
  }
}

function writeLimits(options: RunOptions): string {
  let members = "";
  for (const name of LIMITS) {
    const limit = options[name];
    if (limit === undefined) continue;
    checkAtLeast(name, limit, 0);
    members += `,"${name}":${limit > Number.MAX_SAFE_INTEGER ? UNLIMITED : Math.ceil(limit)}`;
  }
  return members && `,"limits":{${members.slice(1)}}`;
}

function writeGlobals(globals: Readonly<Record<string, unknown>>, resources: Resource[], withValues: boolean): string {
  let values = "";
  let datasets = "";
  for (const [name, value] of entriesOf("globals", globals)) {
    if (value instanceof Dataset && withValues) {
      resources.push(value.resource);
      datasets += `${datasets && ","}${JSON.stringify(name)}:"${value.resource.key}"`;
    } else if (typeof value === "function") {
      throw invalid(`globals.${name} is a function. Offer it under the option "functions"`);
    } else if (value !== undefined) {
      values += `${values && ","}${JSON.stringify(name)}:${(withValues && encode(value, name)) || "null"}`;
    }
  }
  return `${datasets && `,"datasets":{${datasets}}`}${values && `,"globals":{${values}}`}`;
}

function writeModules(modules: NonNullable<RunOptions["modules"]>, resources: Resource[]): string {
  const groups = entriesOf("modules", modules).map(([name, module]) => moduleResource(name, module));
  resources.push(...groups);
  return `,"groups":${JSON.stringify(groups.map(({ key }) => key))}`;
}

function writeJournal({ onRecord, journal }: RunOptions): string {
  const members = `,"record":true,"awaitStored":${onRecord !== undefined}`;
  if (!journal) return members;
  return `${members},"journal":"${Buffer.from(journal.buffer, journal.byteOffset, journal.byteLength).toString("base64")}"`;
}

/** With no `code`, it asks for a description. Throws a RequestError if the options are wrong. */
export function buildRequest(id: number, code: string | undefined, options: RunOptions): Request {
  if (typeof options !== "object" || options === null) throw invalid("The options must be an object");
  refuseUnknownOptions(options, OPTIONS);
  checkHostOptions(options);
  const resources: Resource[] = [];
  const functions = options.functions === undefined ? NO_FUNCTIONS : collectFunctions(options.functions);

  let line = `{"type":"describe","id":${id}`;
  if (code !== undefined) {
    line = `{"type":"start","id":${id},"code":${JSON.stringify(code)},"markDoubles":true,"notify":true`;
    if (isDurable(options)) line += writeJournal(options);
  }
  for (const name of TEXTS) {
    const text = options[name];
    if (text === undefined) continue;
    if (typeof text !== "string") throw invalid(`${name} must be a string`);
    line += `,"${name}":${JSON.stringify(text)}`;
  }
  line += writeLimits(options);
  if (functions.size > 0) line += `,"functions":${JSON.stringify(Array.from(functions.values(), ({ parts }) => parts))}`;
  if (options.modules !== undefined) line += writeModules(options.modules, resources);
  if (options.globals !== undefined) line += writeGlobals(options.globals, resources, code !== undefined);
  return { line: payloadOf(`${line}}\n`), resources, functions };
}
