// The Elixir package: a trivial run, a host call, and the jobs from terms to terms. elixir.exs does the timing.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export function rows({ build, output, workloads, timeRow, execute }) {
  function measure(...args) {
    const script = fileURLToPath(new URL("elixir.exs", import.meta.url));
    const env = { ...process.env, LC_ALL: "C.UTF-8" };
    return JSON.parse(execute(["elixir", "-pa", join(build, "mix/test/lib/cordon/ebin"), script, ...args], { env }));
  }
  function trivialRun() {
    const workload = workloads.find(({ name }) => name === "start-up");
    const { QuickJS } = timeRow(workload, ["QuickJS"]);
    return { cordon: { ns: measure("run", workload.script).ns }, ...(QuickJS && { "QuickJS from C": QuickJS }) };
  }
  function hostCall() {
    const { ns, bareNs, wholeRunNs } = measure("call");
    const note = `a whole run of one call takes ${(wholeRunNs / 1000).toFixed(1)} µs`;
    return { cordon: { ns }, "spawn_monitor and reply": { ns: bareNs }, note };
  }
  function job(workload) {
    const input = workload.input();
    const inputFile = join(output, "elixir-input.json");
    writeFileSync(inputFile, input);
    const { cordon } = timeRow({ ...workload, input: () => input }, ["cordon"]);
    return { cordon: { ns: measure("run", workload.script, inputFile).ns }, "C API": { ns: cordon.ns } };
  }
  const jobs = workloads.filter(({ group }) => group.startsWith("jobs"));
  return [
    { group: "elixir", name: "trivial run", time: trivialRun },
    { group: "elixir", name: "host call", time: hostCall },
    ...jobs.map((workload) => ({
      group: "elixir jobs",
      name: `${workload.name} ${workload.group.slice("jobs ".length)}`,
      time: () => job(workload),
    })),
  ];
}
