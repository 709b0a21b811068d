// Lists all that goes with some files and folders of one repository, and what each thing is worth.

import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { entriesIn, statsAt } from "./disk.js";
import { type Index, ignoredAmong, isAllPushed, readIndex } from "./git.js";
import { OUTPUT_FOLDER, PACKAGES_FOLDER, SOURCE_FOLDER } from "./names.js";
import {
  isIrreplaceable,
  isOutputIfIgnored,
  isToolFolder,
  type Worth,
  worthOfIgnored,
  worthOfUntracked,
} from "./worth.js";

/** Past this many untracked files, the rest go unseen. */
const MAX_UNTRACKED = 20_000;
/** How far ignored output is searched for what no build makes again. */
const MAX_OUTPUT_DEPTH = 3;
const MAX_OUTPUT_FOLDERS = 500;

export interface Item {
  /** Absolute. It is a folder only for `output`, `history` and `unseen`. */
  path: string;
  /** `history` is a repository with commits that no remote has. `unseen` is a folder with too many files to list. */
  worth: Worth | "committed" | "history" | "unseen";
  /** The id of its staged content, if that is not the last commit's. */
  staged?: string | undefined;
  /** The file on disk is missing or as it was staged. */
  isOnlyStaged?: boolean;
}

/** `names` are relative to `base`, which is a repository's top folder, or else the root of a project without git. */
export async function survey(base: string, names: readonly string[]): Promise<Item[]> {
  const walk = new Survey(base, await readIndex(base, names));

  return walk.run(names);
}

class Survey {
  private readonly items: Item[] = [];
  private readonly trackedFolders = new Set<string>();
  private untrackedFiles: string[] = [];
  /** Folders that are not worth listing if git ignores them. */
  private outputFolders: string[] = [];
  private readonly repositories: string[] = [];
  private room = MAX_UNTRACKED;

  constructor(
    private readonly base: string,
    private readonly index: Index,
  ) {
    for (const name of index.blobs.keys()) {
      for (const folder of foldersAbove(name)) this.trackedFolders.add(folder);
    }
  }

  async run(names: readonly string[]): Promise<Item[]> {
    const named = new Set(names);
    const isCovered = (name: string): boolean => named.has("") || foldersAbove(name).some((one) => named.has(one));

    for (const name of named) {
      if (name === "" || !isCovered(name)) this.visitNamed(name);
    }
    for (const name of this.index.staged) {
      const isMissing = (named.has(name) || isCovered(name)) && !statsAt(join(this.base, name));
      if (isMissing) this.add(name, "work", { staged: this.index.blobs.get(name), isOnlyStaged: true });
    }

    while (this.untrackedFiles.length + this.outputFolders.length > 0) await this.weighUntracked();
    for (const name of this.repositories) await this.weighRepository(join(this.base, name));
    return this.items;
  }

  private visitNamed(name: string): void {
    const stats = statsAt(join(this.base, name));
    if (!stats) return;

    const isTracked = this.index.blobs.has(name) || this.trackedFolders.has(name);
    const isInToolFolder = foldersAbove(name).some((folder) => this.isToolFolder(folder));

    if (isInToolFolder && !isTracked) this.add(name, "output");
    else if (stats.isDirectory()) this.visitFolder(name);
    else if (stats.isFile() || stats.isSymbolicLink()) this.visitFile(name);
  }

  private visitFile(name: string): void {
    const { blobs, edited, staged } = this.index;

    if (!blobs.has(name)) {
      this.room--;
      this.untrackedFiles.push(name);
    } else if (staged.has(name)) this.add(name, "work", { staged: blobs.get(name), isOnlyStaged: !edited.has(name) });
    else this.add(name, edited.has(name) ? "work" : "committed");
  }

  private visitFolder(name: string): void {
    if (name === "" || this.trackedFolders.has(name)) this.list(name);
    else if (this.isToolFolder(name)) this.add(name, "output");
    else if (existsSync(join(this.base, name, ".git"))) this.repositories.push(name);
    else if (isOutputIfIgnored(posix.basename(name))) this.outputFolders.push(name);
    else this.list(name);
  }

  private list(folder: string): void {
    for (const entry of entriesIn(join(this.base, folder))) {
      const name = posix.join(folder, entry.name);

      if (this.room <= 0) {
        this.add(folder, "unseen");
        return;
      }
      if (entry.name === ".git") continue;

      if (entry.isDirectory()) this.visitFolder(name);
      else if (entry.isFile() || entry.isSymbolicLink()) this.visitFile(name);
    }
  }

  /** Asks git which of the things found so far it ignores. Listing the other folders may find more. */
  private async weighUntracked(): Promise<void> {
    const { untrackedFiles, outputFolders } = this;
    this.untrackedFiles = [];
    this.outputFolders = [];

    const parents = new Set(untrackedFiles.flatMap(foldersAbove));
    const ignored = await ignoredAmong(this.base, [...untrackedFiles, ...outputFolders, ...parents]);

    for (const name of untrackedFiles) this.add(name, this.worthOfFile(name, ignored));
    for (const name of outputFolders) {
      if (ignored.has(name)) this.searchOutput(name);
      else this.list(name);
    }
  }

  private worthOfFile(name: string, ignored: ReadonlySet<string>): Worth {
    const path = join(this.base, name);
    const folders = foldersAbove(name).map((folder) => ({ folder, last: posix.basename(folder) }));

    if (ignored.has(name)) {
      const isInOutput = folders.some(({ folder, last }) =>
        ignored.has(folder) ? isOutputIfIgnored(last) : OUTPUT_FOLDER.test(last),
      );
      return worthOfIgnored(path, name.split("/").slice(0, -1), isInOutput);
    }

    // A folder called `build` is no output if it holds tracked files or lies among the sources.
    const first = folders.find(({ last }) => SOURCE_FOLDER.test(last) || OUTPUT_FOLDER.test(last));
    const isInOutput = first !== undefined && OUTPUT_FOLDER.test(first.last) && !this.trackedFolders.has(first.folder);
    return worthOfUntracked(path, isInOutput);
  }

  private searchOutput(top: string): void {
    this.add(top, "output");
    if (top.split("/").some((part) => PACKAGES_FOLDER.test(part))) return;

    const queue = [{ folder: top, depth: 1 }];
    for (const { folder, depth } of queue) {
      for (const entry of entriesIn(join(this.base, folder))) {
        const name = posix.join(folder, entry.name);
        const hasRoom = depth < MAX_OUTPUT_DEPTH && queue.length < MAX_OUTPUT_FOLDERS;

        if (entry.isFile() && isIrreplaceable(entry.name, folder.split("/"))) this.add(name, "irreplaceable");
        if (entry.isDirectory() && hasRoom && !this.isToolFolder(name)) queue.push({ folder: name, depth: depth + 1 });
      }
    }
  }

  /** The history of a submodule or a linked worktree lies elsewhere, and its `.git` is only a file. */
  private async weighRepository(path: string): Promise<void> {
    const holdsHistory = statsAt(join(path, ".git"))?.isDirectory();

    if (holdsHistory && !(await isAllPushed(path))) this.items.push({ path, worth: "history" });
    for (const item of await survey(path, [""])) this.items.push(item);
  }

  private isToolFolder(name: string): boolean {
    return isToolFolder(join(this.base, name));
  }

  private add(name: string, worth: Item["worth"], details: Partial<Item> = {}): void {
    this.items.push({ path: join(this.base, name), worth, ...details });
  }
}

/** Outermost first: `a` and `a/b` for `a/b/c`. */
function foldersAbove(name: string): string[] {
  const folders: string[] = [];

  for (let end = name.indexOf("/"); end > 0; end = name.indexOf("/", end + 1)) folders.push(name.slice(0, end));
  return folders;
}
