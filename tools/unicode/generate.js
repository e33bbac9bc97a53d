// Writes src/unicode/*_tables.inc. Run `npm install && npm run generate` in this folder.
import { writeCase } from "./case.js";
import { writeIdentifier } from "./identifier.js";
import { writeIdna } from "./idna.js";
import { writeNormalize } from "./normalize.js";
import { writeProperty } from "./property.js";

await writeIdentifier();
await writeCase();
await writeNormalize();
await writeProperty();
await writeIdna();
