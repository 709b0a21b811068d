import * as z from "zod";
import { timestamp } from "./record.js";

/** One line of a session's journal. It holds no file contents. */
export const journalEntrySchema = z.looseObject({
  at: timestamp,
  type: z.string(),
  message: z.string(),
  code: z.string().optional(),
  agent: z.string().optional(),
  /** The call that was refused or asked about: a shell command, or a tool and its target. */
  command: z.string().optional(),
});
export type JournalEntry = z.infer<typeof journalEntrySchema>;
