import * as z from "zod";
import { anchorSchema } from "./anchor.js";
import { stamps, timestamp } from "./record.js";
import { ruleSchema } from "./rule.js";

export const styleChangeSchema = z.looseObject({ style: z.string(), activatedAt: timestamp, by: z.string() });

/** `.idumb/brain/state.json`: what belongs to one person in one project. */
export const stateSchema = z.looseObject({
  ...stamps,
  activeStyle: z.string().default("default"),
  styleHistory: z.array(styleChangeSchema).default([]),
  phase: z.string().optional(),
  lastValidation: z.looseObject({ at: timestamp, findings: z.array(z.string()) }).optional(),
  anchors: z.array(anchorSchema).default([]),
  /** What is left of a vanished `anchors.json` after the user's changes. It counts while the file is as `file` says. */
  vanishedAnchors: z.looseObject({ file: z.string(), anchors: z.array(anchorSchema) }).optional(),
  /** The rules that the user's model proposed for `anchor import`, and digests of the lines that it was asked about. */
  modelProposals: z
    .looseObject({
      asked: z.array(z.string()),
      rules: z.array(z.object({ file: z.string(), line: z.number(), text: z.string(), rule: ruleSchema })),
    })
    .optional(),
});
export type State = z.infer<typeof stateSchema>;
