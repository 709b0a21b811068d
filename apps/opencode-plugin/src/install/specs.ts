import { existsSync, readFileSync, realpathSync } from "node:fs";
import { isAbsolute, join, relative, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { decodeText, isWithin } from "@idumb/core";

const PACKAGE = "@idumb/opencode-plugin";
const IN_CLONE = "apps/opencode-plugin";
const BUILT_FILE = /[\\/]dist(?:[\\/](?:index|tui)\.js)?$/;

/**
 * What an entry of the `plugin` list stands for: this installation, iDumb from elsewhere, a path with nothing at it
 * that cannot be attributed, or another plugin.
 */
export type Identity = "this" | "elsewhere" | "missing" | "other";

/** `base` is the folder of the config that holds `spec`; `packageFolder` has no links in it. */
export function identify(spec: string, base: string, packageFolder: string): Identity {
  if (spec === PACKAGE || spec.startsWith(`${PACKAGE}@`)) return "elsewhere";
  const path = pathOf(spec, base);
  if (path === undefined) return "other";
  const folder = path.replace(BUILT_FILE, "");
  if (!existsSync(folder)) return wasIdumb(slashed(folder), slashed(packageFolder)) ? "elsewhere" : "missing";
  if (realpathSync(folder) === packageFolder) return "this";
  const name = nameAt(folder);
  return name === PACKAGE || (name === "idumb" && nameAt(join(folder, IN_CLONE)) === PACKAGE) ? "elsewhere" : "other";
}

/** Whether the spec means the same on a teammate's machine: a package name, or a relative path inside the project. */
export function isPortable(spec: string, base: string, root: string): boolean {
  const path = pathOf(spec, base);
  return path === undefined || (spec.startsWith(".") && isWithin(root, path));
}

/** The spec of the package's folder, for a spec that names a built file in it. */
export function folderSpec(spec: string): string {
  return namesBuiltFile(spec) ? spec.replace(/[\\/]$/, "").replace(BUILT_FILE, "") : spec;
}

/** Without a leading dot, OpenCode would take the path for an npm name. */
export function relativeSpec(base: string, path: string): string {
  const spec = slashed(relative(base, path));
  return spec.startsWith("../") ? spec : `./${spec}`;
}

/** Where a path's package keeps its built files. Undefined for a package name, which OpenCode installs itself. */
export function distOf(spec: string, base: string): string | undefined {
  const folder = pathOf(spec, base)?.replace(BUILT_FILE, "");
  return folder && join(existsSync(join(folder, IN_CLONE)) ? join(folder, IN_CLONE) : folder, "dist");
}

/** OpenCode 2 loads a package's folder, but not a file or folder inside it. */
export function namesBuiltFile(spec: string): boolean {
  return BUILT_FILE.test(spec.replace(/[\\/]$/, ""));
}

function pathOf(written: string, base: string): string | undefined {
  const spec = written.replace(/\{env:([^}]+)\}/g, (_, name: string) => process.env[name] ?? "");
  try {
    if (spec.startsWith("file://")) return resolve(fileURLToPath(spec));
  } catch {
    return undefined;
  }
  return spec.startsWith(".") || isAbsolute(spec) ? resolve(base, spec) : undefined;
}

/** Only the name is left to go by. It must be telling, since a teammate's plugin is missing on this machine too. */
function wasIdumb(folder: string, packageFolder: string): boolean {
  if ([PACKAGE, ".idumb/plugin", "opencode/idumb-plugin"].some((name) => folder.endsWith(`/${name}`))) return true;

  const clone = cloneName(folder);
  return clone !== undefined && (/^idumb/i.test(clone) || clone === cloneName(packageFolder));
}

function cloneName(folder: string): string | undefined {
  return folder.endsWith(`/${IN_CLONE}`) ? folder.split("/").at(-3) : undefined;
}

function nameAt(folder: string): unknown {
  try {
    return JSON.parse(decodeText(readFileSync(join(folder, "package.json")))).name;
  } catch {
    return undefined;
  }
}

function slashed(path: string): string {
  return path.replaceAll(sep, "/");
}
