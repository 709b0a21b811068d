import { attribute, BRIEF_CALL_MS, type FileChange, type ToolOutput } from "./attribution.js";
import { ABSENT } from "./fingerprint.js";
import type { CallStart } from "./interrupted.js";
import { isReportable, tidy } from "./paths.js";
import { type Difference, type HiddenFinder, kindOf, Scanner, type Snapshot, wasDirty } from "./snapshot.js";

export type { FileChange } from "./attribution.js";

/** What is known of a call before it runs. */
export interface TrackedCall {
  id: string;
  /** Calls of different owners that overlap cast doubt on each other's changes. */
  owner: string;
  /** The files and folders that it names, relative to the root. */
  paths: string[];
  /** It writes nothing else, so nothing else is looked at. */
  isExact: boolean;
  /** It runs no inline code, patch or in-place editor, so being brief proves nothing. */
  isIndirect?: boolean;
  outputs?: ToolOutput[];
  findHidden?: HiddenFinder | undefined;
}

/** The uncommitted work at one moment. */
export interface Uncommitted {
  /** Each file with its fingerprint. Of the ignored files, it holds only those that were asked for by name. */
  files: Map<string, string>;
  /** Untracked folders with too many files to look at each. */
  largeFolders: string[];
  /** The files and folders that git ignores. */
  ignored: string[];
  /** The files that `findHidden` picked. */
  hidden?: string[];
  /** The last commit. */
  head: string | undefined;
}

interface OpenCall extends TrackedCall {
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
  private readonly scanner: Scanner;

  constructor(private readonly root: string) {
    this.scanner = new Scanner(root);
  }

  async begin(call: TrackedCall): Promise<void> {
    const startedAt = Date.now();
    this.open.delete(call.id);
    this.forgetAbandoned(startedAt);

    const paths = call.paths.map(tidy).filter(isReportable);
    const isExact = call.isExact && !paths.includes(".");
    const snapshot = this.scanner.snapshot(paths, isExact ? paths : undefined, call.findHidden);

    const rivals = { rivalPaths: new Set<string>(), hasInexactRival: false };
    const opened: OpenCall = { ...call, ...rivals, paths, isExact, startedAt, snapshot };
    for (const other of [...this.open.values(), ...this.closing]) {
      if (other.owner === call.owner) continue;
      noteRival(opened, other);
      noteRival(other, opened);
    }

    this.open.set(call.id, opened);
    await snapshot;
  }

  /** Sorted by path; empty for an unknown or already ended id. Rejects if git has stopped working meanwhile. */
  async end(id: string): Promise<FileChange[]> {
    const call = this.open.get(id);
    if (!call) return [];
    const isBrief = Date.now() - call.startedAt < BRIEF_CALL_MS;

    this.open.delete(id);
    this.closing.add(call);
    try {
      const snapshot = await call.snapshot;
      const differences = await this.scanner.differencesSince(snapshot);

      return attribute(differences, {
        named: new Set(call.paths),
        wholeFolders: this.foldersCreatedOrRemoved(snapshot),
        outputs: call.outputs ?? [],
        isBriefEdit: isBrief && !call.isIndirect,
        rivalPaths: call.rivalPaths,
        hasInexactRival: call.hasInexactRival,
      });
    } finally {
      this.closing.delete(call);
    }
  }

  /** The files that differ since an open call began. The call stays open. */
  async changedSoFar(id: string): Promise<Difference[]> {
    const snapshot = await this.open.get(id)?.snapshot;

    return snapshot ? this.scanner.differencesSince(snapshot) : [];
  }

  /** What was uncommitted when an open call began, as far as the call can reach. It costs no further look. */
  async uncommittedBefore(id: string): Promise<Uncommitted | undefined> {
    const snapshot = await this.open.get(id)?.snapshot;
    if (!snapshot) return undefined;

    const files = [...snapshot.fingerprints].filter(([path, fingerprint]) => wasDirty(snapshot, path, fingerprint));
    const { status, untracked } = snapshot;
    return {
      files: new Map(files),
      largeFolders: untracked.unwatched,
      ignored: [...(status?.ignored ?? [])],
      ...(snapshot.hidden && { hidden: [...snapshot.hidden.fingerprints.keys()] }),
      head: status?.head,
    };
  }

  /** What to store of an open call, so that its changes can be found if this process dies. */
  async startOf(id: string): Promise<CallStart | undefined> {
    const call = this.open.get(id);
    if (!call) return undefined;

    const snapshot = await call.snapshot;
    const named = call.paths.map((path) => {
      const before = snapshot.fingerprints.get(path) ?? ABSENT;
      return { path, before, wasDirty: wasDirty(snapshot, path, before) };
    });
    return { id, startedAt: call.startedAt, isExact: call.isExact, named };
  }

  private foldersCreatedOrRemoved({ named }: Snapshot): Set<string> {
    const folders = [...named].filter(([path, earlier]) => {
      const kinds = [earlier, kindOf(this.root, path)];
      return kinds.includes("folder") && kinds.includes("nothing");
    });

    return new Set(folders.map(([path]) => path));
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
