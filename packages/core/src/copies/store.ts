import { randomBytes } from "node:crypto";
import { existsSync, type Stats } from "node:fs";
import { readFile, readlink } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { LRUCache } from "lru-cache";
import { mainWorktreeOf } from "../main-worktree.js";
import { repositoryAround } from "../paths.js";
import { ifAbsent, ignore } from "../storage/failure.js";
import { stampFrom } from "../storage/stamp.js";
import { excerpt } from "../text.js";
import type { Workspace } from "../workspace.js";
import { CopyFolder, newestFirst } from "./folder.js";
import type { Keep, KeptCommit } from "./keep.js";
import { COPY_LIMITS, type FoundFile, fileStatsOf, fit, type Limits, MB } from "./limits.js";
import { lostAmong } from "./losses.js";
import { packCommits } from "./packs.js";
import { gitFoldersOf, realPathOf, storedPath, worktreeNameOf } from "./places.js";
import { isExpired, prune } from "./prune.js";
import { type Copy, contentsOf, narrowed, pathsOf, type SavedCommit, type SavedFile } from "./schema.js";
import { StagedVersions } from "./staged.js";

const ABANDONED_AFTER_MS = 2 * 60 * 60_000;
const PRUNE_EVERY_MS = 10 * 60_000;
const PRUNE_EVERY_BYTES = 50 * MB;

/** Makes a copy a precaution: it stays pending until it is settled, and what cannot be saved in time is left out. */
export interface PrecautionOptions {
  head: string | undefined;
  limits: Limits;
  timeoutMs: number;
}

export interface Saved {
  /** Undefined if there was nothing to save. */
  copy: Copy | undefined;
  /** The files that were left out, named as in a copy. */
  skipped: string[];
}

/** A copy, and the folder that has its content. */
export interface Stored {
  copy: Copy;
  folder: CopyFolder;
}

/** The saved copies of one project. Keep it while the project is open: an unchanged file is then not read again. */
export class CopyStore {
  readonly root: string;
  private readonly staged: StagedVersions;
  private readonly known = new LRUCache<string, { stamp: string; content: string }>({ max: COPY_LIMITS.files });
  private prunedAt = 0;
  private bytesSincePruning = 0;

  constructor(
    private readonly workspace: Workspace,
    root = workspace.root,
  ) {
    this.root = realPathOf(root);
    this.staged = new StagedVersions(this.root);
  }

  /** Leaves out the files that are too large. Rejects if anything else cannot be saved. */
  async save(keep: Keep, command: string, precaution?: PrecautionOptions): Promise<Saved> {
    const paths = withRealParents(keep.paths);
    if (paths.length + keep.commits.length === 0) return { copy: undefined, skipped: [] };

    // The `.gitignore` of `.idumb/` keeps the copies out of a repository that is created later.
    if (!gitFoldersOf(this.root)) await this.workspace.storage.prepare();

    const [folder] = this.folders();
    const deadline = performance.now() + (precaution?.timeoutMs ?? Number.POSITIVE_INFINITY);

    return folder.locked(async () => {
      const { fitting, skipped } = fit(paths, precaution?.limits ?? COPY_LIMITS);
      const files: SavedFile[] = [];

      for (const found of fitting) {
        const isInTime = performance.now() < deadline;
        const file = isInTime ? await this.saveFile(folder, found).catch(precaution ? ignore : ifAbsent) : undefined;

        if (file) files.push(file);
        else skipped.push(found.path);
      }

      const left = new Set(skipped);
      const rest = paths.filter((path) => !left.has(path));
      const timeoutMs = precaution && Math.max(deadline - performance.now(), 1);
      const savingStaged = this.staged.save(folder, rest, { head: precaution?.head, timeoutMs });

      const copy: Copy = {
        ...this.heading(command),
        pending: precaution && { head: precaution.head },
        files,
        staged: await (precaution ? savingStaged.catch(() => []) : savingStaged),
        commits: await this.saveCommits(folder, keep.commits),
      };

      const isEmpty = contentsOf(copy).length === 0;
      if (!isEmpty) await folder.putCopy(copy);

      return { copy: isEmpty ? undefined : copy, skipped: skipped.map((path) => storedPath(this.root, path)) };
    }, precaution?.timeoutMs);
  }

  /**
   * Lists the lost files of a pending copy for good, under its id, which the user may have seen. Gives that copy,
   * and one with a new id that stays pending with the other files.
   */
  async confirm(pending: Copy, lost: readonly string[]): Promise<{ listed: Copy; rest: Copy }> {
    const folder = this.folderOf(pending);
    const isLost = new Set(lost);
    const others = pathsOf(pending).filter((path) => !isLost.has(path));

    const listed = { ...narrowed(pending, lost), pending: undefined };
    const rest = { ...narrowed(pending, others), id: newId() };

    await folder.locked(async () => {
      await folder.putCopy(rest);
      await folder.putCopy(listed);
    });
    return { listed, rest };
  }

  /** Stores a pending copy again, after files were taken out of it. */
  async update(pending: Copy): Promise<void> {
    const folder = this.folderOf(pending);

    await folder.locked(() => folder.putCopy(pending));
  }

  /** False once the copy has been removed, as it is with its `.git` folder. */
  has({ id }: Copy): boolean {
    return this.folders().some((folder) => folder.hasCopy(id));
  }

  async remove({ id }: Copy): Promise<void> {
    for (const folder of this.folders()) await folder.removeCopy(id);
  }

  /** What a file held when the copy was made. Undefined if it is not in the copy. */
  async contentOf(copy: Copy, path: string): Promise<Buffer | undefined> {
    const file = copy.files.find((saved) => saved.path === path);

    return file && this.folderOf(copy).readContent(file.content);
  }

  /** Every copy that has not expired, of all the repository's worktrees, newest first. Pending ones are among them. */
  async all(): Promise<Stored[]> {
    const { keepDays } = this.workspace.settings.safety;
    const stored: Stored[] = [];

    for (const folder of this.folders()) {
      const { copies, unreadable } = await folder.readCopies();
      for (const file of unreadable) this.workspace.onProblem(`${file} cannot be read, so that copy is not listed.`);

      stored.push(...copies.map((copy) => ({ copy, folder })));
    }

    const current = stored.filter(({ copy }) => !isExpired(Date.parse(copy.at), keepDays));
    return current.sort((a, b) => newestFirst(a.copy, b.copy));
  }

  /** What the user is shown. A pending copy is among them only with the files that have since been lost. */
  async listed(): Promise<Stored[]> {
    const listed: Stored[] = [];

    for (const { copy, folder } of await this.all()) {
      const shown = copy.pending ? narrowed(copy, await this.lostSince(copy)) : copy;
      if (contentsOf(shown).length > 0) listed.push({ copy: shown, folder });
    }
    return listed;
  }

  /** The files of a pending copy that have been removed or reverted since it was made. */
  async lostSince(copy: Copy): Promise<string[]> {
    const root = this.worktreeOf(copy);
    if (!root) return copy.files.map(({ path }) => path);

    const suspects = copy.files.filter((file) => {
      const path = join(root, file.path);
      return this.knownContentOf(path, fileStatsOf(path)) !== file.content;
    });
    return lostAmong(root, copy, suspects, this.folderOf(copy));
  }

  /** Where the worktree that a copy came from is now. Undefined if it is gone. */
  worktreeOf({ worktree }: Copy): string | undefined {
    if (worktree.name === worktreeNameOf(this.root)) return this.root;

    const root = realPathOf(worktree.name === "" ? (mainWorktreeOf(this.root) ?? worktree.root) : worktree.root);
    return this.sharesRepository(root) ? root : undefined;
  }

  /** A store that saves the files of another worktree of this repository, if `folder` lies in one. The list is shared. */
  ofOtherWorktree(folder: string): CopyStore | undefined {
    const top = repositoryAround(realPathOf(folder));

    return top && top !== this.root && this.sharesRepository(top) ? new CopyStore(this.workspace, top) : undefined;
  }

  /** Holds the store to its limits of age and size. It does nothing if little was saved since it last did. */
  async tidy(): Promise<void> {
    if (Date.now() - this.prunedAt < PRUNE_EVERY_MS && this.bytesSincePruning < PRUNE_EVERY_BYTES) return;
    this.prunedAt = Date.now();
    this.bytesSincePruning = 0;

    await this.settleAbandoned();
    for (const folder of this.folders().filter(({ list }) => existsSync(list))) {
      await folder.locked(() => prune(folder, this.workspace.settings.safety.keepDays));
    }
  }

  /** Settles the precautions of hosts that have exited, or your own later changes would be listed as their losses. */
  private async settleAbandoned(): Promise<void> {
    for (const { copy } of await this.all()) {
      if (!copy.pending || Date.now() - Date.parse(copy.at) < ABANDONED_AFTER_MS) continue;

      const lost = await this.lostSince(copy);
      await this.remove(lost.length > 0 ? (await this.confirm(copy, lost)).rest : copy);
    }
  }

  private sharesRepository(root: string): boolean {
    const [theirs, ours] = [root, this.root].map((top) => gitFoldersOf(top)?.common);

    return theirs !== undefined && ours !== undefined && realPathOf(theirs) === realPathOf(ours);
  }

  private folderOf({ id }: Copy): CopyFolder {
    const folders = this.folders();

    return folders.find((folder) => folder.hasCopy(id)) ?? folders[0];
  }

  /** New copies go to the first. A project that became a repository still has its earlier ones in `.idumb/`. */
  private folders(): [CopyFolder, ...CopyFolder[]] {
    const inProject = new CopyFolder(join(this.root, ".idumb", "copies"));
    const common = gitFoldersOf(this.root)?.common;

    return common ? [new CopyFolder(join(common, "idumb", "copies")), inProject] : [inProject];
  }

  private heading(command: string): Pick<Copy, "version" | "id" | "at" | "command" | "worktree"> {
    return {
      version: 1,
      id: newId(),
      at: new Date().toISOString(),
      command: excerpt(this.workspace.secrets.maskRecord(command.slice(0, 8000)), 500),
      worktree: { name: worktreeNameOf(this.root), root: this.root },
    };
  }

  private async saveFile(folder: CopyFolder, { path, stats }: FoundFile): Promise<SavedFile> {
    const isLink = stats.isSymbolicLink();
    const file = { path: storedPath(this.root, path), isLink, mode: stats.mode & 0o7777 };

    const known = this.knownContentOf(path, stats);
    if (known && folder.sizeOf(known) === stats.size) return { ...file, content: known };

    const stamp = stampFrom(stats);
    const content = await folder.putContent(await (isLink ? readlink(path, "buffer") : readFile(path)));
    this.bytesSincePruning += stats.size;
    if (stamp) this.known.set(path, { stamp, content });
    return { ...file, content };
  }

  /** The id of a file's content, if this store has read the file and it has not changed since. */
  private knownContentOf(path: string, stats: Stats | undefined): string | undefined {
    const known = this.known.get(path);

    return stats && known?.stamp === stampFrom(stats) ? known?.content : undefined;
  }

  private async saveCommits(folder: CopyFolder, commits: readonly KeptCommit[]): Promise<SavedCommit[]> {
    const topOf = (commit: KeptCommit): string => realPathOf(commit.repository ?? this.root);
    const saved: SavedCommit[] = [];

    for (const top of new Set(commits.map(topOf))) {
      const own = commits.filter((commit) => topOf(commit) === top);
      const pack = await packCommits(folder, top, own);
      this.bytesSincePruning += folder.sizeOf(pack) ?? 0;

      const repository = storedPath(this.root, top);
      saved.push(...own.map(({ id, kind, name }) => ({ id, kind, name, repository, pack })));
    }
    return saved;
  }
}

function newId(): string {
  return randomBytes(4).toString("hex");
}

/** Each path once, with the links among its folders resolved. A link at its end stays a link. */
function withRealParents(paths: readonly string[]): string[] {
  const folders = new Set(paths.map((path) => dirname(path)));
  const real = new Map([...folders].map((folder) => [folder, realPathOf(folder)]));

  return [...new Set(paths.map((path) => join(real.get(dirname(path)) ?? "", basename(path))))];
}
