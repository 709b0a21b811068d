import { existsSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { git, tryGit } from "../commit/git.js";
import { type Sorry, sorriesIn } from "./sorries.js";

export function isLeanProject(root: string): boolean {
  return ["lakefile.lean", "lakefile.toml"].some((name) => existsSync(join(root, name)));
}

/** Links are not followed, as git does not follow them. */
export async function findSorries(root: string): Promise<Sorry[]> {
  const found: Sorry[][] = [];
  for await (const file of leanFiles(root, "")) {
    const source = await readFile(join(root, file), "utf8").catch(unlessGone(""));
    if (/sorry|admit/.test(source)) found.push(sorriesIn(file, source));
  }
  return found.flat();
}

/** The same at HEAD. Empty outside git and before the first commit. */
export async function committedSorries(root: string): Promise<Sorry[]> {
  const at = { cwd: root };
  const search = [
    "grep",
    "-lz",
    "--no-color",
    "--no-full-name",
    "--no-recurse-submodules",
    "-e",
    "sorry",
    "-e",
    "admit",
  ];
  const { code, stdout } = await tryGit(at, [...search, "HEAD", "--", "*.lean"]);
  if (code !== 0) return [];
  const found: Sorry[][] = [];
  for (const entry of stdout.split("\0")) {
    const file = entry.slice("HEAD:".length);
    if (!file || file.split("/").slice(0, -1).some(isSkipped)) continue;
    found.push(sorriesIn(file, await git(at, ["cat-file", "blob", `HEAD:./${file}`])));
  }
  return found.flat();
}

async function* leanFiles(root: string, folder: string): AsyncGenerator<string> {
  const entries = await readdir(join(root, folder), { withFileTypes: true }).catch(unlessGone([]));
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    if (entry.isDirectory() && !isSkipped(entry.name)) yield* leanFiles(root, `${folder}${entry.name}/`);
    else if (entry.isFile() && entry.name.endsWith(".lean")) yield folder + entry.name;
  }
}

function isSkipped(folder: string): boolean {
  return folder.startsWith(".");
}

/** What vanished during the walk, or may not be read, cannot be part of a build either. */
function unlessGone<T>(fallback: T): (error: NodeJS.ErrnoException) => T {
  return (error) => {
    if (error.code === "ENOENT" || error.code === "EACCES") return fallback;
    throw error;
  };
}
