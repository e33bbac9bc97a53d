// Sums up an LCOV file from standard input, by folder and by file, and fails if too few lines were reached.
// Arguments name folders or files whose missed lines are listed instead.
import { readFileSync } from "node:fs";
import { dirname, relative } from "node:path";

const LEAST_PERCENT = 90;

function readRecords(text) {
  return text.split("end_of_record").flatMap((record) => {
    const path = relative(".", /^SF:(.*)/m.exec(record)?.[1] ?? ".");
    const lines = [...record.matchAll(/^DA:(\d+),(\d+)/gm)];
    const missed = lines.filter(([, , count]) => count === "0").map(([, line]) => Number(line));
    return path.startsWith("src/") && lines.length ? [{ path, total: lines.length, missed }] : [];
  });
}

/** Prints one row for these files together, and returns their percentage. */
function printRow(label, files) {
  const total = files.reduce((sum, file) => sum + file.total, 0);
  const missed = files.reduce((sum, file) => sum + file.missed.length, 0);
  const percent = (100 * (total - missed)) / total;
  console.log(`${label.padEnd(48)} ${percent.toFixed(1).padStart(5)}%  ${missed} of ${total} lines missed`);
  return percent;
}

function printMissedLines({ path, missed }) {
  const source = readFileSync(path, "utf8").split("\n");
  for (const line of missed) console.log(`${path}:${line}: ${source[line - 1]}`);
}

const isUnder = (path, place) => `${path}/`.startsWith(`${relative(".", place)}/`);
const places = process.argv.slice(2);
const files = readRecords(readFileSync(0, "utf8")).filter(
  ({ path }) => !places.length || places.some((place) => isUnder(path, place)),
);
if (!files.length) throw new Error(`No lines were measured under ${places.join(", ") || "src"}`);

if (places.length) files.forEach(printMissedLines);
for (const file of files) printRow(file.path, [file]);
console.log();
for (const folder of [...new Set(files.map(({ path }) => dirname(path)))].sort()) {
  printRow(`${folder}/`, files.filter(({ path }) => isUnder(path, folder)));
}
if (printRow("all", files) < LEAST_PERCENT && !places.length) {
  console.error(`Line coverage is under ${LEAST_PERCENT}%`);
  process.exitCode = 1;
}
