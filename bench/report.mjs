// Turns the benchmark's rows into Markdown tables and an SVG chart. A ratio above 1 means that cordon is faster.
import { cpus } from "node:os";

export const median = (numbers) => [...numbers].sort((a, b) => a - b)[numbers.length >> 1];
const geometricMean = (numbers) => Math.exp(numbers.reduce((sum, n) => sum + Math.log(n), 0) / numbers.length);

const threeDigits = (number) => (number >= 100 ? number.toFixed(0) : number.toPrecision(3));
const times = (ratio) => (ratio ? `${ratio >= 10 ? ratio.toFixed(0) : ratio.toFixed(2)}×` : "–");
const duration = (ns) => (ns < 1e6 ? `${threeDigits(ns / 1e3)} µs` : `${threeDigits(ns / 1e6)} ms`);
const ratio = ({ figures }, peer) => figures[peer] && figures[peer].ns / figures.cordon.ns;

function timeCell(row, engine) {
  if (!row.figures[engine]) return "–";
  const time = duration(row.figures[engine].ns);
  return engine === "cordon" ? time : `${time} (${times(ratio(row, engine))})`;
}

export const describeRow = (row) =>
  `${row.group}/${row.name} `.padEnd(28) +
  Object.keys(row.figures).map((engine) => `${engine} ${timeCell(row, engine)}`.padEnd(28)).join("").trimEnd() +
  (row.note ? `  ${row.note}` : "");

/** A geometric mean for each group, for the peers that ran all of it. The sandbox's rows stand alone. */
function summarize(rows, peers) {
  const groups = groupBy(rows, (row) => (row.group === "sandbox" ? row.name : row.group));
  const mean = (members, ratioOf) => geometricMean(members.map(ratioOf));
  const overBest = (row) => Math.min(...peers.map((peer) => ratio(row, peer) ?? Infinity));
  return [...groups]
    .map(([label, members]) => ({
      label,
      ratios: peers.map((peer) => mean(members, (row) => ratio(row, peer))),
      best: mean(members, overBest),
    }))
    .filter(({ ratios }) => ratios.some(Boolean));
}

function groupBy(rows, keyOf) {
  const groups = new Map();
  for (const row of rows) groups.set(keyOf(row), [...(groups.get(keyOf(row)) ?? []), row]);
  return groups;
}

const table = (heading, body) =>
  [heading, heading.map((_, column) => (column ? "---:" : "---")), ...body].map((cells) => `| ${cells.join(" | ")} |\n`).join("");

/** A table for one group of rows from hosts/, which choose what they are set beside. */
function hostTable([group, rows]) {
  const columns = [...new Set(["cordon", ...rows.flatMap(({ figures }) => Object.keys(figures))])];
  const body = rows.map((row) => [row.note ? `${row.name} (${row.note})` : row.name, ...columns.map((column) => timeCell(row, column))]);
  const means = columns.slice(1).map((column) => geometricMean(rows.map((row) => ratio(row, column))));
  if (rows.length > 2 && means.some(Boolean)) body.push(["geometric mean", "", ...means.map(times)]);
  return table([group, ...columns], body);
}

export function markdown(allRows, peers) {
  const rows = allRows.filter(({ isHost }) => !isHost);
  const engines = ["cordon", ...peers];
  const title = (row) => `${row.group}: ${row.name}`;
  const mebibytes = (figures) => (figures ? (figures.peakKiB / 1024).toFixed(1) : "–");
  const heavy = rows.filter(({ group, name }) => /start-up|MB|spec-search|libraries/.test(group + name));
  return [
    `Measured on ${cpus()[0].model.trim()}, ${cpus().length} cores. A dash is a row that the engine didn't run, or got wrong.\n`,
    "## How many times as fast cordon is (geometric means)\n",
    table(
      ["", ...peers, "best peer of each row"],
      summarize(rows, peers).map(({ label, ratios, best }) => [label, ...ratios.map(times), times(best)]),
    ),
    "## Time for one whole run (medians)\n",
    table(["", ...engines], rows.map((row) => [title(row), ...engines.map((engine) => timeCell(row, engine))])),
    "## Through the worker and the packages\n",
    ...[...groupBy(allRows.filter(({ isHost }) => isHost), ({ group }) => group)].map(hostTable),
    "## Peak resident memory of the process, in MiB\n",
    "It includes the input's text, and for V8 the Node.js around it.\n",
    table(["", ...engines], heavy.map((row) => [title(row), ...engines.map((engine) => mebibytes(row.figures[engine]))])),
  ].join("\n");
}

/** Bars on a logarithmic scale, which grow from the line at which cordon and the peer are level. */
export function chart(rows, peers) {
  const COLOURS = ["#2f6fb3", "#d9822b", "#5c9e5c"];
  const [WIDTH, LEFT, RIGHT, TOP, BAR, GAP] = [720, 150, 660, 62, 14, 12];
  const groups = summarize(rows, peers);
  const powers = groups.flatMap(({ ratios }) => ratios.filter(Boolean).map(Math.log10));
  const low = Math.min(0, ...powers.map((power) => power - 0.3));
  const high = Math.max(1, ...powers);
  const x = (power) => Math.round(LEFT + ((power - low) / (high - low)) * (RIGHT - LEFT));
  const label = (left, top, text, more = "") => `<text x="${left}" y="${top}" ${more}>${text}</text>`;
  const box = (left, top, width, peer) => `<rect x="${left}" y="${top}" width="${width}" height="${BAR - 2}" fill="${COLOURS[peer]}"/>`;

  const bars = [];
  let y = TOP;
  for (const group of groups) {
    bars.push(label(16, y + 11, group.label));
    for (const [peer, value] of group.ratios.entries()) {
      if (!value) continue;
      const [from, to] = [x(0), x(Math.log10(value))];
      bars.push(box(Math.min(from, to), y, Math.abs(to - from), peer), label(Math.max(from, to) + 5, y + 10, times(value)));
      y += BAR;
    }
    y += GAP;
  }
  const grid = [];
  for (let power = Math.ceil(low); power <= high; power++) {
    grid.push(`<path d="M${x(power)} ${TOP - 6}V${y}" stroke="${power ? "#ddd" : "#555"}"/>`);
    grid.push(label(x(power), y + 14, `${10 ** power}×`, 'text-anchor="middle"'));
  }
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${y + 26}" font-family="sans-serif" font-size="12">`,
    '<rect width="100%" height="100%" fill="white"/>',
    label(16, 22, "How many times as fast cordon is (logarithmic; left of 1× it is slower)", 'font-size="14" font-weight="bold"'),
    ...peers.map((name, peer) => box(16 + peer * 130, 33, 12, peer) + label(33 + peer * 130, 43, `beside ${name}`)),
    ...grid,
    ...bars,
    "</svg>\n",
  ].join("\n");
}
