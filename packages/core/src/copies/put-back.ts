// Undoes what one call did to a file, from a copy that was taken before it, or else from git.

import { chmod, rm } from "node:fs/promises";
import { ABSENT } from "../changes/fingerprint.js";
import { innerRepositoryOf } from "../changes/paths.js";
import type { Difference } from "../changes/snapshot.js";
import { IdumbError } from "../errors.js";
import { git } from "./git.js";
import { fileStatsOf } from "./limits.js";
import { putContent, targetOf } from "./restore-files.js";
import type { Copy } from "./schema.js";
import type { CopyStore } from "./store.js";

const OWNER_MAY_EXECUTE = 0o100;
/** `git restore` would run the post-checkout hook. */
const QUIETLY = ["-c", "core.hooksPath=/dev/null", "--literal-pathspecs"];

/** Where the files are kept as they were before a call. */
export interface Earlier {
  /** It has the uncommitted ones. */
  copy: Copy | undefined;
  head: string | undefined;
}

/** Rejects, with the cause as a clause, if the earlier file is not kept anywhere. It saves nothing first. */
export async function putBack(store: CopyStore, { copy, head }: Earlier, change: Difference): Promise<void> {
  const { root } = store;
  const { path, before, wasDirty } = change;
  const target = targetOf(root, path, false);

  const saved = copy?.files.find((file) => file.path === path);
  const content = copy && (await store.contentOf(copy, path));
  const isInGit = head !== undefined && !wasDirty && !innerRepositoryOf(root, path);

  if (before === ABSENT) await rm(target, { force: true });
  else if (saved && content) await putContent(target, saved, content);
  else if (isInGit) await checkOut(root, head, path, target);
  else throw new IdumbError("refused", "there is no copy of what it held");

  // The call may have staged its change too, as `git apply --index` does.
  if (isInGit) await git(root, [...QUIETLY, "reset", "--quiet", "--", path]).catch(() => {});
}

/** git knows only whether a file is executable, so the rest of its mode is taken from the file that is there. */
async function checkOut(root: string, commit: string, path: string, target: string): Promise<void> {
  const replaced = fileStatsOf(target);
  await git(root, [...QUIETLY, "restore", `--source=${commit}`, "--worktree", "--", path]);

  const restored = fileStatsOf(target);
  if (!replaced?.isFile() || !restored?.isFile()) return;

  const isSameKind = (replaced.mode & OWNER_MAY_EXECUTE) === (restored.mode & OWNER_MAY_EXECUTE);
  if (isSameKind) await chmod(target, replaced.mode & 0o7777);
}
