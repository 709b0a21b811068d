import { ChangeLedger, changeLedgerSchema, type Workspace } from "@idumb/core";
import * as z from "zod";
import type { Sorry } from "../lean/sorries.js";

const sorrySchema: z.ZodType<Sorry> = z.looseObject({ file: z.string(), line: z.number(), declaration: z.string() });
const notesSchema = z.looseObject({
  failedBefore: z.boolean().optional(),
  completedAt: z.string().optional(),
  /** When each top-level session began to work on the task, in milliseconds since 1970. */
  workedSince: z.record(z.string(), z.number()).optional(),
  /** What was there before the work began: the ids of build errors, and each `sorry`. */
  knownErrors: z.array(z.string()).optional(),
  sorries: z.array(sorrySchema).optional(),
});
const ledgerSchema = changeLedgerSchema.extend({ notes: notesSchema });

type LedgerNotes = z.infer<typeof notesSchema>;
type LedgerFile = z.infer<typeof ledgerSchema>;

/** The files that one task's agents changed, over all attempts and restarts, and notes on its check. */
export class TaskLedger extends ChangeLedger<LedgerFile> {
  constructor(workspace: Workspace, task: number) {
    const format = { version: 1, schema: ledgerSchema, empty: (): LedgerFile => ({ files: [], notes: {} }) };

    super(workspace.root, workspace.storage.store(`.idumb/tasks/${task}.json`, format));
  }

  async notes(): Promise<LedgerNotes> {
    return (await this.store.read()).notes;
  }

  /** `undefined` removes a note. */
  async annotate(notes: Partial<LedgerNotes>): Promise<void> {
    await this.store.update((ledger) => ({ ...ledger, notes: { ...ledger.notes, ...notes } }));
  }
}
