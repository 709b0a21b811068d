import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { tempFolder } from "./processes.js";

const PACKAGE = fileURLToPath(new URL("../../../opencode-plugin", import.meta.url));
const NOT_SHIPPED = new Set(["node_modules", "src", "dist", ".turbo"]);

/**
 * The folder of the installable package. It is built once per run into a copy outside the repository, so a run sees
 * today's source, is safe from a rebuild, and cannot lean on the repository's `node_modules`.
 */
export function bundleFolder(): string {
  process.env.IDUMB_BUNDLE ??= build();
  return process.env.IDUMB_BUNDLE;
}

function build(): string {
  const folder = tempFolder();
  cpSync(PACKAGE, folder, { recursive: true, filter: (path) => !NOT_SHIPPED.has(relative(PACKAGE, path)) });
  const tsup = join(dirname(createRequire(import.meta.url).resolve("tsup/package.json")), "dist/cli-default.js");
  execFileSync(process.execPath, [tsup, "--out-dir", join(folder, "dist")], { cwd: PACKAGE, stdio: "pipe" });
  return folder;
}
