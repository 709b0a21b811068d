import type { JsonObject } from "../json.js";
import { ANCHOR_TYPES, anchorSchema, PRIORITIES } from "./anchor.js";

/**
 * Takes over the `state.json` of an earlier tool of this name. Its anchors become local ones, so that git sees no
 * change. What does not fit today's shape is kept under `earlier`.
 */
export function fromEarlierState(raw: JsonObject): JsonObject {
  const { version, anchors, activeStyle, styleHistory, lastValidation, phase, ...rest } = raw;
  const createdAt = dateOr(raw.initialized ?? raw.createdAt, new Date(0).toISOString());
  const oldAnchors = listOf(anchors);
  const isAnchor = (item: unknown): item is JsonObject =>
    typeof (item as JsonObject | null)?.content === "string" &&
    anchorSchema.safeParse(fromEarlierAnchor(item as JsonObject, createdAt)).success;
  const isChange = (item: unknown): item is JsonObject => typeof (item as JsonObject | null)?.style === "string";
  return {
    ...rest,
    createdAt,
    modifiedAt: createdAt,
    activeStyle: typeof activeStyle === "string" ? activeStyle : undefined,
    phase: typeof phase === "string" ? phase : undefined,
    anchors: oldAnchors.filter(isAnchor).map((anchor) => fromEarlierAnchor(anchor, createdAt)),
    styleHistory: listOf(styleHistory)
      .filter(isChange)
      .map((change) => ({
        ...change,
        activatedAt: dateOr(change.activatedAt ?? change.timestamp, createdAt),
        by: String(change.by ?? change.activatedBy ?? "user"),
      })),
    earlier: { version, lastValidation, phase, styleHistory, anchors: oldAnchors.filter((item) => !isAnchor(item)) },
  };
}

function fromEarlierAnchor(anchor: JsonObject, fallbackDate: string): JsonObject {
  const createdAt = dateOr(anchor.created ?? anchor.createdAt, fallbackDate);
  const type = ANCHOR_TYPES.find((known) => known === String(anchor.type).trim().toLowerCase());
  const priority = PRIORITIES.find((known) => known === String(anchor.priority).trim().toLowerCase());
  return {
    ...anchor,
    id: anchor.id ? String(anchor.id) : undefined,
    type: type ?? "context",
    priority: priority ?? "normal",
    createdAt,
    modifiedAt: dateOr(anchor.modifiedAt, createdAt),
    ...(type && priority ? {} : { earlier: { type: anchor.type, priority: anchor.priority } }),
  };
}

function listOf(value: unknown): unknown[] {
  if (value === undefined || value === null) return [];
  return Array.isArray(value) ? value : [value];
}

function dateOr(value: unknown, fallback: string): string {
  const date = new Date(typeof value === "string" || typeof value === "number" ? value : Number.NaN);
  return Number.isNaN(date.getTime()) ? fallback : date.toISOString();
}
