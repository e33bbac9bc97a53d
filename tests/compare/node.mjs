// Compares cordon's platform with that of the Node which runs this, on seeded expressions.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { runInThisContext } from "node:vm";
import { Random } from "./random.mjs";
import * as dates from "./suites/dates.mjs";
import * as intl from "./suites/intl.mjs";
import * as web from "./suites/web.mjs";

const LEAST_ACCEPTED = 0.95;
const LEAST_AGREEING = 0.99;

const { values: settings } = parseArgs({
  options: {
    cordon: { type: "string", default: "build/cordon" },
    only: { type: "string", default: "" },
    count: { type: "string", default: "10000" },
    seed: { type: "string", default: "1" },
    show: { type: "string", default: "0" },
  },
});

const evaluator = readFileSync(new URL("evaluate.js", import.meta.url), "utf8");

function onNode(sources, timeZone) {
  process.env.TZ = timeZone;
  return runInThisContext(evaluator)(sources);
}

function onCordon(sources, timeZone) {
  const flags = ["--language", "javascript", "--input", "-", "--time-zone", timeZone, "--memory", "1G", "--timeout", "10m"];
  const options = { input: JSON.stringify(sources), maxBuffer: 2 ** 30 };
  return JSON.parse(execFileSync(settings.cordon, ["run", "-e", evaluator, ...flags], options));
}

/** Prints both outcomes from a little before they part. */
function show({ source, zone, expected, actual }) {
  let shared = 0;
  while (expected[shared] === actual[shared]) shared++;
  const excerpt = (text) => text.slice(Math.max(shared - 50, 0), shared + 70);
  const report = `${source}${zone === "UTC" ? "" : ` in ${zone}`}\n  Node   ${excerpt(expected)}\n  cordon ${excerpt(actual)}`;
  console.log(report.replace(/(?! )[\p{Z}\p{Cf}]/gu, (space) => `\\u{${space.codePointAt(0).toString(16)}}`));
}

/** A suite makes one expression a call. If it has `zones`, its cases are shared among runs in each of them. */
async function compare(suite) {
  const random = new Random(Number(settings.seed));
  const zones = suite.zones ?? ["UTC"];
  const cases = [];
  for (const zone of zones) {
    const sources = Array.from({ length: Math.ceil(settings.count / zones.length) }, () => suite(random, zone));
    const [expected, actual] = [await onNode(sources, zone), onCordon(sources, zone)];
    for (const [index, source] of sources.entries()) cases.push({ source, zone, expected: expected[index], actual: actual[index] });
  }
  const accepted = cases.filter(({ actual }) => actual !== "refuses");
  const differing = accepted.filter(({ expected, actual }) => expected !== actual);
  differing.sort((left, right) => left.source.length - right.source.length).slice(0, settings.show).forEach(show);
  const thrown = cases.filter(({ expected }) => expected.startsWith("throws"));
  return { cases: cases.length, thrown: thrown.length, accepted: accepted.length, agreeing: accepted.length - differing.length };
}

const percent = (part, whole) => `${(Math.floor((10000 * part) / whole) / 100).toFixed(2)}%`;
const { node, cldr, tz } = process.versions;
const rows = [`Node ${node}, CLDR ${cldr}, tzdata ${tz}\n`, "| Suite | Cases | Node throws | Accepted | Agreeing |", "| --- | --- | --- | --- | --- |"];

function addRow(name, { cases, thrown, accepted, agreeing }) {
  rows.push(`| ${name} | ${cases} | ${percent(thrown, cases)} | ${percent(accepted, cases)} | ${percent(agreeing, accepted)} |`);
}

for (const [group, suites] of Object.entries({ Intl: intl, Date: dates, "the web's globals": web })) {
  const total = { cases: 0, thrown: 0, accepted: 0, agreeing: 0 };
  for (const [name, suite] of Object.entries(suites).filter(([name]) => new RegExp(settings.only).test(name))) {
    const counts = await compare(suite);
    addRow(name, counts);
    for (const key in total) total[key] += counts[key];
  }
  if (settings.only) continue;
  addRow(`**All of ${group}**`, total);
  if (total.accepted < LEAST_ACCEPTED * total.cases || total.agreeing < LEAST_AGREEING * total.accepted) process.exitCode = 1;
}
console.log(rows.join("\n"));
