// The script tests of TypeScript must also pass in Node as `tsc` emits them, which shows that they expect the right things.
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { ROOT } from "../command/support.mjs";
import { installed } from "./support.mjs";

const ts = createRequire(import.meta.url)(installed("typescript"));
const folder = join(ROOT, "tests/scripts/typescript");
const prelude = readFileSync(join(ROOT, "tests/runner/prelude.js"), "utf8");

for (const name of readdirSync(folder)) {
  test(name, async () => {
    // This target differs from `esnext` only in lowering `accessor`, which Node lacks.
    const program = ts.createProgram([join(folder, name)], { target: ts.ScriptTarget.ES2022, module: ts.ModuleKind.Preserve, types: [], noLib: true });
    let emitted;
    program.emit(undefined, (_, text) => (emitted = text.replace("export {};", "")));
    await runInNewContext(`(() => {${prelude}})(); (async () => {${emitted}})()`);
  });
}
