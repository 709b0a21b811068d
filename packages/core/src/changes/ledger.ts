import * as z from "zod";
import type { Store } from "../storage/index.js";
import type { FileChange } from "./attribution.js";
import { fingerprintOf } from "./fingerprint.js";
import { type CallStart, callStartSchema, changesSince } from "./interrupted.js";
import { followMoves, removesUsersFile } from "./moves.js";
import { type Entry, entrySchema, type Ownership, ownershipOf, withChange, withClaim, withSeen } from "./ownership.js";
import { Scanner, uncommittedIn } from "./snapshot.js";

export const changeLedgerSchema = z.looseObject({
  files: z.array(entrySchema),
  /** Calls that have begun, and whose changes are not in `files` yet. */
  openCalls: z.array(callStartSchema).optional(),
});
type LedgerFile = z.infer<typeof changeLedgerSchema>;

type Files = Map<string, Entry>;

/** The files that the agents of one task or session changed, and whose content each now has. It outlasts a restart. */
export class ChangeLedger<Stored extends LedgerFile = LedgerFile> {
  constructor(
    private readonly root: string,
    protected readonly store: Store<Stored>,
  ) {}

  /** Notes a call before it runs, so that `recover` can find its changes if it is never recorded. */
  async open(start: CallStart): Promise<void> {
    await this.store.update((ledger) => ({ ...ledger, openCalls: [...(ledger.openCalls ?? []), start] }));
  }

  /** `callId` closes the call that `open` was given. */
  async record(changes: FileChange[], session: string, callId?: string): Promise<void> {
    if (changes.length === 0 && callId === undefined) return;

    await this.edit((files) => {
      for (const change of followMoves(changes, files)) {
        const known = files.get(change.path);
        const entry = withChange(known, change, session);

        files.set(change.path, removesUsersFile(change, known) ? { ...entry, removedContent: change.before } : entry);
      }
    }, callId);
  }

  /** Records what changed since each open call began. Call it only when none of them still runs. Rejects if git fails. */
  async recover(): Promise<void> {
    const { openCalls = [] } = await this.store.read();

    for (const start of openCalls) await this.record(await changesSince(this.root, start), "", start.id);
  }

  /** Takes an agent's word that the uncertain changes of these files were its own. */
  claim(paths: readonly string[]): Promise<void> {
    return this.edit((files) => {
      for (const path of paths) {
        const entry = files.get(path);
        if (entry) files.set(path, withClaim(entry));
      }
    });
  }

  /** Says whose content each uncommitted file has, given its fingerprint. One that no call changed is the user's. */
  async ownersOf(uncommitted: ReadonlyMap<string, string>): Promise<Map<string, Ownership | "user">> {
    const files = byPath(await this.store.read());
    const owners = new Map<string, Ownership | "user">();

    for (const [path, fingerprint] of uncommitted) {
      const entry = files.get(path);
      owners.set(path, entry ? ownershipOf(entry, fingerprint) : "user");
    }
    return owners;
  }

  /** Sorted, disjoint lists. Files that are clean again, or ignored, have nothing to commit and are forgotten. */
  async survey(): Promise<Record<Ownership, string[]>> {
    const survey: Record<Ownership, string[]> = { own: [], mixed: [], uncertain: [] };
    if ((await this.store.read()).files.length === 0) return survey;

    await this.edit(async (files) => {
      const uncommitted = await this.uncommittedAmong([...files.keys()]);
      for (const [path, entry] of files) {
        if (uncommitted.has(path)) survey[ownershipOf(entry, await fingerprintOf(this.root, path))].push(path);
        else files.delete(path);
      }
    });

    for (const paths of Object.values(survey)) paths.sort();
    return survey;
  }

  /** Accepts the present content of files. Pass what was `own` before iDumb's check rewrote them. */
  absorb(paths: readonly string[]): Promise<void> {
    return this.edit(async (files) => {
      for (const path of paths) {
        const entry = files.get(path);
        if (entry) files.set(path, withSeen(entry, await fingerprintOf(this.root, path)));
      }
    });
  }

  forget(paths: readonly string[]): Promise<void> {
    return this.edit((files) => {
      for (const path of paths) files.delete(path);
    });
  }

  /** Without an answer from git, no file counts as committed. */
  private async uncommittedAmong(paths: string[]): Promise<Set<string>> {
    const inventory = await new Scanner(this.root).inventory(paths).catch(() => undefined);

    return new Set(inventory?.status ? uncommittedIn(inventory, paths) : paths);
  }

  private async edit(change: (files: Files) => void | Promise<void>, closedCall?: string): Promise<void> {
    await this.store.update(async (ledger) => {
      const files = byPath(ledger);
      await change(files);
      const openCalls = ledger.openCalls?.filter(({ id }) => id !== closedCall);

      const isSame = files.size === ledger.files.length && ledger.files.every((old) => files.get(old.path) === old);
      if (isSame && openCalls?.length === ledger.openCalls?.length) return ledger;
      return { ...ledger, files: [...files.values()], openCalls };
    });
  }
}

function byPath({ files }: LedgerFile): Files {
  return new Map(files.map((entry) => [entry.path, entry]));
}
