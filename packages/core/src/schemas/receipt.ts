import * as z from "zod";
import { timestamp } from "./record.js";

export const warningSchema = z.looseObject({ code: z.string(), message: z.string() });
export type Warning = z.infer<typeof warningSchema>;

/** Some of a list's paths, and how many there are in all. */
const pathsSchema = z.looseObject({ count: z.number().int(), first: z.array(z.string()) });

/** One line of `.idumb/sessions/<top-level session>/receipts.jsonl`: what a turn that changed files came to. */
export const receiptSchema = z.looseObject({
  at: timestamp,
  changed: pathsSchema,
  /** Files that changed while the agent's commands ran, perhaps by another hand. */
  uncertain: pathsSchema,
  /** The session's last check, and how many files changed after it. */
  check: z
    .looseObject({
      command: z.string(),
      result: z.enum(["passed", "failed", "unknown"]),
      summary: z.string().optional(),
      changedAfter: z.number().int(),
    })
    .optional(),
  /** An earlier command of the turn that failed, and that no later check has made up for. */
  failedEarlier: z.string().optional(),
  warnings: z.array(warningSchema),
});
export type Receipt = z.infer<typeof receiptSchema>;
