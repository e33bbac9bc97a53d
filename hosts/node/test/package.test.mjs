// Packs the package, unpacks it in an empty project with no script run, and uses it there as the docs do. Each
// example is checked by tsc against the packed types, and must print the `text` block that follows it.
import assert from "node:assert/strict";
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { execute, ROOT, scratch } from "./support.mjs";

const { CORDON_BINARY, ...env } = process.env;
const manifest = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));

function printedBy(program, args, cwd) {
  const { status, stdout, stderr } = execute(program, args, { cwd, env });
  assert.equal(status, 0, stdout + stderr);
  return stdout;
}

function install(t) {
  // Without its scripts, packing takes the command that the other tests use, and builds no other.
  const checkout = scratch(t, { "package.json": JSON.stringify({ ...manifest, scripts: {} }) });
  for (const path of [".gitignore", "hosts/node"]) cpSync(join(ROOT, path), join(checkout, path), { recursive: true });
  cpSync(CORDON_BINARY, join(checkout, "build/cordon"));
  const tarball = join(checkout, printedBy("npm", ["pack", "--silent"], checkout).trim());

  const project = scratch(t);
  for (const name of [...Object.keys(manifest.dependencies), "@types/node", "cordon"]) {
    const path = join(project, "node_modules", name);
    mkdirSync(name === "cordon" ? path : dirname(path), { recursive: true });
    if (name === "cordon") printedBy("tar", ["-xzf", tarball, "--strip-components=1"], path);
    else symlinkSync(join(ROOT, "node_modules", name), path);
  }
  return project;
}

test("the packed package", async (t) => {
  const project = install(t);

  await t.test("has the command as its bin, at the package's version", () => {
    assert.match(printedBy(join(project, "node_modules/cordon", manifest.bin.cordon), ["--version"]), new RegExp(manifest.version));
  });

  await t.test("is one and the same by import and by require", () => {
    const program = `import("cordon").then(async ({ run }) => console.log(run === require("cordon").run, (await run("6 * 7")).value))`;
    assert.equal(printedBy(process.execPath, ["-e", program], project), "true 42\n");
  });

  await t.test("runs the examples in docs/node.md", () => {
    const page = readFileSync(join(ROOT, "docs/node.md"), "utf8");
    const examples = [...page.matchAll(/^```[jt]s\n([^]*?)^```\n\n```text\n([^]*?)^```/gm)];
    assert.equal(examples.length, page.match(/^```[jt]s$/gm).length);
    examples.forEach(([, source], index) => writeFileSync(join(project, `${index}.mts`), source));
    const compilerOptions = { strict: true, module: "nodenext", target: "es2025", lib: ["es2025"], types: ["node"], skipLibCheck: true };
    writeFileSync(join(project, "tsconfig.json"), JSON.stringify({ compilerOptions }));
    printedBy(join(ROOT, "node_modules/.bin/tsc"), [], project);
    examples.forEach(([, , shown], index) => assert.equal(printedBy(process.execPath, [`${index}.mjs`], project), shown));
  });
});
