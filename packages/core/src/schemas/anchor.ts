import * as z from "zod";
import { digest } from "../text.js";
import { oneOf, stamps } from "./record.js";

export const ANCHOR_TYPES = [
  "rule",
  "decision",
  "context",
  "checkpoint",
  "focus",
  "output_style",
  "session_flow",
] as const;
/** Highest first. */
export const PRIORITIES = ["critical", "high", "normal", "low"] as const;
export type AnchorType = (typeof ANCHOR_TYPES)[number];
export type Priority = (typeof PRIORITIES)[number];

/** The id follows from the text, so two people who pin one rule get one anchor. */
export function anchorId(content: string): string {
  return `a_${digest(content.normalize("NFC").trim().replace(/\s+/g, " "), 8)}`;
}

const storedAnchor = z.looseObject({
  id: z.string().min(1),
  type: oneOf(ANCHOR_TYPES).default("rule"),
  priority: oneOf(PRIORITIES).default("critical"),
  content: z.string(),
  author: oneOf(["user", "agent"]).default("user"),
  /** Why a `focus` anchor is kept in view. */
  reason: z.string().optional(),
  topic: z.string().optional(),
  denyCommands: z.array(z.string()).optional(),
  denyPaths: z.array(z.string()).optional(),
  ...stamps,
});
export type Anchor = z.infer<typeof storedAnchor>;

/** People add anchors to the shared file by hand, and write little more than `content`. */
export const anchorSchema: z.ZodType<Anchor> = z.preprocess((value) => {
  const written = value as Partial<Anchor> | null;
  if (typeof written?.content !== "string") return value;
  const { id = anchorId(written.content), createdAt = new Date(0).toISOString(), modifiedAt = createdAt } = written;
  return { ...written, id, createdAt, modifiedAt };
}, storedAnchor);

export const anchorsFileSchema = z.looseObject({ anchors: z.array(anchorSchema) });
export type AnchorsFile = z.infer<typeof anchorsFileSchema>;
