import { readdirSync } from "node:fs";
import { join, posix } from "node:path";
import { stampFrom } from "../storage/stamp.js";
import type { Status } from "./git.js";
import { covers, innerRepositoryOf, isReportable, statsOf } from "./paths.js";

/** How many untracked files are looked at one by one. Of the rest, only the names are followed. */
const MAX_WATCHED = 5000;
/** How many of the largest folders git may be told to leave out. Each goes on its command line. */
const MAX_REMEMBERED = 20;

interface Listing {
  stamp: string | undefined;
  files: ReadonlySet<string>;
  folders: string[];
  isRepository: boolean;
}

/** The untracked files of a project at one moment. */
export interface Untracked {
  /** The files directly in each folder, ignored ones too. An unchanged folder has the very same set as last time. */
  byFolder: Map<string, ReadonlySet<string>>;
  /** The files whose content is followed. */
  watched: string[];
  /** The folders that hold the others, smallest first. */
  unwatched: string[];
  /** Repositories of their own, which are not looked into. */
  repositories: string[];
}

/** Lists untracked folders. A folder's time changes when a name in it does, so most are not read again. */
export class UntrackedFolders {
  private readonly listings = new Map<string, Listing>();
  /** The large folders in which git last found nothing ignored, each with the listings that it had then. */
  private plain = new Map<string, [folder: string, listing: Listing | undefined][]>();

  constructor(private readonly root: string) {}

  list(status: Status): Untracked {
    const untracked: Untracked = { byFolder: new Map(), watched: [], unwatched: [], repositories: [] };

    const groups = [...groupByFolder(status.untrackedFiles)].map(([folder, files]) => {
      untracked.byFolder.set(folder, files);
      return { folder, sets: [files as ReadonlySet<string>] };
    });
    for (const folder of status.untrackedFolders.filter(isReportable)) {
      groups.push({ folder, sets: this.listTree(folder, status.ignored, untracked) });
    }

    // The smallest come first, so that one folder of data does not crowd out the sources.
    const sized = groups.map((group) => ({ ...group, size: group.sets.reduce((sum, { size }) => sum + size, 0) }));
    for (const { folder, sets, size } of sized.sort((a, b) => a.size - b.size)) {
      if (untracked.watched.length + size > MAX_WATCHED) untracked.unwatched.push(folder);
      else untracked.watched.push(...sets.flatMap((files) => [...files].filter((path) => !status.ignored.has(path))));
    }
    return untracked;
  }

  /** Notes the large folders that hold nothing ignored. Both arguments must cover the whole project. */
  remember(status: Status, { unwatched, byFolder }: Untracked): void {
    this.plain = new Map();

    for (const top of unwatched.slice(-MAX_REMEMBERED)) {
      const isOwnFolder = top !== "." && status.untrackedFolders.includes(top) && !innerRepositoryOf(this.root, top);
      const tops = new Set([top]);
      const isInside = (path: string): boolean => covers(tops, path);
      if (!isOwnFolder || [...status.ignored].some(isInside)) continue;

      const tree = [...byFolder.keys()].filter(isInside);
      this.plain.set(
        top,
        tree.map((folder) => [folder, this.listings.get(folder)]),
      );
    }
  }

  /** The remembered folders in which no name has changed since, so that git need not search them again. */
  unchanged(): string[] {
    const unchanged = [...this.plain].filter(([, tree]) =>
      tree.every(([folder, listing]) => this.listingOf(folder) === listing),
    );

    return unchanged.map(([top]) => top);
  }

  /** Adds a folder and those below it to `untracked`, and gives the files of each. */
  private listTree(top: string, ignored: ReadonlySet<string>, untracked: Untracked): ReadonlySet<string>[] {
    const sets: ReadonlySet<string>[] = [];
    const queue = [top];

    for (const folder of queue) {
      const { files, folders, isRepository } = this.listingOf(folder);
      if (isRepository) {
        untracked.repositories.push(folder);
        continue;
      }

      untracked.byFolder.set(folder, files);
      sets.push(files);
      for (const below of folders) if (!ignored.has(below)) queue.push(below);
    }
    return sets;
  }

  private listingOf(folder: string): Listing {
    const stats = statsOf(this.root, folder);
    const stamp = stats && stampFrom(stats);
    const known = this.listings.get(folder);
    if (stamp && known?.stamp === stamp) return known;

    const listing = { ...readFolder(this.root, folder), stamp };
    this.listings.set(folder, listing);
    return listing;
  }
}

export function isListed({ byFolder }: Untracked, path: string): boolean {
  return byFolder.get(posix.dirname(path))?.has(path) ?? false;
}

/** The files that `one` lists and `other` does not. */
export function onlyIn(one: Untracked, other: Untracked): string[] {
  return [...one.byFolder].flatMap(([folder, files]) => {
    const others = other.byFolder.get(folder);
    return files === others ? [] : [...files].filter((path) => !others?.has(path));
  });
}

function groupByFolder(paths: readonly string[]): Map<string, Set<string>> {
  const groups = new Map<string, Set<string>>();

  for (const path of paths) {
    const folder = posix.dirname(path);
    groups.set(folder, (groups.get(folder) ?? new Set<string>()).add(path));
  }
  return groups;
}

function readFolder(root: string, folder: string): Omit<Listing, "stamp"> {
  const listing = { files: new Set<string>(), folders: [] as string[], isRepository: false };
  const prefix = folder === "." ? "" : `${folder}/`;

  try {
    for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
      if (entry.name === ".git") listing.isRepository = true;
      else if (entry.isDirectory()) listing.folders.push(prefix + entry.name);
      else listing.files.add(prefix + entry.name);
    }
  } catch {
    // A folder that has just gone, or may not be read, holds nothing that git could commit.
  }
  return listing;
}
