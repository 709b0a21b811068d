import { existsSync } from "node:fs";
import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { dirname, join, resolve, sep } from "node:path";
import { excerpt } from "@idumb/core";
import { SHARED_FILES } from "@idumb/engine";
import { MERGE_COMMAND } from "../cli/merge-file.js";
import { copyFolderOf } from "./bundle-copy.js";
import { git } from "./git.js";

const DRIVER = "idumb";
const SECTION = `merge.${DRIVER}`;
const HEADER = "# iDumb merges these by task and by rule. idumb uninstall removes this.\n";
const OUR_LINES = new RegExp(`${HEADER}(?:/\\S+ merge=${DRIVER}\\n)*`);

/** A failure must read as a conflict: git takes an exit above 128 for a crash, and gives up the whole merge. */
const GITS_OWN_MERGE = "git merge-file --marker-size=%L -L ours -L base -L theirs %A %O %B || exit 1";

/**
 * Has git merge the shared files through the iDumb in `packageFolder`. Only this clone's git folder changes.
 * Gives a line to show when something changed, or could not be set up.
 */
export async function setUpMerging(root: string, packageFolder: string): Promise<string[]> {
  const command = driverCommand(packageFolder);
  const hasDriver = (await git(root, "config", "--local", `${SECTION}.driver`)).stdout.trim() === command;

  if (!hasDriver) {
    const { code, stderr } = await git(root, "config", "--local", `${SECTION}.driver`, command);
    if (code !== 0) return [`git did not take iDumb's merge driver (${excerpt(stderr, 200)}). Run init again.`];
  }

  const paths = await pathsWithoutOwnDriver(root);
  const lines = HEADER + paths.map((path) => `/${path} merge=${DRIVER}\n`).join("");
  const isEdited = await editAttributes(root, (text) => lines + text.replace(OUR_LINES, ""));

  return hasDriver && !isEdited ? [] : ["Told git, in this clone, to merge tasks and anchors one by one"];
}

/** Undoes `setUpMerging`, unless another worktree still has a copy of iDumb. Says whether anything changed. */
export async function removeMerging(root: string): Promise<boolean> {
  const { stdout } = await git(root, "worktree", "list", "--porcelain");
  const worktrees = stdout.match(/(?<=^worktree ).+/gm) ?? [];
  if (worktrees.some((folder) => existsSync(copyFolderOf({ folder, isGlobal: false })))) return false;

  const isEdited = await editAttributes(root, (text) => text.replace(OUR_LINES, ""));
  const { code } = await git(root, "config", "--local", "--remove-section", SECTION);
  return isEdited || code === 0;
}

/** git runs this in a POSIX shell on every system, at the worktree's root. The relative path survives a move. */
function driverCommand(packageFolder: string): string {
  const installed = join(packageFolder, "dist", "cli.js").replaceAll(sep, "/");
  const quoted = `'${installed.replaceAll("'", "'\\''").replaceAll("%", "%%")}'`;
  const attempts = [quoted, ".idumb/plugin/dist/cli.js"].map((cli) => {
    return `node ${cli} ${MERGE_COMMAND} %O %A %B %P 2>/dev/null`;
  });

  return [...attempts, GITS_OWN_MERGE].join(" || ");
}

/** `info/attributes` beats the project's `.gitattributes`, so a choice that was made there is left alone. */
async function pathsWithoutOwnDriver(root: string): Promise<string[]> {
  const { stdout } = await git(root, "check-attr", "merge", "--", ...SHARED_FILES);
  const answers = stdout.split("\n");

  return SHARED_FILES.filter((path) =>
    ["unspecified", DRIVER].some((value) => answers.includes(`${path}: merge: ${value}`)),
  );
}

/** As latin1, which keeps the bytes of any encoding. Says whether the file changed. */
async function editAttributes(root: string, edit: (text: string) => string): Promise<boolean> {
  const { stdout } = await git(root, "rev-parse", "--git-path", "info/attributes");
  const path = resolve(root, stdout.trim());

  const before = existsSync(path) ? await readFile(path, "latin1") : "";
  const after = edit(before);
  if (after === before) return false;

  await mkdir(dirname(path), { recursive: true });
  await (after === "" ? rm(path) : writeFile(path, after, "latin1"));
  return true;
}
