// The cost of each run in a long stream of trivial ones, through the worker's pipes.
import { join } from "node:path";

const RUNS = 200_000;
const ROUNDS = 3;

export function rows({ build, workloads, timeRow, execute, median }) {
  function timeStream(input) {
    const start = performance.now();
    const printed = execute([join(build, "cordon"), "worker"], { input });
    const ns = ((performance.now() - start) * 1e6) / RUNS;
    if (String(printed).split('"ok":true,"value":7,').length !== RUNS + 1) throw new Error("the worker lost a run");
    return ns;
  }
  function time() {
    const lines = Array.from({ length: RUNS }, (_, id) => `{"type":"start","id":"r${id}","code":"1 + 2 * 3"}\n`);
    const input = Buffer.from(lines.join(""));
    const ns = median(Array.from({ length: ROUNDS }, () => timeStream(input)));
    const { QuickJS } = timeRow(workloads.find(({ name }) => name === "start-up"), ["QuickJS"]);
    return { cordon: { ns }, ...(QuickJS && { "QuickJS in-process": QuickJS }) };
  }
  return [{ group: "worker", name: "stream of trivial runs", time }];
}
