import { join, posix } from "node:path";
import { parse as parseYaml } from "yaml";
import * as z from "zod";
import type { ProjectCheck } from "./check.js";
import { find, has, read } from "./files.js";

const MANIFEST = "package.json";
const LOCKFILES = [
  ["pnpm", "pnpm-lock.yaml"],
  ["yarn", "yarn.lock"],
  ["bun", "bun.lock"],
  ["bun", "bun.lockb"],
  ["npm", "package-lock.json"],
  ["pnpm", "pnpm-workspace.yaml"],
  ["bun", "bunfig.toml"],
] as const;
const BUN_TEST_FILES = "**/*{.,_}{test,spec}.{js,jsx,ts,tsx,mjs,cjs,mts,cts}";
/** A relative glob in plain characters. Any other could send the search over the whole disk. */
const MEMBER_PATTERN = /^!?[\p{L}\d_@.*{][\p{L}\d_@.*{},/ +-]*$/u;
const MAX_SAMPLED = 20;

const patternsSchema = z.array(z.string());
const packagesSchema = z.object({ packages: patternsSchema }).transform(({ packages }) => packages);
const manifestSchema = z.object({
  packageManager: z.string().catch(""),
  scripts: z.record(z.string(), z.string().catch("")).catch({}),
  workspaces: z.union([patternsSchema, packagesSchema]).catch([]),
});

/** The folder's `test` script, or else those of its workspace's members, or else Bun's own runner. */
export function javascriptTests(root: string, folder: string): ProjectCheck[] {
  const path = join(root, folder);
  const manager = managerOf(path);

  const own = scriptCheck(root, folder, manager, ["test"]);
  if (own.length > 0) return own;

  const members = membersOf(root, folder).flatMap((member) => scriptCheck(root, member, manager, ["test"]));
  if (members.length > 0) return members;

  return hasBunTests(path, manager) ? [{ program: "bun", args: ["test"], folder }] : [];
}

/** The script that stands in for tests in a project that has none. */
export function javascriptBuild(root: string): ProjectCheck[] {
  return scriptCheck(root, ".", managerOf(root), ["check", "typecheck", "build"]);
}

/** A package's scripts, by name. Undefined when its manifest does not parse. */
export function scriptsIn(path: string): Map<string, string> | undefined {
  const manifest = readManifest(path);

  return manifest && new Map(Object.entries(manifest.scripts));
}

/** The folders of the packages in the workspace at `folder`, from the project's root. */
export function membersOf(root: string, folder: string): string[] {
  const path = join(root, folder);
  const patterns = [...(readManifest(path)?.workspaces ?? []), ...pnpmPatterns(path)];
  const inside = patterns.filter((pattern) => MEMBER_PATTERN.test(pattern) && !pattern.includes(".."));
  const globs = inside.map((pattern) => `${pattern.replace(/\/$/, "")}/${MANIFEST}`);
  const manifests = find(path, globs);

  const members = manifests.map((manifest) => posix.join(folder, posix.dirname(manifest)));
  return members.filter((member) => member !== folder);
}

export function isRealScript(text = ""): boolean {
  return text.trim() !== "" && !/no test specified/i.test(text);
}

function scriptCheck(root: string, folder: string, program: string, names: string[]): ProjectCheck[] {
  const manifest = readManifest(join(root, folder));
  // A broken manifest must fail the check, not switch it off. The package manager names the fault.
  const script = manifest ? names.find((name) => isRealScript(manifest.scripts[name])) : names[0];
  if (!script) return [];

  // `bun test` is Bun's own runner, not the script.
  const args = script === "test" && program !== "bun" ? [script] : ["run", script];
  return [{ program, args, folder, manifest: MANIFEST, script }];
}

function managerOf(path: string): string {
  const declared = /^(npm|pnpm|yarn|bun)(@|$)/.exec(readManifest(path)?.packageManager.trim() ?? "")?.[1];

  return declared ?? LOCKFILES.find(([, file]) => has(path, file))?.[0] ?? "npm";
}

function readManifest(path: string): z.infer<typeof manifestSchema> | undefined {
  try {
    return manifestSchema.parse(JSON.parse(read(path, MANIFEST) || "{}"));
  } catch {
    return undefined;
  }
}

function pnpmPatterns(path: string): string[] {
  try {
    return packagesSchema.parse(parseYaml(read(path, "pnpm-workspace.yaml"), { logLevel: "error" }));
  } catch {
    return [];
  }
}

/** A project with no dependencies has no lockfile, so its tests' imports are what names Bun. */
function hasBunTests(path: string, manager: string): boolean {
  if (manager !== "bun" && !has(path, MANIFEST)) return false;

  const files = find(path, [BUN_TEST_FILES]).slice(0, MAX_SAMPLED);
  const texts = files.map((file) => read(path, file));
  if (texts.some((text) => /["']bun:test["']/.test(text))) return true;

  const usesOtherRunner = texts.some((text) => /["'](vitest|@playwright\/test|ava|tap)["']/.test(text));
  return manager === "bun" && texts.length > 0 && !usesOtherRunner;
}
