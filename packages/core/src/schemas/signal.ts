import * as z from "zod";
import { stamps } from "./record.js";

const SIGNAL_TYPES = ["loop", "contradiction", "drift", "overload", "confusion"] as const;

export const signalSchema = z.looseObject({
  type: z.enum(SIGNAL_TYPES),
  severity: z.number().min(0).max(100),
  /** The number of user messages so far. */
  turn: z.number().int().min(0),
  evidence: z.string(),
  /** The model has been told of it. */
  isNoted: z.boolean().optional(),
  ...stamps,
});
export type Signal = z.infer<typeof signalSchema>;
