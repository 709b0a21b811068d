import { type FileChange, fingerprintOf, type Store, type Workspace } from "@idumb/core";
import * as z from "zod";
import type { Sorry } from "../lean/sorries.js";
import { dirtyPaths } from "./git.js";
import { type Entry, entrySchema, ownershipOf, withChange, withSeen } from "./ownership.js";

const sorrySchema: z.ZodType<Sorry> = z.looseObject({ file: z.string(), line: z.number(), declaration: z.string() });
const notesSchema = z.looseObject({
  failedBefore: z.boolean().optional(),
  completedAt: z.string().optional(),
  /** What was there before the work began: the ids of build errors, and each `sorry`. */
  knownErrors: z.array(z.string()).optional(),
  sorries: z.array(sorrySchema).optional(),
});
const ledgerSchema = z.looseObject({ files: z.array(entrySchema), notes: notesSchema });

type LedgerNotes = z.infer<typeof notesSchema>;
type Survey = Record<"own" | "mixed" | "uncertain", string[]>;

/** The files that one task's agents changed, over all attempts and restarts. */
export class TaskLedger {
  private readonly root: string;
  private readonly store: Store<z.infer<typeof ledgerSchema>>;

  constructor(workspace: Workspace, task: number) {
    this.root = workspace.root;
    this.store = workspace.storage.store(`.idumb/tasks/${task}.json`, {
      version: 1,
      schema: ledgerSchema,
      empty: () => ({ files: [], notes: {} }),
    });
  }

  async record(changes: FileChange[], session: string): Promise<void> {
    if (changes.length === 0) return;
    await this.edit((files) => {
      for (const change of changes) files.set(change.path, withChange(files.get(change.path), change, session));
    });
  }

  /** Sorted, disjoint lists. Files that are clean again, or ignored, have nothing to commit and are forgotten. */
  async survey(): Promise<Survey> {
    const survey: Survey = { own: [], mixed: [], uncertain: [] };
    if ((await this.store.read()).files.length === 0) return survey;
    await this.edit(async (files) => {
      const dirty = await dirtyPaths({ cwd: this.root, timeoutMs: 10_000 }).catch(() => undefined);
      for (const [path, entry] of files) {
        if (dirty && !dirty.has(path)) files.delete(path);
        else survey[ownershipOf(entry, await fingerprintOf(this.root, path))].push(path);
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

  async notes(): Promise<LedgerNotes> {
    return (await this.store.read()).notes;
  }

  /** `undefined` removes a note. */
  async annotate(notes: Partial<LedgerNotes>): Promise<void> {
    await this.store.update((ledger) => ({ ...ledger, notes: { ...ledger.notes, ...notes } }));
  }

  private async edit(change: (files: Map<string, Entry>) => void | Promise<void>): Promise<void> {
    await this.store.update(async (ledger) => {
      const files = new Map(ledger.files.map((entry) => [entry.path, entry]));
      await change(files);
      const isSame = files.size === ledger.files.length && ledger.files.every((old) => files.get(old.path) === old);
      return isSame ? ledger : { ...ledger, files: [...files.values()] };
    });
  }
}
