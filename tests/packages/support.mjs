import { execFile } from "node:child_process";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { ROOT } from "../command/support.mjs";

/** Where `make package-tests` has installed package.json's dependencies. */
export const INSTALLED = resolve(ROOT, process.env.CORDON_PACKAGES ?? "build/packages");

export const installed = (path) => join(INSTALLED, "node_modules", path);

/** What a program prints. It rejects, with the program's errors, if that fails. */
export async function outputOf(program, args) {
  const options = { cwd: INSTALLED, maxBuffer: 1 << 28, env: { ...process.env, TZ: "UTC" } };
  return (await promisify(execFile)(program, args, options)).stdout;
}
