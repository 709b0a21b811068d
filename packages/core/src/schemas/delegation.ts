import * as z from "zod";
import { warningSchema } from "./receipt.js";
import { stamps, timestamp } from "./record.js";

export const delegationSchema = z.looseObject({
  /** `sess_<timestamp>_<random>`. */
  id: z.string(),
  /** The delegating session and its tool call. */
  session: z.string(),
  callId: z.string(),
  caller: z.string(),
  target: z.string(),
  description: z.string(),
  depth: z.number().int().min(1),
  /** From the top-level agent to the target. */
  chain: z.array(z.string()),
  deadline: timestamp,
  childSession: z.string().optional(),
  status: z.enum(["running", "success", "partial", "failure", "interrupted"]),
  code: z.string().optional(),
  summary: z.string().optional(),
  /** Files that the child and its descendants changed. */
  files: z.array(z.string()).optional(),
  /** Where the record does not bear out what the child reported. */
  warnings: z.array(warningSchema).optional(),
  /** The workflow step that it carries out. */
  job: z
    .looseObject({
      step: z.string(),
      task: z.number(),
      /** What the step is doing now, for the user. */
      stage: z.string().optional(),
      /** The task as the step found it, for a rewind. `phases` holds each phase's status by its number. */
      before: z
        .looseObject({ status: z.string(), reason: z.string().optional(), phases: z.record(z.string(), z.string()) })
        .optional(),
    })
    .optional(),
  /** The process that watches it. */
  owner: z.string().optional(),
  /** The call's part in the host's history, and the text that replaces the host's error there. */
  partId: z.string().optional(),
  lateResult: z.string().optional(),
  ...stamps,
});
export type Delegation = z.infer<typeof delegationSchema>;

/** `.idumb/sessions/<top-level session>/delegations.json`. */
export const delegationsFileSchema = z.looseObject({ delegations: z.array(delegationSchema) });
export type DelegationsFile = z.infer<typeof delegationsFileSchema>;
