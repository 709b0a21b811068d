import * as z from "zod";
import { digest } from "../text.js";
import { oneOf, stamps } from "./record.js";
import { ruleSchema, sourceSchema, textList } from "./rule.js";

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
  id: z.coerce.string().min(1),
  type: oneOf(ANCHOR_TYPES).default("rule"),
  priority: oneOf(PRIORITIES).default("critical"),
  content: z.string(),
  author: oneOf(["user", "agent"]).default("user"),
  /** Why a `focus` anchor is kept in view. */
  reason: z.string().optional(),
  topic: z.string().optional(),
  /** These two hold with no condition. They are all that the first release enforces, so any other rule is in `rules`. */
  denyCommands: textList.optional(),
  denyPaths: textList.optional(),
  rules: z.array(ruleSchema).optional(),
  source: sourceSchema.optional(),
  ...stamps,
});
export type Anchor = z.infer<typeof storedAnchor>;

/** People add anchors to the shared file by hand, and write little more than `content`. */
export const anchorSchema: z.ZodType<Anchor> = z.preprocess((value) => {
  const given = (typeof value === "string" ? { content: value } : value) as Partial<Anchor> | null;
  if (typeof given?.content !== "string") return value;
  const isBlank = ([key, field]: [string, unknown]): boolean =>
    key !== "content" && Object.hasOwn(storedAnchor.shape, key) && (field === null || field === "");
  const written: Partial<Anchor> = Object.fromEntries(Object.entries(given).filter((entry) => !isBlank(entry)));
  const { id = anchorId(given.content), createdAt = new Date(0).toISOString(), modifiedAt = createdAt } = written;
  return { ...written, id, createdAt, modifiedAt };
}, storedAnchor);

export const anchorsFileSchema = z.looseObject({ anchors: z.array(anchorSchema) });
export type AnchorsFile = z.infer<typeof anchorsFileSchema>;
