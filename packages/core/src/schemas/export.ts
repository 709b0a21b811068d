import * as z from "zod";
import { anchorSchema } from "./anchor.js";
import { delegationSchema } from "./delegation.js";
import { journalEntrySchema } from "./journal.js";
import { stamps } from "./record.js";
import { signalSchema } from "./signal.js";
import { todoSchema } from "./todo.js";

/** What happened in one session, for people and other tools. */
export const exportSchema = z.looseObject({
  version: z.literal(1),
  session: z.string(),
  anchors: z.array(anchorSchema),
  delegations: z.array(delegationSchema),
  signals: z.array(signalSchema),
  refusals: z.array(journalEntrySchema),
  tasks: z.array(todoSchema),
  ...stamps,
});
export type SessionExport = z.infer<typeof exportSchema>;
