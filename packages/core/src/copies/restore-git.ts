import { IdumbError } from "../errors.js";
import { git, idOf } from "./git.js";
import { installPack, isComplete } from "./packs.js";
import { storedPath } from "./places.js";
import type { SavedCommit, StagedFile } from "./schema.js";
import type { Stored } from "./store.js";

/**
 * Makes sure that the repository has a saved object. Its history may have gone since with a later call, so when its
 * own pack is not enough, those of the other copies are tried.
 */
export async function bringObjectsBack(
  top: string,
  saved: SavedCommit | StagedFile,
  own: Stored,
  all: readonly Stored[],
): Promise<void> {
  if (await isComplete(top, saved.id)) return;

  const packs = new Map([[saved.pack, own.folder]]);
  for (const { copy, folder } of all.toReversed()) {
    for (const { repository, pack } of copy.commits) if (repository === saved.repository) packs.set(pack, folder);
  }

  for (const [pack, folder] of packs) {
    await installPack(folder, top, pack);
    if (await isComplete(top, saved.id)) return;
  }
  throw new IdumbError("refused", "the history that it builds on is no longer in the repository");
}

export async function stageAgain(top: string, target: string, { mode, id }: StagedFile): Promise<void> {
  await git(top, ["update-index", "--add", "--cacheinfo", mode, id, storedPath(top, target)]);
}

/** Gives the commit its name back, and returns that name. A ref that exists is never moved, so the name may be new. */
export async function nameAgain(top: string, { id, kind, name }: SavedCommit, copyId: string): Promise<string> {
  if (kind === "stash") {
    const stashed = await git(top, ["stash", "list", "--format=%H"]);
    if (!stashed.includes(id)) await git(top, ["stash", "store", `--message=${name}`, id]);
    return name;
  }

  const folder = kind === "tag" ? "refs/tags" : "refs/heads";
  const spares = [`restored-${copyId}`, `restored-${copyId}-${id.slice(0, 8)}`];
  const candidates = name === "" || name === "HEAD" ? spares : [name, `${name}-restored`, ...spares];

  let failure: unknown;
  for (const candidate of candidates) {
    const ref = `${folder}/${candidate}`;
    if ((await idOf(top, ref)) === id) return candidate;

    try {
      // The empty old value makes git refuse a ref that exists.
      await git(top, ["update-ref", "-m", `idumb restore ${copyId}`, ref, id, ""]);
      return candidate;
    } catch (error) {
      failure = error;
    }
  }
  throw failure;
}
