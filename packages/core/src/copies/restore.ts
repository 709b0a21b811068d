import { resolve } from "node:path";
import { IdumbError, messageOf } from "../errors.js";
import { Workspace } from "../workspace.js";
import { gitFoldersOf, storedPath } from "./places.js";
import { isAsSaved, putFileBack, targetOf } from "./restore-files.js";
import { bringObjectsBack, nameAgain, stageAgain } from "./restore-git.js";
import type { Copy, SavedCommit } from "./schema.js";
import { CopyStore, type Stored } from "./store.js";

export interface Restored {
  /** The worktree that it was put back in. */
  root: string;
  files: string[];
  /** The files that already were as saved. */
  unchanged: string[];
  /** The files whose staged version is back in git's index. */
  staged: string[];
  /** `as` is the name that each has now. */
  commits: { commit: SavedCommit; as: string }[];
  /** What could not be put back. `why` is a clause. */
  failures: { name: string; why: string }[];
  /** The copy of what was overwritten. */
  backup: Copy | undefined;
}

/** Puts back all that it can of a copy, after saving what that overwrites. If the saving fails, nothing changes. */
export async function restoreCopy(store: CopyStore, stored: Stored): Promise<Restored> {
  const { copy, folder } = stored;
  const root = store.worktreeOf(copy) ?? store.root;
  const result: Restored = { root, files: [], unchanged: [], staged: [], commits: [], failures: [], backup: undefined };

  const attempt = async (name: string, work: () => Promise<unknown>): Promise<void> => {
    await work().catch((error) => result.failures.push({ name, why: messageOf(error) }));
  };

  // A store inside the project could have come with a download, so it may name nothing outside.
  const mayLeaveRoot = !storedPath(store.root, folder.folder).startsWith(".idumb/");
  const placeOf = (path: string): string => targetOf(root, path, mayLeaveRoot);

  const differing: Copy["files"] = [];
  for (const file of copy.files) {
    await attempt(file.path, async () => {
      if (await isAsSaved(placeOf(file.path), file, folder)) result.unchanged.push(file.path);
      else differing.push(file);
    });
  }

  const home = root === store.root ? store : new CopyStore(new Workspace(root));
  const paths = [...differing, ...copy.staged].map(({ path }) => resolve(root, path));
  const { copy: backup, skipped } = await home.save({ paths, commits: [] }, `idumb restore ${copy.id}`);
  const unsaved = new Set(skipped);
  result.backup = backup;

  const targetFor = (path: string): string => {
    if (unsaved.has(path))
      throw new IdumbError("refused", "the file there now is too large to save. Move it away first");
    return placeOf(path);
  };

  for (const file of differing) {
    await attempt(file.path, async () => {
      await putFileBack(targetFor(file.path), file, folder);
      result.files.push(file.path);
    });
  }

  const all = copy.staged.length + copy.commits.length > 0 ? await store.all() : [];
  const repositoryOf = ({ repository }: { repository: string }): string => {
    const top = placeOf(repository);
    if (!gitFoldersOf(top)) throw new IdumbError("refused", `${top} is no longer a git repository`);
    return top;
  };

  for (const file of copy.staged) {
    await attempt(`the staged version of ${file.path}`, async () => {
      await bringObjectsBack(repositoryOf(file), file, stored, all);
      await stageAgain(repositoryOf(file), targetFor(file.path), file);
      result.staged.push(file.path);
    });
  }

  // Stashes are listed newest first, and each goes back on top.
  const stashes = copy.commits.filter(({ kind }) => kind === "stash").toReversed();
  for (const commit of [...copy.commits.filter(({ kind }) => kind !== "stash"), ...stashes]) {
    await attempt(commit.name || commit.id, async () => {
      await bringObjectsBack(repositoryOf(commit), commit, stored, all);
      result.commits.push({ commit, as: await nameAgain(repositoryOf(commit), commit, copy.id) });
    });
  }
  return result;
}
