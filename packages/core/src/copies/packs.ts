// git's objects are saved as packs in the store. No ref names them, so no push and no log can reach them.

import { existsSync } from "node:fs";
import { mkdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { IdumbError } from "../errors.js";
import { ownedName } from "../storage/owner.js";
import { type CopyFolder, PRIVATE_FOLDER } from "./folder.js";
import { git, idOf } from "./git.js";
import type { KeptCommit } from "./keep.js";
import { COPY_LIMITS, MB } from "./limits.js";

/** A pack leaves out the history of these. Any other branch may be deleted before the copy is needed. */
const LASTING_REFS = ["main", "master", "trunk", "develop"]
  .flatMap((name) => [`refs/heads/${name}`, `refs/remotes/*/${name}`])
  .concat("refs/remotes/*/HEAD");

/** Stores what the commits need beyond the history that stays, and gives the pack's id. */
export async function packCommits(store: CopyFolder, repository: string, commits: KeptCommit[]): Promise<string> {
  const staying = await historyThatStays(repository, commits);
  const revisions = [...commits.map(({ id }) => id), ...staying.map((id) => `^${id}`)];

  return packObjects(store, repository, revisions);
}

/** Stores the objects that these revisions reach, and gives the pack's id. */
export async function packObjects(
  store: CopyFolder,
  repository: string,
  revisions: string[],
  timeoutMs?: number,
): Promise<string> {
  const scratch = join(store.temp, ownedName());
  await mkdir(scratch, { mode: PRIVATE_FOLDER });

  try {
    // With one thread, the same objects give the same pack, which is then stored once.
    const args = ["pack-objects", "--quiet", "--revs", "--threads=1", join(scratch, "saved")];
    const names = await git(repository, args, { input: `${revisions.join("\n")}\n`, timeoutMs });
    const [name, ...more] = names.trim().split("\n");

    const pack = join(scratch, `saved-${name}.pack`);
    if (more.length > 0 || (await stat(pack)).size > COPY_LIMITS.totalBytes) {
      throw new IdumbError("refused", `git's objects do not fit in one pack of ${COPY_LIMITS.totalBytes / MB} MB`);
    }
    return await store.putContent(await readFile(pack));
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/** Gives a repository back the objects of a stored pack. */
export async function installPack(store: CopyFolder, repository: string, id: string): Promise<void> {
  const packFolder = await git(repository, ["rev-parse", "--git-path", "objects/pack"]);
  const folder = resolve(repository, packFolder.replace(/\n$/, ""));
  await mkdir(folder, { recursive: true });

  // git's housekeeping clears away files named `tmp_…`, should this process die.
  const staged = join(folder, `tmp_${ownedName()}`);
  try {
    await writeFile(`${staged}.pack`, await store.readContent(id));
    const name = await git(repository, ["index-pack", `${staged}.pack`]);

    // git takes notice of a pack once its index is there, so that comes last.
    for (const ending of ["pack", "idx"]) {
      const target = join(folder, `pack-${name.trim()}.${ending}`);
      if (!existsSync(target)) await rename(`${staged}.${ending}`, target);
    }
  } finally {
    for (const ending of ["pack", "idx", "rev"]) await rm(`${staged}.${ending}`, { force: true });
  }
}

/** Whether the repository has this object and all that it needs. */
export function isComplete(repository: string, id: string): Promise<boolean> {
  return git(repository, ["rev-list", "--objects", "--quiet", id, "--not", "--all"]).then(
    () => true,
    () => false,
  );
}

async function historyThatStays(repository: string, commits: KeptCommit[]): Promise<string[]> {
  const listing = await git(repository, ["for-each-ref", "--format=%(objectname)", ...LASTING_REFS]);
  const tips = [...listing.split("\n"), await idOf(repository, "HEAD")];

  // A branch that stands at one of the commits may be the very one that is about to move.
  const going = new Set(commits.filter(({ kind }) => kind !== "tag").map(({ id }) => id));
  const candidates = [...tips, ...commits.map(({ base }) => base)];

  return [...new Set(candidates)].filter((id): id is string => Boolean(id) && !going.has(id ?? ""));
}
