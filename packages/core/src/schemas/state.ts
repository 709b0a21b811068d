import * as z from "zod";
import { anchorSchema } from "./anchor.js";
import { stamps, timestamp } from "./record.js";

export const styleChangeSchema = z.looseObject({ style: z.string(), activatedAt: timestamp, by: z.string() });

/** `.idumb/brain/state.json`: what belongs to one person in one project. */
export const stateSchema = z.looseObject({
  ...stamps,
  activeStyle: z.string().default("default"),
  styleHistory: z.array(styleChangeSchema).default([]),
  phase: z.string().optional(),
  lastValidation: z.looseObject({ at: timestamp, findings: z.array(z.string()) }).optional(),
  anchors: z.array(anchorSchema).default([]),
});
export type State = z.infer<typeof stateSchema>;
