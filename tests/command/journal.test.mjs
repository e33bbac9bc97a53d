// `cordon run --journal` and `cordon journal`.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, copyFileSync, existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { CORDON, execute, PATIENCE_MS, ROOT, scratch } from "./support.mjs";

const PAY = `pay=echo "$CORDON_CALL_ID $(cat)" >>paid; [ -e crash ] && rm crash && kill -9 $PPID; echo '"ok"'`;
const TWO_PAYMENTS = "console.log('one'); await pay(1); console.log('two'); [await pay(2).catch((e) => e.code), Math.random()]";

function folderFor(t, files) {
  const cwd = scratch(t, files);
  const read = (name) => (existsSync(join(cwd, name)) ? readFileSync(join(cwd, name)) : Buffer.alloc(0));
  return {
    cwd,
    read,
    write: (name, contents) => writeFileSync(join(cwd, name), contents),
    lines: (name) => String(read(name)).split("\n").filter(Boolean),
    run: (code, ...args) => execute(CORDON, ["run", "-e", code, "--journal", "j", "--function", PAY, ...args], { cwd }),
    show: (...args) => execute(CORDON, ["journal", ...args], { cwd }),
  };
}

test("a finished run gives its result again, with no call and no log line", (t) => {
  const { cwd, run, read, lines } = folderFor(t);
  const first = run(TWO_PAYMENTS);
  assert.deepEqual([first.status, first.stderr], [0, "one\ntwo\n"]);
  assert.match(lines("paid").join(), /^([0-9a-f]{32})-1 \[1\],\1-2 \[2\]$/);
  assert.equal(statSync(join(cwd, "j")).mode & 0o777, 0o600);
  const journal = read("j");
  const second = run(TWO_PAYMENTS);
  assert.deepEqual([second.status, second.stdout, second.stderr, lines("paid").length], [0, first.stdout, "", 2]);
  assert.deepEqual(read("j"), journal);
});

test("a call with no answer is repeated or failed only on request", (t) => {
  const { run, read, write, lines, show } = folderFor(t, { crash: "" });
  assert.equal(run(TWO_PAYMENTS).signal, "SIGKILL");
  const journal = read("j");
  const [id] = lines("paid")[0].split(" ");
  const refused = run(TWO_PAYMENTS);
  assert.equal(refused.status, 2);
  assert.match(refused.stderr, new RegExp(`--retry-pending[^]*${id} +pay \\[1\\]`));
  assert.deepEqual([read("j"), lines("paid").length], [journal, 1]);
  assert.match(show("j").stdout, /has not ended\.\n#1 pay has no answer/);

  assert.equal(run(TWO_PAYMENTS, "--retry-pending").stderr, "two\n");
  assert.deepEqual(lines("paid").slice(0, 2), [`${id} [1]`, `${id} [1]`]);
  assert.match(show("j").stdout, /call +#1 pay\nrestored \d{4}-.* UTC\n.*answer +#1 pay after .*: "ok"\n[^]*end +succeeded\n$/);

  write("j", journal);
  assert.match(run(TWO_PAYMENTS, "--reject-pending").stderr, /error\[host\]: .*outcome is unknown/);
  assert.equal(lines("paid").length, 3);
  assert.match(show("j").stdout, /error +#1 pay[^]*failed: host/);
});

test("a journal that can't be used is refused with the cause, and left as it was", (t) => {
  const { run, read, write, show } = folderFor(t, { "a.json": "1", "b.json": "2", "m.js": "module.exports = 1" });
  const code = "await pay(require('m'))";
  const given = ["--input", "a.json", "--module", "m=m.js"];
  assert.equal(run(code, ...given).status, 0);
  const good = read("j");
  function assertRefused(contents, pattern, ...args) {
    write("j", contents);
    const { status, stderr } = run(...args);
    assert.match(stderr, pattern);
    assert.deepEqual([status, read("j"), String(read("paid")).split("\n").length], [2, Buffer.from(contents), 2]);
  }
  assertRefused(good, /another script/, `${code};`, ...given);
  assertRefused(good, /another script/, code, ...given, "--time-zone", "Asia/Tokyo");
  assertRefused(good, /other globals/, code, "--input", "b.json", "--module", "m=m.js");
  assertRefused("my notes\n", /not a journal/, code, ...given);
  assertRefused(Buffer.from(good).fill(2, 7, 8), /format that this release can't read/, code, ...given);
  assertRefused(Buffer.from(good).fill(good.at(-1) ^ 1, good.length - 1), /fails its checksum/, code, ...given);
  const shown = show("j");
  assert.deepEqual([shown.status, /#1 pay/.test(shown.stdout), /fails its checksum/.test(shown.stderr)], [2, true, true]);
  write("m.js", "module.exports = 2");
  assertRefused(good, /went another way.*other arguments/, code, ...given);
  assert.match(run("1", "--journal", "/dev/null").stderr, /not a regular file/);
  assert.match(run("1", "--journal", "none/j").stderr, /none\/j: No such file/);
});

test("a script that doesn't compile, or a malformed input, leaves the journal free for the mended one", (t) => {
  const { run, show } = folderFor(t, { "bad.json": "{" });
  assert.equal(run("pay(").status, 1);
  assert.equal(run("1", "--input", "bad.json").status, 2);
  assert.equal(show("j").stdout, "Nothing has been recorded.\n");
  assert.equal(run("pay()").stdout, '"ok"\n');
});

test("an incomplete last record is dropped, and a file that others could read becomes private", (t) => {
  const { cwd, run, read, write, show } = folderFor(t);
  const { stdout } = run(TWO_PAYMENTS);
  write("j", read("j").subarray(0, -3));
  chmodSync(join(cwd, "j"), 0o644);
  assert.match(show("j").stdout, /last record is incomplete/);
  assert.equal(run(TWO_PAYMENTS).stdout, stdout);
  assert.match(show("j").stdout, /succeeded\n$/);
  assert.equal(statSync(join(cwd, "j")).mode & 0o777, 0o600);
});

test("a call doesn't go out if its record can't be written", (t) => {
  const { cwd, read } = folderFor(t);
  const command = `trap '' XFSZ; ulimit -f 0; "$0" run -e 'pay(1)' --journal j --function 'pay=touch paid'`;
  const { status, stderr } = execute("sh", ["-c", command, CORDON], { cwd });
  assert.match(stderr, /can't write the journal j: File too large/);
  assert.deepEqual([status, existsSync(join(cwd, "paid")), read("j").length], [2, false, 0]);
});

test("the file is locked, SIGTERM leaves a run to continue, and SIGINT ends it", async (t) => {
  for (const [signal, after] of [["SIGTERM", /--retry-pending/], ["SIGINT", /error\[aborted\]/]]) {
    const { cwd, run } = folderFor(t);
    const code = "console.log('up'); await pay()";
    const child = spawn(CORDON, ["run", "-e", code, "--journal", "j", "--function", "pay=sleep 600"], { cwd, timeout: PATIENCE_MS });
    await once(child.stderr, "data");
    assert.match(run(code).stderr, /another run is using it/);
    child.kill(signal);
    await once(child, "close");
    assert.match(run(code).stderr, after);
  }
});

test("a command has a call's id only when there is a journal", () => {
  const args = ["run", "-e", "f()", "--function", 'f=echo "\\"$CORDON_CALL_ID\\""'];
  assert.equal(execute(CORDON, args, { env: { CORDON_CALL_ID: "outer" } }).stdout, '""\n');
});

test("time spent stored doesn't count against the deadline", async (t) => {
  const { run } = folderFor(t, { crash: "" });
  const code = "const began = Date.now(); await pay(); [Date.now() - began, performance.now()]";
  run(code, "--timeout", "2s");
  await sleep(2100);
  const [byDate, byTimer] = JSON.parse(run(code, "--timeout", "2s", "--retry-pending").stdout);
  assert(byDate >= 2100 && byTimer < 2000, `${byDate} ${byTimer}`);
});

test("kill -9 at a hundred random moments loses no answer and silently repeats no call", async (t) => {
  const code = `let sum = 0;
    for (let i = 0; i < 12; i += 2) for (const [n] of await Promise.all([work(i), work(i + 1)])) sum += n;
    sum`;
  // The mark of each attempt is in its commands' text, since they outlive a killed run.
  const args = (attempt) => ["run", "-e", code, "--journal", "j", "--function", `work=echo ${attempt} $CORDON_CALL_ID >>made; cat`];
  let seed = 1;
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const began = performance.now();
  execute(CORDON, args(0), { cwd: scratch(t) });
  let longestMs = performance.now() - began;

  for (let kills = 0; kills < 100; ) {
    const { cwd, lines, read, show } = folderFor(t);
    const mayRepeat = [];
    for (let attempt = 0, answers = []; ; attempt++) {
      const timeline = show("j").stdout;
      const answered = timeline.match(/answer +#\d+ .*/g) ?? [];
      assert.deepEqual(answered.slice(0, answers.length), answers, "an answer was lost");
      answers = answered;
      const unknown = [...timeline.matchAll(/#(\d+) work has no answer/g)].map((match) => match[1]);
      const called = [...timeline.matchAll(/call +#(\d+)/g)].map((match) => match[1]);
      mayRepeat.push((call) => unknown.includes(call) || !called.includes(call));
      if (unknown.length) {
        const journal = read("j");
        assert.deepEqual([execute(CORDON, args("refused"), { cwd }).status, read("j")], [2, journal]);
      }
      const child = spawn(CORDON, [...args(attempt), ...(unknown.length ? ["--retry-pending"] : [])], { cwd });
      const timer = setTimeout(() => child.kill("SIGKILL"), random() * longestMs);
      let printed = "";
      child.stdout.on("data", (chunk) => (printed += chunk));
      const [, signal] = await once(child, "close");
      clearTimeout(timer);
      if (!signal) {
        assert.equal(printed, "66\n");
        longestMs *= attempt ? 1 : 0.7;
        break;
      }
      kills++;
    }
    const made = lines("made").map((line) => line.split(/[ -]/));
    assert.equal(new Set(made.map(([, run, call]) => `${run}-${call}`)).size, 12);
    for (const [attempt, , call] of made) assert(mayRepeat[attempt](call), `attempt ${attempt} repeated call ${call}`);
    assert.equal(new Set(made.map(([attempt, , call]) => `${attempt} ${call}`)).size, made.length);
  }
});

test("a journal of format 1 is restored", (t) => {
  const { cwd, lines, show } = folderFor(t);
  const folder = join(ROOT, "tests/command/format-1");
  copyFileSync(join(folder, "unfinished.journal"), join(cwd, "j"));
  const script = [join(folder, "script.txt"), "--input", join(folder, "input.json"), "--function", "echo=false", "--function", "stall=false"];
  const restore = (journal) => execute(CORDON, ["run", ...script, "--function", PAY, "--journal", journal, "--retry-pending"], { cwd });
  const expected = readFileSync(join(folder, "result.json"), "utf8");
  const { stdout, stderr } = restore("j");
  assert.deepEqual([stdout, stderr], [expected, "paid\n"]);
  assert.match(lines("paid").join(), /^8ef44e7892a83667e5633ecf9a79ea73-\d+ \[42\]$/);

  copyFileSync(join(folder, "finished.journal"), join(cwd, "done"));
  assert.equal(restore("done").stdout, expected);
  assert.equal(show("done").stdout, readFileSync(join(folder, "timeline.txt"), "utf8"));

  copyFileSync(join(folder, "aborted.journal"), join(cwd, "aborted"));
  assert.match(restore("aborted").stderr, /^error\[aborted\]: AbortError: interrupted/);
  assert.equal(lines("paid").length, 1);
});
