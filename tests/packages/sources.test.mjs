// Every TypeScript file in some packages that ship their sources must compile.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Worker } from "../command/support.mjs";
import { installed } from "./support.mjs";

/** A module that doesn't compile throws an error that names it. One that does may fail for want of its imports. */
async function faultOf(worker, name, source) {
  worker.send({ type: "module", name, source });
  const { error } = await worker.run({ code: `void await import(${JSON.stringify(name)})`, modules: [name] });
  worker.send({ type: "drop", module: name });
  return error?.name === "SyntaxError" && error.message.includes(`(${name}:`) ? error.message : undefined;
}

for (const name of ["rxjs", "zod", "effect", "date-fns", "typescript"]) {
  test(name, async (t) => {
    const worker = new Worker(t);
    const paths = readdirSync(installed(name), { recursive: true }).filter((path) => /\.[cm]?ts$/.test(path));
    assert(paths.length > 0);
    const faults = [];
    for (const path of paths) faults.push(await faultOf(worker, path, readFileSync(join(installed(name), path), "utf8")));
    assert.deepEqual(faults.filter(Boolean), []);
    assert.match(await faultOf(worker, "broken.ts", "let a: = 1"), /Unexpected token/);
    t.diagnostic(`${paths.length} files, ${paths.filter((path) => !path.includes(".d.")).length} of them with code`);
  });
}
