import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { decodeText } from "../text.js";

export interface Check {
  program: string;
  args: string[];
}

const MAX_BYTES = 2_000_000;
const LOCKFILES = [
  ["pnpm", "pnpm-lock.yaml"],
  ["yarn", "yarn.lock"],
  ["bun", "bun.lock"],
  ["bun", "bun.lockb"],
  ["npm", "package-lock.json"],
  ["pnpm", "pnpm-workspace.yaml"],
] as const;
const PYTEST_MENTIONS = ["pyproject.toml", "setup.cfg", "tox.ini", "requirements.txt", "requirements-dev.txt"];
const manifestSchema = z.object({
  packageManager: z.string().catch(""),
  scripts: z.record(z.string(), z.string().catch("")).catch({}),
});

/** The command that tells whether the project works. Any language's tests come before a script that only builds. */
export function detectCheck(root: string): Check | undefined {
  return script(root, ["test"]) ?? toolchain(root) ?? pytest(root) ?? script(root, ["check", "typecheck", "build"]);
}

function script(root: string, names: string[]): Check | undefined {
  const manifest = readManifest(root);
  // A broken manifest must fail the check, not switch it off. The package manager names the fault.
  const name = manifest ? names.find((each) => isRealScript(manifest.scripts[each])) : names[0];
  if (!name) return undefined;
  const declared = /^(npm|pnpm|yarn|bun)(@|$)/.exec(manifest?.packageManager.trim() ?? "")?.[1];
  const program = declared ?? LOCKFILES.find(([, file]) => has(root, file))?.[0] ?? "npm";
  // `bun test` is Bun's own runner, not the script.
  return { program, args: name === "test" && program !== "bun" ? [name] : ["run", name] };
}

function readManifest(root: string): z.infer<typeof manifestSchema> | undefined {
  try {
    return manifestSchema.parse(JSON.parse(read(root, "package.json") || "{}"));
  } catch {
    return undefined;
  }
}

function isRealScript(text = ""): boolean {
  return text.trim() !== "" && !/no test specified/i.test(text);
}

function toolchain(root: string): Check | undefined {
  if (has(root, "Cargo.toml")) return { program: "cargo", args: ["test"] };
  if (has(root, "go.mod")) return { program: "go", args: ["test", "./..."] };
  if (has(root, "lakefile.lean") || has(root, "lakefile.toml")) return { program: "lake", args: ["build"] };
  return undefined;
}

function pytest(root: string): Check | undefined {
  const isUsed =
    ["pytest.ini", "conftest.py", "tests/conftest.py", "test/conftest.py"].some((file) => has(root, file)) ||
    PYTEST_MENTIONS.some((file) => /\bpytest\b/i.test(read(root, file).replace(/#.*/g, ""))) ||
    [".", "tests", "test"].some((folder) => holdsPytestTests(join(root, folder)));
  if (!isUsed) return undefined;
  const local = [".venv/bin/pytest", ".venv/Scripts/pytest.exe"].find((file) => has(root, file));
  if (local) return { program: join(root, local), args: [] };
  if (has(root, "uv.lock")) return { program: "uv", args: ["run", "pytest"] };
  if (has(root, "poetry.lock")) return { program: "poetry", args: ["run", "pytest"] };
  return { program: "pytest", args: [] };
}

/** unittest names its files the same way, but keeps its tests in classes. */
function holdsPytestTests(folder: string): boolean {
  try {
    const files = readdirSync(folder).filter((name) => /^test_.*\.py$|_test\.py$/.test(name));
    return files.slice(0, 20).some((name) => /^(import pytest|from pytest|def test_)/m.test(read(folder, name)));
  } catch {
    return false;
  }
}

function has(root: string, file: string): boolean {
  return existsSync(join(root, file));
}

function read(root: string, file: string): string {
  try {
    const stats = statSync(join(root, file));
    return stats.isFile() && stats.size <= MAX_BYTES ? decodeText(readFileSync(join(root, file))) : "";
  } catch {
    return "";
  }
}
