import { ABSENT, type Fingerprints } from "./fingerprint.js";
import { readCommitted, readStatus, type Status } from "./git.js";
import { covers, isReportable, walk } from "./paths.js";

export interface Snapshot {
  isExact: boolean;
  status: Status | undefined;
  fingerprints: Map<string, string>;
  /** Files and folders whose earlier content is unknown. */
  unseen: Set<string>;
}

export interface Difference {
  path: string;
  before: string;
  after: string;
  /** Before the call the file differed from HEAD. Ignored files, and those outside git, count if they existed. */
  wasDirty: boolean;
}

export async function takeSnapshot(files: Fingerprints, targets: string[], isExact: boolean): Promise<Snapshot> {
  const { root } = files;
  const [named, status] = await Promise.all([
    files.ofAll(targets),
    isExact && targets.length === 0 ? undefined : readStatus(root, isExact ? targets : undefined),
  ]);
  const walked = status || isExact ? undefined : await walk(root);
  const others = isExact ? [] : (walked?.files ?? [...(status?.dirty.keys() ?? [])]);
  const fingerprints = new Map([...(await files.ofAll(others.filter(isReportable))), ...named]);
  return { isExact, status, fingerprints, unseen: status?.ignored ?? walked?.unread ?? new Set() };
}

export async function differencesSince(files: Fingerprints, snapshot: Snapshot): Promise<Difference[]> {
  const suspects = [...(await findSuspects(files.root, snapshot))];
  const seen = suspects.filter(([path]) => isReportable(path) && !covers(snapshot.unseen, path));
  const earlier = new Map([...seen, ...snapshot.fingerprints]);
  const current = await files.ofAll(earlier.keys());
  const dirty = new Set(snapshot.status?.dirty.keys());
  return [...earlier.keys()].sort().flatMap((path) => {
    const before = earlier.get(path) ?? ABSENT;
    const after = current.get(path) ?? ABSENT;
    if (before === after) return [];
    const isUnversioned = !snapshot.status || covers(snapshot.unseen, path) || covers(dirty, path);
    return [{ path, before, after, wasDirty: dirty.has(path) || (before !== ABSENT && isUnversioned) }];
  });
}

/** Paths that may have changed, each with the fingerprint it had if it was clean. */
async function findSuspects(root: string, { isExact, status, unseen }: Snapshot): Promise<Map<string, string>> {
  if (isExact || unseen.has(".")) return new Map();
  if (!status) return new Map((await walk(root)).files.map((path) => [path, ABSENT]));
  const now = await readStatus(root);
  return new Map(now ? [...now.dirty, ...(await readCommitted(root, status.head, now.head))] : []);
}
