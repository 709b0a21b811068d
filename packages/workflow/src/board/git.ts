import { existsSync } from "node:fs";
import { join } from "node:path";
import { runGit } from "@idumb/core";
import { MAX_BYTES } from "./files.js";

/** What git prints. Undefined outside a repository, and when git has no answer. */
export async function askGit(root: string, ...args: string[]): Promise<string | undefined> {
  if (!existsSync(join(root, ".git"))) return undefined;

  const { code, stdout } = await runGit(args, { cwd: root, timeoutMs: 10_000, maxChars: MAX_BYTES });
  return code === 0 ? stdout : undefined;
}

/** The same, for an answer of one item to a line. */
export async function askGitForLines(root: string, ...args: string[]): Promise<string[]> {
  return (await askGit(root, ...args))?.split("\n").filter(Boolean) ?? [];
}

/** A file's text in a commit, or in a stage of the index such as `:1`. */
export function textAt(root: string, revision: string, path: string): Promise<string | undefined> {
  return askGit(root, "cat-file", "blob", `${revision}:${path}`);
}
