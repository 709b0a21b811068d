import * as z from "zod";
import { anchorSchema } from "./anchor.js";
import { stamps } from "./record.js";
import { styleChangeSchema } from "./state.js";

/** What iDumb appends to the system prompt. It is stored, so that a restart or the passing of time cannot change it. */
const frozenBlockSchema = z.looseObject({
  /** A digest of all that may change the text. */
  key: z.string(),
  text: z.string(),
  /** Characters left for the user's own words. */
  wordsBudget: z.number(),
  /** The agent's project notes in the text. The user may remove one. */
  sharedNotes: z.array(z.string()),
});
export type FrozenBlock = z.infer<typeof frozenBlockSchema>;

/** `.idumb/sessions/<id>/session.json`. */
export const sessionSchema = z.looseObject({
  ...stamps,
  anchors: z.array(anchorSchema).default([]),
  frozen: frozenBlockSchema.optional(),
  /** The task that was last started in this session or under it. */
  activeTask: z.number().optional(),
  /** The style that the model chose. */
  styleChoice: styleChangeSchema.optional(),
  styleDeviations: z.number().int().optional(),
  /** What the next message will carry, if the style is still the same. */
  styleReminder: z.looseObject({ style: z.string(), text: z.string() }).optional(),
});
export type SessionRecord = z.infer<typeof sessionSchema>;
