// Runs each `console` block in the README and the docs. In one, a line that starts with "$ " is a command, which
// goes on after a line that ends in a backslash or a pipe, and the other lines are what it prints. The commands of
// a page share a scratch folder that has `examples` and `build` in it, and `cordon` is on the path.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { BUILD, execute, ROOT, scratch } from "./support.mjs";

/** Leaves out what changes from run to run, and the layout of JSON, which a terminal gets indented. */
const comparable = (text) =>
  text
    .replace(/\s+/g, "")
    .replace(/("\w+Us"|"peakBytes"):\d+/g, "$1")
    .replace(/(in|after)[\d.]+m?s|\d\.\d{3}s|[\d:-]{18}UTC|run[\da-f]{32}/g, "");

const pages = ["README.md", ...readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`)];
for (const page of pages.filter((name) => name.endsWith(".md"))) {
  test(page, (t) => {
    const cwd = scratch(t);
    symlinkSync(join(ROOT, "examples"), join(cwd, "examples"));
    symlinkSync(BUILD, join(cwd, "build"));
    const env = { ...process.env, PATH: `${BUILD}:${process.env.PATH}` };
    for (const [, block] of readFileSync(join(ROOT, page), "utf8").matchAll(/^```console\n([^]*?)^```/gm)) {
      for (const [, command, shown] of block.matchAll(/^\$ ((?:.*[\\|]\n)*.*\n)((?:(?!\$ ).*\n)*)/gm)) {
        const { stdout } = execute("sh", ["-c", `exec 2>&1\n${command}`], { cwd, env });
        assert(comparable(stdout) === comparable(shown), `$ ${command}printed:\n${stdout}but the page shows:\n${shown}`);
      }
    }
  });
}
