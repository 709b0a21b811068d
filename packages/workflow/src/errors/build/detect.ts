import { existsSync } from "node:fs";
import { join } from "node:path";
import { isLeanProject } from "../../lean/index.js";
import { findUpward, readText } from "./disk.js";

export function detectBuild(root: string): { program: string; args: string[] } | undefined {
  const has = (name: string): boolean => existsSync(join(root, name));
  if (isLeanProject(root)) return { program: "lake", args: ["build"] };
  if (has("tsconfig.json")) {
    const config = (readText(join(root, "tsconfig.json")) ?? "").replace(/^[ \t]*\/\/.*/gm, "");
    const isSolution =
      /"references"\s*:\s*\[\s*[^\s\]]/.test(config) &&
      /"(files|include)"\s*:\s*\[\s*\]/.test(config) &&
      !/"(files|include)"\s*:\s*\[\s*"/.test(config);
    const program = findUpward(root, "node_modules/.bin/tsc") ?? "tsc";
    // tsc refuses `-b --noEmit` when one project references another (TS6310).
    return { program, args: [isSolution ? "-b" : "--noEmit", "--pretty", "false"] };
  }
  if (has("Cargo.toml")) return { program: "cargo", args: ["check", "--all-targets", "--keep-going"] };
  // Without an output path, a lone main package leaves its binary in the project.
  const nowhere = process.platform === "win32" ? "NUL" : "/dev/null";
  return has("go.mod") ? { program: "go", args: ["build", "-o", nowhere, "./..."] } : undefined;
}
