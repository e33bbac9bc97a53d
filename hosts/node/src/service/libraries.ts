// The libraries that a service's scripts may require: the builds that their npm packages publish for browsers.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Module } from "../module.js";

export const ALLOWED_MODULES = ["lodash", "date-fns", "mathjs", "papaparse", "jstat", "uuid", "validator"] as const;

export type AllowedModule = (typeof ALLOWED_MODULES)[number];

export function isModuleAllowed(name: string): name is AllowedModule {
  return (ALLOWED_MODULES as readonly string[]).includes(name);
}

export function getAllowedModuleNames(): string[] {
  return [...ALLOWED_MODULES];
}

function pathIn(packageName: string, path: string): string {
  return join(dirname(require.resolve(`${packageName}/package.json`)), path);
}

let loaded: Record<AllowedModule, Module> | undefined;

/** @internal */
export function libraries(): Record<AllowedModule, Module> {
  return (loaded ??= {
    lodash: Module.load(pathIn("lodash", "lodash.min.js")),
    // This build only knows how to add itself to a window.
    "date-fns": Module.from(
      `const window = {};${readFileSync(pathIn("@date-fns/cdn", "cdn.min.js"), "utf8")}\nmodule.exports = window.dateFns;`,
    ),
    mathjs: Module.load(pathIn("mathjs", "lib/browser/math.js")),
    papaparse: Module.load(pathIn("papaparse", "papaparse.min.js")),
    jstat: Module.load(pathIn("jstat", "dist/jstat.min.js")),
    uuid: Module.load(pathIn("uuid", "dist")),
    validator: Module.load(pathIn("validator", "validator.min.js")),
  });
}
