// Writes the scripts of the acceptance cases into a folder, as seeds for the fuzzer of source text.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

for (const file of readdirSync("tests/cases").filter((name) => name.endsWith(".jsonl"))) {
  const lines = readFileSync(join("tests/cases", file), "utf8").split("\n").filter(Boolean);
  lines.forEach((line, index) => writeFileSync(join(process.argv[2], `${file}-${index}`), JSON.parse(line).code));
}
