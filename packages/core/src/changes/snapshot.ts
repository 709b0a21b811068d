import { ABSENT, Fingerprints, UNKNOWN } from "./fingerprint.js";
import { readCommitted, readStatus, readStatusAround, type Status } from "./git.js";
import { covers, isReportable, statsOf, walk } from "./paths.js";
import { isListed, onlyIn, type Untracked, UntrackedFolders } from "./untracked.js";

const MAX_RECENT = 20_000;
const OWNER_MAY_EXECUTE = 0o100;

/** Which files are uncommitted, by name. Outside git, all are. */
export interface Inventory {
  status: Status | undefined;
  untracked: Untracked;
  /** Files and folders that were not looked at, such as ignored ones. */
  unseen: Set<string>;
}

export interface Snapshot extends Inventory {
  /** The files and folders that it covers. Undefined for the whole project. */
  scope: string[] | undefined;
  fingerprints: Map<string, string>;
  /** What the call named, and what kind of thing was at each path. */
  named: Map<string, Kind>;
  /** The files that a `HiddenFinder` picked, with their fingerprints. */
  hidden?: { find: HiddenFinder; fingerprints: Map<string, string>; isComplete: boolean } | undefined;
}

/** Picks the files to follow among files and folders that are otherwise not looked at, such as ignored ones. */
export type HiddenFinder = (places: string[]) => { files: string[]; isComplete: boolean };

type Kind = "nothing" | "folder" | "file" | "executable";

export interface Difference {
  path: string;
  /** Fingerprints. If the file was clean, git has the content of `before`. */
  before: string;
  after: string;
  /** Before the call the file differed from HEAD. Ignored files, and those outside git, count if they existed. */
  wasDirty: boolean;
}

/** Looks at one project's files, and keeps what makes the next look cheaper. */
export class Scanner {
  private readonly files: Fingerprints;
  private readonly folders: UntrackedFolders;
  /** Files that have been seen to change. They are followed even in a folder that is too large for that. */
  private readonly recent = new Set<string>();

  constructor(readonly root: string) {
    this.files = new Fingerprints(root);
    this.folders = new UntrackedFolders(root);
  }

  /** Rejects if git fails. */
  async inventory(scope?: string[]): Promise<Inventory> {
    const status = scope?.length === 0 ? undefined : await this.statusOf(scope);
    if (!status) return this.inventoryWithoutGit(scope);

    const untracked = this.folders.list(status);
    if (!scope) this.folders.remember(status, untracked);

    return { status, untracked, unseen: new Set([...status.ignored, ...untracked.repositories]) };
  }

  /** Never rejects. If git fails, every file counts as uncommitted, which takes nothing of the user's for clean. */
  async snapshot(targets: string[], scope: string[] | undefined, find?: HiddenFinder): Promise<Snapshot> {
    const named = new Map(targets.map((path) => [path, kindOf(this.root, path)]));
    const inventory = await this.inventory(scope).catch(() => this.inventoryWithoutGit(scope));
    const { status, untracked } = inventory;

    const recent = untracked.unwatched.length > 0 ? [...this.recent].filter((path) => isListed(untracked, path)) : [];
    const uncommitted = [...(status?.dirty.keys() ?? []), ...untracked.watched, ...recent];
    const fingerprints = await this.files.ofAll([...targets, ...uncommitted.filter(within(scope))]);

    const snapshot: Snapshot = { ...inventory, scope, fingerprints, named };
    if (!find) return snapshot;

    const { files, isComplete } = find(hiddenPlacesOf(inventory));
    const hidden = { find, isComplete, fingerprints: await this.files.ofAll(files.filter(within(scope))) };
    return { ...snapshot, hidden };
  }

  /** Sorted by path. Rejects if git fails. */
  async differencesSince(snapshot: Snapshot): Promise<Difference[]> {
    const now = await this.inventoryAfter(snapshot);
    const suspects = now ? await suspectsOf(this.root, snapshot, now) : [];

    const earlier = new Map([
      ...newlyHidden(snapshot, now),
      ...suspects,
      ...(snapshot.hidden?.fingerprints ?? []),
      ...snapshot.fingerprints,
    ]);
    const current = await this.files.ofAll(earlier.keys());

    const differences = now ? movedSubmodules(snapshot, now) : [];
    for (const [path, before] of earlier) {
      const after = current.get(path) ?? ABSENT;
      const isChanged = before === UNKNOWN ? after === ABSENT : before !== after || this.hasNewMode(snapshot, path);
      if (isChanged) differences.push({ path, before, after, wasDirty: wasDirty(snapshot, path, before) });
    }

    if (this.recent.size > MAX_RECENT) this.recent.clear();
    for (const { path } of differences) this.recent.add(path);
    return differences.sort((a, b) => (a.path < b.path ? -1 : 1));
  }

  private async statusOf(scope: string[] | undefined): Promise<Status | undefined> {
    const unchanged = scope ? [] : this.folders.unchanged();
    const status = unchanged.length > 0 ? await readStatusAround(this.root, unchanged) : undefined;

    return status ?? readStatus(this.root, scope);
  }

  /** Undefined when the fingerprints tell all, as they do for a call that wrote only the files that it named. */
  private async inventoryAfter({ scope, named, status, unseen }: Snapshot): Promise<Inventory | undefined> {
    const isFolder = (path: string): boolean => named.get(path) === "folder" || kindOf(this.root, path) === "folder";
    if (unseen.has(".") || (scope && !scope.some(isFolder))) return undefined;

    return status ? this.inventory(scope) : this.inventoryWithoutGit(scope);
  }

  private async inventoryWithoutGit(scope: string[] | undefined): Promise<Inventory> {
    const hasFolder = scope?.some((path) => kindOf(this.root, path) === "folder") ?? true;
    const { files, unread } = hasFolder ? await walk(this.root) : { files: [], unread: new Set<string>() };

    const untracked = { byFolder: new Map(), watched: files, unwatched: [], repositories: [] };
    return { status: undefined, untracked, unseen: unread };
  }

  /** git commits the executable bit, which no fingerprint shows. */
  private hasNewMode({ named }: Snapshot, path: string): boolean {
    if (!named.has(path)) return false;

    const kinds = [named.get(path), kindOf(this.root, path)];
    return kinds.includes("file") && kinds.includes("executable");
  }
}

/** Whether a file that had this fingerprint was uncommitted when the inventory was taken. */
export function wasDirty({ status, untracked, unseen }: Inventory, path: string, fingerprint: string): boolean {
  if (status?.dirty.has(path)) return true;

  return fingerprint !== ABSENT && (!status || isListed(untracked, path) || covers(unseen, path));
}

/** Every uncommitted file, in large folders too. */
export function uncommittedIn({ status, untracked, unseen }: Inventory, scope: string[] | undefined): string[] {
  const listed = [...untracked.byFolder.values()].flatMap((files) => [...files].filter((path) => !unseen.has(path)));

  return [...new Set([...(status?.dirty.keys() ?? []), ...untracked.watched, ...listed])].filter(within(scope));
}

export function kindOf(root: string, path: string): Kind {
  const stats = statsOf(root, path);
  if (!stats) return "nothing";
  if (stats.isDirectory()) return "folder";

  return stats.mode & OWNER_MAY_EXECUTE ? "executable" : "file";
}

function within(scope: string[] | undefined): (path: string) => boolean {
  const paths = scope && new Set(scope);

  return (path) => isReportable(path) && (!paths || covers(paths, path));
}

function hiddenPlacesOf({ unseen, untracked }: Inventory): string[] {
  return [...unseen, ...untracked.unwatched];
}

/** If the earlier search was cut short, a file that it did not find may have been there all the same. */
function newlyHidden(then: Snapshot, now: Inventory | undefined): [string, string][] {
  const { hidden, scope } = then;
  if (!hidden || !now) return [];

  const isInScope = within(scope);
  const unsearched = new Set(hidden.isComplete ? [] : hiddenPlacesOf(then));
  const { files } = hidden.find(hiddenPlacesOf(now).filter((place) => !covers(unsearched, place)));
  return files.filter((path) => !covers(unsearched, path) && isInScope(path)).map((path) => [path, ABSENT]);
}

/** Paths that may have changed, each with the fingerprint that it had unless the snapshot knows better. */
async function suspectsOf(root: string, then: Snapshot, now: Inventory): Promise<[string, string][]> {
  const appeared = now.status ? onlyIn(now.untracked, then.untracked) : now.untracked.watched;
  const vanished = onlyIn(then.untracked, now.untracked);
  const committed = then.status && now.status ? await readCommitted(root, then.status.head, now.status.head) : [];

  // Of two entries for one path, the later counts.
  const suspects: [string, string][] = [
    ...appeared.filter((path) => !now.unseen.has(path)).map((path): [string, string] => [path, ABSENT]),
    ...(now.status?.dirty ?? []),
    ...committed,
    ...vanished.map((path): [string, string] => [path, UNKNOWN]),
  ];

  const isInScope = within(then.scope);
  return suspects.filter(([path]) => isInScope(path) && !covers(then.unseen, path));
}

/** A commit made in a submodule leaves its files clean, so the submodule itself stands for them. */
function movedSubmodules(then: Inventory, now: Inventory): Difference[] {
  return [...(now.status?.submodules ?? [])].flatMap(([path, { recorded, current }]) => {
    const before = then.status?.submodules.get(path)?.current ?? recorded;

    return before === current ? [] : { path, before, after: current, wasDirty: before !== recorded };
  });
}
