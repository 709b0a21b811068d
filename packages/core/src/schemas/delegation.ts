import * as z from "zod";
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
  ...stamps,
});
export type Delegation = z.infer<typeof delegationSchema>;
