import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { tryGit } from "./git.js";

const NAMES = /^(?:node_modules|__pycache__|\.(?:pytest|mypy|ruff)_cache|\.tox|\.lake|\.turbo|.+\.egg-info)$/;
/** What marks a Python environment, a conda one, and a cache such as Cargo's `target`, under any name. */
const MARKERS = ["pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"];

/** The outermost folders above these files that hold installed packages or a cache, and that HEAD does not have. */
export async function generatedFolders(root: string, paths: readonly string[]): Promise<string[]> {
  const found: string[] = [];

  // A folder sorts before those inside it.
  for (const folder of [...new Set(paths.flatMap(foldersAbove))].sort()) {
    if (found.some((outer) => folder.startsWith(outer)) || !isGenerated(root, folder)) continue;

    const inHead = await tryGit({ cwd: root }, ["cat-file", "-e", `HEAD:./${folder}`]);
    if (inHead.code !== 0) found.push(`${folder}/`);
  }
  return found;
}

function isGenerated(root: string, folder: string): boolean {
  return NAMES.test(posix.basename(folder)) || MARKERS.some((marker) => existsSync(join(root, folder, marker)));
}

function foldersAbove(path: string): string[] {
  const parts = path.split("/").slice(0, -1);

  return parts.map((_, index) => parts.slice(0, index + 1).join("/"));
}
