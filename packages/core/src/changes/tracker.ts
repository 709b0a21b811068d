import { Fingerprints } from "./fingerprint.js";
import { covers, isReportable, tidy } from "./paths.js";
import { type Difference, differencesSince, type Snapshot, takeSnapshot } from "./snapshot.js";

export interface FileChange extends Difference {
  /** False when an overlapping call of another owner could have made the change. */
  isCertain: boolean;
}

interface OpenCall {
  owner: string;
  paths: Set<string>;
  isExact: boolean;
  startedAt: number;
  snapshot: Promise<Snapshot>;
  /** What overlapping calls of other owners named. */
  rivalPaths: Set<string>;
  hasInexactRival: boolean;
}

const MAX_OPEN_CALLS = 128;
const MAX_OPEN_MS = 60 * 60 * 1000;

/** Tells which files a tool call changed. End failed calls too: an open call casts doubt on others' changes. */
export class ChangeTracker {
  private readonly open = new Map<string, OpenCall>();
  /** Calls still reading the disk, which could see a newer call's writes. */
  private readonly closing = new Set<OpenCall>();
  private readonly files: Fingerprints;

  constructor(root: string) {
    this.files = new Fingerprints(root);
  }

  /** `paths` are the visible targets, relative to the root; `isExact` says there are no others. */
  async begin(call: { id: string; owner: string; paths: string[]; isExact: boolean }): Promise<void> {
    const { id, owner, isExact } = call;
    const startedAt = Date.now();
    this.open.delete(id);
    this.forgetAbandoned(startedAt);
    const paths = new Set(call.paths.map(tidy).filter(isReportable));
    const snapshot = takeSnapshot(this.files, [...paths], isExact);
    const opened: OpenCall = {
      owner,
      paths,
      isExact,
      startedAt,
      snapshot,
      rivalPaths: new Set(),
      hasInexactRival: false,
    };
    for (const other of [...this.open.values(), ...this.closing]) {
      if (other.owner === owner) continue;
      noteRival(opened, other);
      noteRival(other, opened);
    }
    this.open.set(id, opened);
    await snapshot;
  }

  /** Sorted by path; empty for an unknown or already ended id. */
  async end(id: string): Promise<FileChange[]> {
    const call = this.open.get(id);
    if (!call) return [];
    this.open.delete(id);
    this.closing.add(call);
    try {
      const differences = await differencesSince(this.files, await call.snapshot);
      return differences.flatMap((difference) => attribute(difference, call));
    } finally {
      this.closing.delete(call);
    }
  }

  private forgetAbandoned(now: number): void {
    for (const [id, { startedAt }] of this.open) {
      if (this.open.size >= MAX_OPEN_CALLS || now - startedAt > MAX_OPEN_MS) this.open.delete(id);
    }
  }
}

function noteRival(call: OpenCall, rival: OpenCall): void {
  for (const path of rival.paths) call.rivalPaths.add(path);
  call.hasInexactRival ||= !rival.isExact;
}

/** Naming a folder does not claim the files in it. */
function attribute(difference: Difference, call: OpenCall): FileChange[] {
  const { path } = difference;
  if (call.paths.has(path)) return [{ ...difference, isCertain: true }];
  if (call.rivalPaths.has(path)) return [];
  return [{ ...difference, isCertain: !call.hasInexactRival && !covers(call.rivalPaths, path) }];
}
