import { readdir, readFile, realpath, stat } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { isInstructionFile } from "@idumb/anchors";
import { decodeText, errnoOf, IdumbError, messageOf, runGit } from "@idumb/core";

const MAX_BYTES = 256 * 1024;
/** Outside git nothing says which folders are the project's own, so the search is bounded. */
const MAX_FOLDERS = 5000;
const FOREIGN_FOLDERS = new Set(["node_modules", "vendor", "venv", "target", "dist", "build"]);

/** The project's AGENTS.md and CLAUDE.md files, relative to the root: the shallowest first, and AGENTS.md first. */
export async function findInstructionFiles(root: string): Promise<string[]> {
  const patterns = ["agents", "claude"].map((name) => `:(icase,glob)**/${name}.md`);
  const args = ["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", ...patterns];
  const listed = await runGit(args, { cwd: root });
  const nested = listed.code === 0 ? listed.stdout.split("\0") : await searchFolders(root);

  // People keep their own file at the root out of git, and agents read it all the same.
  const all = new Set([...(await readdir(root)), ...nested]);
  const own = [...all].filter((file) => isInstructionFile(file) && !file.split("/").includes("node_modules"));

  return own.sort(inReadingOrder);
}

function inReadingOrder(a: string, b: string): number {
  const byDepth = a.split("/").length - b.split("/").length;
  return byDepth || a.toLowerCase().localeCompare(b.toLowerCase(), "en") || (a < b ? -1 : 1);
}

async function searchFolders(root: string): Promise<string[]> {
  const files: string[] = [];
  const folders = [""];

  for (const folder of folders) {
    const entries = await readdir(join(root, folder), { withFileTypes: true }).catch(() => []);

    for (const entry of entries) {
      const { name } = entry;
      const isOwn = name === ".claude" || !(name.startsWith(".") || FOREIGN_FOLDERS.has(name));

      if (!entry.isDirectory()) files.push(folder + name);
      else if (isOwn && folders.length < MAX_FOLDERS) folders.push(`${folder}${name}/`);
    }
  }
  return files;
}

/** A path as the user typed it in `cwd`, relative to the root. The file itself may be a link, and keeps its name. */
export async function fileInProject(root: string, cwd: string, typed: string): Promise<string> {
  const path = resolve(cwd, typed);
  const folder = await realpath(dirname(path)).catch(() => dirname(path));
  const file = relative(await realpath(root), join(folder, basename(path)));

  if (file.split(sep)[0] === ".." || isAbsolute(file)) {
    throw new IdumbError("refused", `${typed} is outside the project. Copy it in, or link to it from there.`);
  }
  return file.split(sep).join("/") || ".";
}

/** Undefined for a file that is not there. Throws an IdumbError for one that cannot be read. */
export async function readInstructions(root: string, file: string): Promise<string | undefined> {
  const path = join(root, file);
  const refusal = (problem: string): IdumbError => new IdumbError("refused", `${file} ${problem}`);

  try {
    const info = await stat(path);
    if (!info.isFile()) throw refusal("is not a file.");
    if (info.size > MAX_BYTES) throw refusal("is over the limit of 256 KB. Split it, and import the part with rules.");

    const text = decodeText(await readFile(path));
    if (text.includes("\0")) throw refusal("is not text. Save it as UTF-8.");
    return text.replace(/\r\n?/g, "\n");
  } catch (error) {
    if (error instanceof IdumbError) throw error;
    if (errnoOf(error) === "ENOENT" || errnoOf(error) === "ENOTDIR") return undefined;
    throw refusal(`cannot be read: ${messageOf(error)}`);
  }
}

/** Teammates do not have a file that git ignores, so its rules are not shared with them. */
export async function isPersonal(root: string, file: string): Promise<boolean> {
  const { code } = await runGit(["check-ignore", "--quiet", "--", `./${file}`], { cwd: root });
  return code === 0;
}
