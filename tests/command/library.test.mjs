import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { test } from "node:test";
import { BUILD, execute, ROOT, scratch } from "./support.mjs";

function succeed(program, args, options) {
  const { status, stdout, stderr } = execute(program, args, options);
  assert.equal(status, 0, stderr);
  return stdout;
}

test("each library exports what the headers declare, and nothing else", () => {
  const headers = readdirSync(join(ROOT, "include")).map((name) => readFileSync(join(ROOT, "include", name), "utf8"));
  const declared = [...headers.join("").matchAll(/^CORDON_API [^(]*?(\w+)\(/gm)].map((match) => match[1]).sort();
  assert(declared.every((name) => name.startsWith("cordon_")));
  for (const [scope, file] of [["--extern-only", "libcordon.a"], ["--dynamic", "libcordon.so"]]) {
    const symbols = succeed("nm", [scope, "--defined-only", join(BUILD, file)]);
    assert.deepEqual([...symbols.matchAll(/^\w+ \w (\S+)$/gm)].map((match) => match[1]).sort(), declared);
  }
});

test("the embedding example builds against the installed library, shared and static", (t) => {
  const prefix = scratch(t);
  const make = (target) =>
    succeed("make", ["-s", target, `BUILD=${relative(ROOT, BUILD)}`, `PREFIX=${prefix}`], { cwd: ROOT, env: { PATH: process.env.PATH } });
  make("install");
  const env = { PATH: process.env.PATH, PKG_CONFIG_PATH: join(prefix, "lib/pkgconfig"), LD_LIBRARY_PATH: join(prefix, "lib") };
  const output = scratch(t);
  for (const linking of ["", "-static"]) {
    const build = `cc -Wall -Wextra -Werror ${linking} "$0" $(pkg-config ${linking && "--static"} --cflags --libs cordon) && ./a.out`;
    const printed = succeed("sh", ["-c", build, join(ROOT, "examples/embed.c")], { cwd: output, env });
    assert.equal(printed, 'log: asked about 2 cities\nresult: {"Oslo":-3,"Lima":24}\n');
  }
  make("uninstall");
  assert.equal(succeed("find", [prefix, "-not", "-type", "d"]), "");
});

test("each program in docs/c-api.md prints what the page shows", (t) => {
  const examples = [...readFileSync(join(ROOT, "docs/c-api.md"), "utf8").matchAll(/^```c\n([^]*?)^```\n\n```text\n([^]*?)^```/gm)];
  assert.equal(examples.length, 3);
  for (const [, program, shown] of examples) {
    const cwd = scratch(t, { "main.c": program });
    succeed("cc", ["-Wall", "-Wextra", "-Werror", `-I${ROOT}/include`, "main.c", join(BUILD, "libcordon.a"), "-lm"], { cwd });
    assert.equal(succeed("./a.out", [], { cwd }), shown);
  }
});
