// The Node package's CodeExecutionService beside @memberjunction/code-execution's, through `execute` on both.
import { fork } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";

const BRIDGE_CALLS = 1000;
const LODASH = `output = require("lodash").sortBy(input, "n").map(({ n }) => n)`;

export function rows({ build, condaDir, packages, workloads }) {
  let driver;

  // One process serves every row, on the Node that the peer's addon needs.
  async function time(job) {
    driver ??= fork(new URL("node/driver.mjs", import.meta.url), [packages], {
      execPath: resolve(condaDir, "bin/node"),
      execArgv: ["--no-node-snapshot"],
      env: { ...process.env, CORDON_BINARY: resolve(build, "cordon") },
      stdio: ["ignore", "ignore", "inherit", "ipc"],
    }).on("exit", (status) => driver.emit("error", new Error(`Node's driver ended with ${status}`)));
    driver.unref();
    driver.channel.ref();
    driver.send(job);
    const [figures] = await once(driver, "message");
    driver.channel.unref();
    return figures;
  }

  const bridge = `for (let n = 0; n < ${BRIDGE_CALLS}; n++) output = await __bridgeCall("echo", { n })`;
  return [
    { group: "node", name: "trivial run", time: () => time({ code: "output = 1 + 2 * 3" }) },
    { group: "node", name: "bridge round trip", time: () => time({ code: bridge, calls: BRIDGE_CALLS }) },
    { group: "node", name: "script with lodash", time: () => time({ code: LODASH, input: '[{"n":3},{"n":1},{"n":2}]' }) },
    ...workloads
      .filter(({ group }) => group.startsWith("jobs"))
      .map(({ group, name, script, input }) => ({
        group: "node jobs",
        name: `${name}, ${group.slice("jobs ".length)}`,
        time: () => time({ code: `output = await (${readFileSync(script, "utf8").trim().replace(/;$/, "")}\n)()`, input: input() }),
      })),
  ];
}
