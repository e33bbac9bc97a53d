// Runs generated programs in cordon and in this Node, and cuts down each one whose results differ.
import { parseArgs } from "node:util";
import { createContext, Script } from "node:vm";
import { Worker } from "../command/support.mjs";
import { generate, sourceOf } from "./generate.mjs";

const { values: options } = parseArgs({
  options: {
    seed: { type: "string", default: "1" }, // the first one
    count: { type: "string", default: "Infinity" },
    seconds: { type: "string", default: "Infinity" },
  },
});

const PROGRAMS_PER_WORKER = 100;

/** Nothing, if the program is invalid or too costly to be worth comparing. */
function runInNode(program) {
  const context = createContext({}, { microtaskMode: "afterEvaluate" });
  try {
    const script = new Script(`(async () => {${sourceOf(program)}})().then((trace) => { globalThis.result = trace; })`);
    script.runInContext(context, { timeout: 1000 });
  } catch {
    return undefined;
  }
  return typeof context.result === "string" && !context.result.includes("RangeError") ? context.result : undefined;
}

let worker;
let stopWorker;
let workerUses = 0;

async function runInCordon(program) {
  if (workerUses++ % PROGRAMS_PER_WORKER === 0) {
    stopWorker?.();
    worker = new Worker({ after: (stop) => (stopWorker = stop) });
  }
  try {
    const { value, error } = await worker.run({ code: sourceOf(program), language: program.language });
    return error ? `${error.kind}: ${error.message}` : String(value);
  } catch (error) {
    workerUses = 0;
    return error.message;
  }
}

/** False if both agree, undefined if there is nothing to compare, or else the first lines that differ. */
async function differenceOf(program) {
  const expected = runInNode(program)?.toWellFormed().split("\n");
  if (!expected) return undefined;
  const actual = (await runInCordon(program)).split("\n");
  const at = [...expected, undefined].findIndex((line, index) => line !== actual[index]);
  return at >= 0 && `entry ${at} of the trace is ${actual[at]}, but in Node ${expected[at]}`;
}

/** The end of the shortest run of lines from `start` whose braces balance. */
function endOfStatement(lines, start) {
  let open = 0;
  let end = start;
  do open += lines[end].split("{").length - lines[end++].split("}").length;
  while (open > 0 && end < lines.length);
  return end;
}

/** Drops statements, or just what is around them, for as long as a difference remains. */
async function cutDown(program) {
  for (let before = Infinity; program.lines.length < before; ) {
    before = program.lines.length;
    for (let start = 0; start < program.lines.length; start++) {
      const { lines } = program;
      const end = endOfStatement(lines, start);
      for (const kept of end - start > 2 ? [[], lines.slice(start + 1, end - 1)] : [[]]) {
        const smaller = { ...program, lines: lines.toSpliced(start, end - start, ...kept) };
        if (!(await differenceOf(smaller))) continue;
        program = smaller;
        start--;
        break;
      }
    }
  }
  return program;
}

// A program's promises are its own business.
process.on("unhandledRejection", () => {});

const deadline = Date.now() + options.seconds * 1000;
const tally = { agree: 0, differ: 0, skipped: 0 };
for (let index = 0; index < Number(options.count) && Date.now() < deadline; index++) {
  const seed = Number(options.seed) + index;
  const difference = await differenceOf(generate(seed));
  tally[difference ? "differ" : difference === false ? "agree" : "skipped"]++;
  if (!difference) continue;
  const program = await cutDown(generate(seed));
  console.log(`Seed ${seed}, ${program.isStrict ? "strict" : "sloppy"} ${program.language}: ${difference}`);
  console.log(`Cut down: ${await differenceOf(program)}`);
  console.log(program.lines.join("\n"), "\n");
}
stopWorker?.();
console.log(`generated programs: ${tally.agree} agree with Node, ${tally.differ} differ, ${tally.skipped} skipped`);
process.exitCode = tally.differ || tally.skipped > tally.agree / 10 ? 1 : 0;
