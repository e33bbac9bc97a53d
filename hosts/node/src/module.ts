import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { payloadOf } from "./channel.js";
import { invalid } from "./errors.js";
import { Resource } from "./resource.js";
import { decodeUtf8 } from "./text.js";

interface ModuleFile {
  /** What follows the module's name in the file's: nothing, or a path inside a package such as "/lib/a.js". */
  suffix: string;
  source: string;
  language?: "typescript" | "javascript";
}

const MODULE_FILE = /(?<!\.d)\.[cm]?ts$|\.[cm]?js$|\.json$/;
/** How many different source texts stay compiled without a Module to keep them. */
const KEPT_SOURCES = 256;

function readText(path: string): string {
  return decodeUtf8(readFileSync(path), path);
}

/** Links aren't followed, so a script can reach nothing outside the folder. */
function* filesUnder(folder: string, suffix: string): Generator<ModuleFile> {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.name.startsWith(".") || entry.name === "node_modules") continue;
    const [path, inner] = [join(folder, entry.name), `${suffix}/${entry.name}`];
    if (entry.isDirectory()) yield* filesUnder(path, inner);
    else if (entry.isFile() && MODULE_FILE.test(entry.name)) yield { suffix: inner, source: readText(path) };
  }
}

/** Code for scripts to `import` or `require`. Each worker compiles it once, when a script first loads it, and each run has its own instance. */
export class Module {
  readonly #files: readonly ModuleFile[];
  readonly #resources = new Map<string, Resource>();

  private constructor(files: readonly ModuleFile[]) {
    this.#files = files;
  }

  /** CommonJS or an ES module, whichever the text is. */
  static from(source: string, language?: "typescript" | "javascript"): Module {
    if (typeof source !== "string") throw invalid("A module's source must be a string");
    if (language && language !== "typescript" && language !== "javascript") throw invalid(`${language} is not a language`);
    return new Module([{ suffix: "", source, language }]);
  }

  /** Reads a file, or a package's folder without its dependencies. Scripts can load every module and JSON file in it. */
  static load(location: string | URL): Module {
    const path = typeof location === "string" ? location : fileURLToPath(location);
    if (statSync(path).isDirectory()) return new Module([...filesUnder(path, "")]);
    const source = readText(path);
    if (path.endsWith(".json")) return new Module([{ suffix: ".json", source }]);
    return Module.from(source, /\.[cm]?ts$/.test(path) ? "typescript" : "javascript");
  }

  /** @internal */
  named(name: string): Resource {
    let resource = this.#resources.get(name);
    if (!resource) {
      resource = new Resource("group", (group) => {
        const lines = this.#files.map(({ suffix, source, language }) => {
          return `${JSON.stringify({ type: "module", group, name: name + suffix, language, source })}\n`;
        });
        return payloadOf(lines.join(""));
      });
      this.#resources.set(name, resource);
    }
    return resource;
  }
}

/** By source text, with the most recently used last. */
const recent = new Map<string, Module>();

function moduleOfSource(source: string): Module {
  const module = recent.get(source) ?? Module.from(source);
  recent.delete(source);
  recent.set(source, module);
  if (recent.size > KEPT_SOURCES) recent.delete(recent.keys().next().value as string);
  return module;
}

/** @internal */
export function moduleResource(name: string, module: unknown): Resource {
  if (module instanceof Module) return module.named(name);
  if (typeof module === "string") return moduleOfSource(module).named(name);
  throw invalid(`modules.${name} must be source text or a Module`);
}
