import * as z from "zod";
import { anchorSchema } from "./anchor.js";
import { stamps } from "./record.js";
import { signalSchema } from "./signal.js";
import { styleChangeSchema } from "./state.js";

/** An anchor that the model has been sent. `digest` changes with its line, and `label` names it once it is gone. */
const sentAnchorSchema = z.looseObject({ digest: z.string(), label: z.string() });
export type SentAnchor = z.infer<typeof sentAnchorSchema>;

/** Text that every request carries after one message, where it was first sent. */
const additionSchema = z.looseObject({
  after: z.string(),
  text: z.string(),
  /** For a change of the anchors: those that the text pins, and the digests of those that it lifts. */
  pinned: z.array(sentAnchorSchema).optional(),
  lifted: z.array(z.string()).optional(),
});
export type Addition = z.infer<typeof additionSchema>;

/** What iDumb appends to the system prompt. It is stored, so that a restart or the passing of time cannot change it. */
const frozenBlockSchema = z.looseObject({
  /** A digest of all that may change the text. */
  key: z.string(),
  text: z.string(),
  /** Characters left for the user's own words. */
  wordsBudget: z.number(),
  /** Always empty. Earlier versions, which share these files, need the key. */
  sharedNotes: z.array(z.string()),
  /** The anchors in the text. */
  anchors: z.array(sentAnchorSchema).optional(),
  /** The changes of the anchors since the text was written. */
  changes: z.array(additionSchema).optional(),
  /** What follows the summary, on a host that lets no plugin add to the summary itself. */
  checkpoint: z.string().optional(),
});
export type FrozenBlock = z.infer<typeof frozenBlockSchema>;

/** A stretch of one part of the conversation, and the stub that stands in for it. */
const cutSchema = z.looseObject({ id: z.string(), start: z.number(), end: z.number(), stub: z.string() });
export type Cut = z.infer<typeof cutSchema>;

/** A point to rewind to: the end of one message. */
const checkpointSchema = z.looseObject({ number: z.number().int(), label: z.string(), message: z.string(), ...stamps });
export type Checkpoint = z.infer<typeof checkpointSchema>;

/** `.idumb/sessions/<id>/session.json`. */
export const sessionSchema = z.looseObject({
  ...stamps,
  anchors: z.array(anchorSchema).default([]),
  /** The ids of the project's anchors when the session last saw their file, and whether that has vanished since. */
  projectAnchors: z.looseObject({ ids: z.array(z.string()), isFileGone: z.boolean() }).optional(),
  /** The session that this one is a fork of, once it has been given that one's anchors. */
  forkedFrom: z.string().optional(),
  frozen: frozenBlockSchema.optional(),
  /** The start of the first message, with secrets masked. */
  title: z.string().optional(),
  /** The number of user messages so far. */
  turn: z.number().int().optional(),
  /** The latest 100. */
  signals: z.array(signalSchema).optional(),
  /** What pruning has replaced. It holds no copy of the text. */
  cuts: z.array(cutSchema).optional(),
  /** Notes to the model that belong to no message or result. */
  additions: z.array(additionSchema).optional(),
  checkpoints: z.array(checkpointSchema).optional(),
  /** The task that was last started in this session or under it. */
  activeTask: z.number().optional(),
  /** The style that the model chose. */
  styleChoice: styleChangeSchema.optional(),
  styleDeviations: z.number().int().optional(),
  /** What the next message will carry, if the style is still the same. */
  styleReminder: z.looseObject({ style: z.string(), text: z.string() }).optional(),
});
export type SessionRecord = z.infer<typeof sessionSchema>;
