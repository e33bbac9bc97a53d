import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { CORDON, execute, PATIENCE_MS, scratch } from "./support.mjs";

const run = (args, options) => execute(CORDON, ["run", ...args], options);

function resultOf(args, options) {
  const { status, stdout, stderr } = run(args, options);
  assert.equal(status, 0, stderr);
  return JSON.parse(stdout);
}

function assertFails({ status, stdout, stderr }, wantedStatus, pattern) {
  assert.match(stderr, pattern);
  assert.deepEqual({ status, stdout }, { status: wantedStatus, stdout: "" });
}

test("--version and --help", () => {
  assert.match(execute(CORDON, ["--version"]).stdout, /^cordon \d+\.\d+\.\d+\n$/);
  assert.match(execute(CORDON, ["--help"]).stdout, /cordon worker/);
  assert.match(run(["--help"]).stdout, /--function NAME=COMMAND/);
  assert.match(execute(CORDON, ["worker", "-h"]).stdout, /--no-seccomp/);
});

test("the result goes to standard output, and logs to standard error", () => {
  const { status, stdout, stderr } = run(["-e", "console.log('a', 1); console.warn('b'); return { list: [1] }"]);
  assert.deepEqual({ status, stdout, stderr }, { status: 0, stdout: '{"list":[1]}\n', stderr: "a 1\nb\n" });
  assert.equal(run(["-e", "undefined"]).stdout, "");
  assert.equal(run(["-e", ""]).status, 0);
});

test("the script may come from standard input", () => {
  assert.equal(resultOf(["-"], { input: "6 * 7" }), 42);
  assert.equal(resultOf([], { input: "6 * 7" }), 42);
  assert.equal(resultOf(["-e", "input.n", "--input", "-"], { input: '{"n": 3}' }), 3);
});

test("the extension picks the language, unless --language does", (t) => {
  const typed = "const n: number = 2; n";
  const cwd = scratch(t, { "a.ts": typed, "a.js": typed, "a.mjs": typed, "a.txt": typed });
  assert.equal(resultOf(["a.ts"], { cwd }), 2);
  assert.equal(resultOf(["a.txt"], { cwd }), 2);
  assert.equal(resultOf(["a.js", "--language", "typescript"], { cwd }), 2);
  assertFails(run(["a.js"], { cwd }), 1, /error\[syntax\][^]*a\.js:1:/);
  assertFails(run(["a.mjs"], { cwd }), 1, /error\[syntax\]/);
});

test("files may have a byte-order mark and CRLF", (t) => {
  const cwd = scratch(t, { "a.ts": "\ufeffconst a = input.a;\r\nreturn [a, b];\r\n", "a.json": '\ufeff{\r\n"a": "é"\r\n}\r\n', "b.json": "2" });
  assert.deepEqual(resultOf(["a.ts", "--input", "a.json", "--global", "b=b.json"], { cwd }), ["é", 2]);
});

test("a file that can't be used is named, with the cause", (t) => {
  const utf16 = Buffer.from("\ufeff{}", "utf16le");
  const cwd = scratch(t, { "bad.json": '{\n  "é": 1,,\n}', "empty.json": "", "wide.json": utf16, "folder/x": "" });
  const withInput = (path) => run(["-e", "1", "--input", path], { cwd });
  assertFails(run(["none.ts"], { cwd }), 2, /error\[invalid\]: can't read none\.ts: No such file/);
  assertFails(withInput("none.json"), 2, /can't read none\.json: No such file/);
  assertFails(withInput("folder"), 2, /can't read folder: Is a directory/);
  assertFails(withInput("bad.json"), 2, /bad\.json is not valid JSON: .* at line 2, column 10/);
  assertFails(withInput("empty.json"), 2, /empty\.json is not valid JSON: it is empty/);
  assertFails(withInput("wide.json"), 2, /wide\.json: it is UTF-16/);
  const piped = (input, ...args) => run(args.length ? args : ["-e", "1", "--input", "-"], { input });
  assertFails(piped('{"a": [1,\n]}'), 2, /a trailing comma at line 1, column 9/);
  assertFails(piped('{"a": NaN}\n'), 2, /expected a value at line 1, column 7, before: NaN}\n/);
  assertFails(piped(Buffer.from('\n"a long way before Zo\xeb"', "latin1")), 2, /not UTF-8 at line 2, column 22/);
  assertFails(piped(Buffer.from("'\xe9'", "latin1"), "-"), 2, /can't read standard input: .*not UTF-8/);
  assert.equal(JSON.parse(run(["none.ts", "--json"], { cwd }).stdout).error.kind, "invalid");
});

test("wrong usage exits with 2, and says what to change", () => {
  const wrong = [
    [["--timeout", "30"], /--timeout takes a time with its unit/],
    [["--timeout", "-1s"], /--timeout takes/],
    [["--memory", "lots"], /--memory takes a size/],
    [["--memory", "1e30G"], /--memory takes a size/],
    [["--max-calls", "1.5"], /whole number/],
    [["--concurrency", "0"], /at least 1/],
    [["--language", "python"], /typescript or javascript/],
    [["--result", "all"], /value or output/],
    [["--function", "f"], /NAME=COMMAND/],
    [["--input", "a", "--global", "input=b"], /"input" is given twice/],
    [["--global", "a=-", "--global", "b=-"], /standard input/],
    [["--seed", "xyz"], /hexadecimal/],
    [["--retry-pending"], /only with --journal/],
    [["--nonsense"], /unknown option --nonsense/],
    [["--json=1"], /--json=1/],
    [["--timeout"], /--timeout needs a value/],
    [["extra.ts"], /one too many/],
  ];
  for (const [args, pattern] of wrong) assertFails(run(["-e", "1", ...args]), 2, pattern);
  assertFails(execute(CORDON, ["walk"]), 2, /unknown command "walk"/);
  assertFails(execute(CORDON, []), 2, /Usage/);
  assertFails(execute(CORDON, ["journal"]), 2, /give one journal/);
  assertFails(execute(CORDON, ["journal", "none"]), 2, /can't read none/);
  assertFails(execute(CORDON, ["worker", "a.ts"]), 2, /on standard input/);
});

test("a failed run shows its logs, its kind and its line", () => {
  const failed = run(["-e", "console.log('before');\nconst a = null;\na.b;"]);
  assertFails(failed, 1, /^before\nerror\[runtime\]: TypeError: .*\n {2}--> script:3:\d+\n {4}a\.b;\n +\^/);
  assertFails(run(["-e", "console.log('before'); for (;;);", "--timeout", "300ms"]), 1, /^before\nerror\[timeout\]/);
  assertFails(run(["-e", "for (const a = []; ; ) a.push({})", "--memory", "8M"]), 1, /error\[memory\]/);
  assertFails(run(["-e", "const f = () => 1 + f(); f()"]), 1, /RangeError/);
  assertFails(run(["-e", "'x'.repeat(2000)", "--max-result", "1K"]), 1, /error\[boundary\]/);
});

test("--json prints one object with the logs", () => {
  const { stats, ...done } = resultOf(["-e", "console.info('hi'); output = 5", "--result", "output", "--json"]);
  assert.deepEqual(done, { type: "done", ok: true, value: 5, pending: [], logs: [{ level: "info", text: "hi" }] });
  assert.deepEqual(Object.keys(stats), ["wallUs", "computeUs", "peakBytes", "calls"]);
  const failed = run(["-e", "console.log(1); throw new Error('no')", "--json"]);
  assert.deepEqual([failed.status, failed.stderr, JSON.parse(failed.stdout).error.message], [1, "", "no"]);
});

test("--time-zone and --locale", () => {
  const code = "[new Date(0).getHours(), (1234.5).toLocaleString()]";
  assert.deepEqual(resultOf(["-e", code, "--time-zone", "Asia/Tokyo", "--locale", "de-DE"]), [9, "1.234,5"]);
  assertFails(run(["-e", code, "--time-zone", "Mars/Olympus"]), 2, /Mars\/Olympus/);
});

test("a function's arguments reach its command as text on standard input", (t) => {
  const cwd = scratch(t);
  const args = ["$(touch made)", "'; touch made; '", "x".repeat(1 << 20)];
  const code = "await a.echo(...input)";
  assert.deepEqual(resultOf(["-e", code, "--input", "-", "--function", "a.echo=cat"], { cwd, input: JSON.stringify(args) }), args);
  assert(!existsSync(join(cwd, "made")));
  assert.equal(resultOf(["-e", "await f('x'.repeat(1e6))", "--function", "f=true"]), null);
});

test("a command that fails is a host error, which hides the command's text", () => {
  const caught = (command, ...args) =>
    resultOf(["-e", "f().catch((e) => [e.message, e.exitCode])", "--function", `f=${command}`, ...args]);
  assert.deepEqual(caught("TOKEN=secret; echo denied >&2; exit 3"), ["f exited with status 3: denied", 3]);
  assert.deepEqual(caught("kill -9 $$"), ["f was ended by signal 9", null]);
  assert.match(caught("echo hello")[0], /not valid JSON: expected a value at line 1, column 1/);
  assert.match(caught("yes", "--memory", "4M")[0], /more than the run's memory limit/);
  assertFails(run(["-e", "await f()", "--function", "f=false"]), 1, /error\[host\]/);
});

test("commands run at once, up to --concurrency", (t) => {
  const code = "Promise.all([1, 2, 3].map(() => f()))";
  const meet = 'f=touch $$; until [ "$(ls | wc -l)" -ge 3 ]; do sleep 0.01; done; echo 1';
  assert.deepEqual(resultOf(["-e", code, "--function", meet], { cwd: scratch(t) }), [1, 1, 1]);
  const alone = "f=mkdir lock && sleep 0.05 && rmdir lock && echo 1";
  assert.deepEqual(resultOf(["-e", code, "--function", alone, "--concurrency", "1"], { cwd: scratch(t) }), [1, 1, 1]);
});

test("more commands than there are descriptors for wait their turn", () => {
  const code = "(await Promise.all(Array.from({ length: 60 }, (_, i) => f(i)))).flat().join()";
  const { stdout } = execute("sh", ["-c", 'ulimit -n 64; "$0" run -e "$1" --concurrency 1000 --function f=cat', CORDON, code]);
  assert.equal(JSON.parse(stdout), [...Array(60).keys()].join());
});

test("a command may print much on either stream, read nothing, or be missing", () => {
  const noisy = `f=head -c 300000 /dev/zero | tr '\\0' e >&2; printf '"'; head -c 5000000 /dev/zero | tr '\\0' o; echo '"'`;
  const { stdout, stderr } = run(["-e", "(await f('x'.repeat(1e6))).length", "--function", noisy]);
  assert.deepEqual([stdout, stderr], ["5000000\n", "e".repeat(8192)]);
  assertFails(run(["-e", "f()", "--function", "f=no-such-command"]), 1, /status 127: .*no-such-command.*not found/);
  assert.equal(resultOf(["-e", "f()", "--function", "f=printf '\\357\\273\\277[1]\\r\\n\\r\\n'"])[0], 1);
});

test("a call that is cancelled while it waits its turn never starts", (t) => {
  const cwd = scratch(t);
  const code = `const first = new AbortController(), second = new AbortController();
    const calls = Promise.allSettled([hold(first.signal), note(1), note(2, second.signal)]);
    await new Promise((done) => setTimeout(done, 20));
    second.abort(); first.abort();
    await calls; await note(3)`;
  const functions = ["--function", "hold=sleep 600", "--function", "note=cat >>notes"];
  resultOf(["-e", code, ...functions, "--concurrency", "1"], { cwd });
  assert.equal(readFileSync(join(cwd, "notes"), "utf8"), "[1]\n[3]\n");
});

test("a result that can't be written is a failure, and a closed stream harms no journal", (t) => {
  const inShell = (command) => execute("sh", ["-c", command, CORDON], { cwd: scratch(t) });
  assertFails(inShell('"$0" run -e 1 >/dev/full'), 1, /can't write the result: No space/);
  assertFails(inShell('"$0" run -e 1 >&-'), 1, /can't write the result/);
  assert.match(inShell('"$0" run -e "console.log(1)" --journal j 2>&-; "$0" journal j').stdout, /succeeded\n$/);
});

test("--seed makes random numbers repeatable", () => {
  const random = (seed) => resultOf(["-e", "Math.random()", "--seed", seed]);
  assert.equal(random("aB"), random("00Ab"));
  assert.notEqual(random("ab"), random("ba"));
});

test("a command ends with its run, or when its call is cancelled", (t) => {
  // Each command holds a pipe open that `cat` reads to its end, so the shell returns only when none is left.
  const throughCat = (code, timeout) =>
    execute("sh", ["-c", '"$0" run -e "$1" --timeout "$2" --function "f=sleep 600; :" 3>&1 | cat', CORDON, code, timeout], { cwd: scratch(t) });
  assertFails(throughCat("await f()", "300ms"), 0, /error\[timeout\][^]*1 host call was unanswered/);
  const cancelled = throughCat("await f(AbortSignal.timeout(50)).catch((e) => e.name)", "30s");
  assert.deepEqual([cancelled.status, cancelled.stdout], [0, '"TimeoutError"\n']);
});

test("SIGINT aborts, and a second one kills", async () => {
  async function interrupt(code, ...cues) {
    const child = spawn(CORDON, ["run", "-e", code, "--function", "f=sleep 600"], { timeout: PATIENCE_MS });
    let printed = "";
    child.stderr.on("data", (chunk) => {
      printed += chunk;
      if (printed.includes(cues[0]) && cues.shift()) child.kill("SIGINT");
    });
    const [status] = await once(child, "close");
    assert.equal(status, 1);
    return printed;
  }
  assert.match(await interrupt("try { console.log('up'); await f() } finally { console.log('tidy') }", "up"), /tidy\nerror\[aborted\]/);
  assert.match(await interrupt("try { console.log('up'); await f() } catch { console.log('deaf'); for (;;); }", "up", "deaf"), /error\[killed\]/);
});

test("--module takes a file", (t) => {
  const cwd = scratch(t, { "m.ts": "export const n: number = 2;", "c.js": "module.exports = 3;", "d.json": "[7]" });
  const code = "import { n } from 'm'; n * require('c') * require('d')[0]";
  assert.equal(resultOf(["-e", code, "--module", "m=m.ts", "--module", "c=c.js", "--module", "d=d.json"], { cwd }), 42);
});

test("--module takes a package's folder", (t) => {
  const exports = {
    ".": { types: "./index.d.ts", import: { default: "./esm/index.js" }, require: "./index.cjs" },
    "./tools/*": "./lib/*.js",
  };
  const cwd = scratch(t, {
    "new/package.json": JSON.stringify({ exports }),
    "new/index.d.ts": "not code",
    "new/index.cjs": "module.exports = 'required';",
    "new/esm/index.js": "import two from '../lib/two.js'; export default `imported ${two}`;",
    "new/lib/two.js": "export default 2;",
    "old/package.json": '{"main": "lib/main", "version": "1.2.3"}',
    "old/lib/main.js": "exports.version = require('../package.json').version;",
    "bare/index.js": "module.exports = 'bare';",
    "secret.js": "module.exports = 'secret';",
  });
  symlinkSync("../secret.js", join(cwd, "bare/link.js"));
  const code = `import entry from "@a/new"; import two from "@a/new/tools/two";
    [entry, two, require("@a/new"), require("old").version, require("bare"), await import("bare/link.js").catch(() => "none")]`;
  const modules = ["@a/new=new", "old=old/", "bare=bare"].flatMap((binding) => ["--module", binding]);
  assert.deepEqual(resultOf(["-e", code, ...modules], { cwd }), ["imported 2", 2, "required", "1.2.3", "bare", "none"]);
});

test("a terminal gets colour and indenting, and none of a script's control characters", () => {
  const onTerminal = (code, env) =>
    execute("script", ["-qec", '"$CORDON" run -e "$CODE"', "/dev/null"], {
      env: { PATH: process.env.PATH, TERM: "xterm", CORDON, CODE: code, ...env },
    }).stdout.replaceAll("\r\n", "\n");
  const plain = { NO_COLOR: "1" };
  assert.equal(onTerminal("({ a: [1, {}], b: [] })", plain), '{\n  "a": [\n    1,\n    {}\n  ],\n  "b": []\n}\n');
  assert.equal(onTerminal("console.log('\\x1b[2J\\r\\u202e'); '\\x9b'", plain), '\\u001b[2J\\u000d\\u202e\n"\\u009b"\n');
  const failed = onTerminal("throw new Error('\\x1b]0;title\\x07')");
  assert(failed.includes("\x1b[1;31merror[runtime]") && failed.includes("\\u001b]0;title\\u0007"), failed);
});

test("describe names what a run with the same options could use", () => {
  const { status, stdout } = execute(CORDON, ["describe", "--function", "crm.find=secret", "--max-calls", "77"]);
  assert.equal(status, 0);
  assert(stdout.includes("crm.find") && stdout.includes("77") && !stdout.includes("secret"), stdout);
});
