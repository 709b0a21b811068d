import { isDeepStrictEqual } from "node:util";
import { isJsonObject, type JsonObject } from "@idumb/core";
import { JsonText, layoutOf } from "../board/json-text.js";
import { numberOfEntry } from "../board/task-index.js";
import { Disagreement, keyed, mapSides, mergeKeyed, type Sides } from "./keyed.js";

/** Gives the value for a key that both sides set differently, or undefined to leave it to the general rules. */
export type Settle = (key: string, ours: unknown, theirs: unknown) => unknown;

const DATE = /^\d{4}-\d\d-\d\d(?:T[\d:.]+Z)?$/;
const FIRST_TIMES = ["created", "createdAt", "started", "first_seen"];
const COUNTER = /^next_(?:project_number|error|group)$/;

/** An empty text is a file that did not exist. Throws Disagreement for anything but a plain JSON object. */
export function parseObject(text: string): JsonObject {
  try {
    const data: unknown = JSON.parse(text.trim() || "{}");
    if (isJsonObject(data)) return data;
  } catch {
    // Comments, too, would be lost in a merge of the values.
  }
  throw new Disagreement();
}

/** The text of `merged`, in which all that is as in `ourText` keeps its bytes. */
export function formatLike(ourText: string, merged: JsonObject): string {
  const ours = parseObject(ourText);
  const text = ourText.trim() === "" ? "{\n}\n" : ourText;
  const json = new JsonText(text, layoutOf(text), 0);

  for (const key of new Set([...Object.keys(ours), ...Object.keys(merged)])) {
    if (!isDeepStrictEqual(ours[key], merged[key])) json.set(key, merged[key]);
  }
  return json.toString();
}

/** Merges key by key, and lists item by item. Throws Disagreement. */
export function mergeObjects(objects: Sides<JsonObject>, settle?: Settle): JsonObject {
  const sides = mapSides(objects, (object) => new Map(Object.entries(object)));

  const merged = mergeKeyed(sides, isDeepStrictEqual, (base, ours, theirs, key) => {
    return settle?.(key, ours, theirs) ?? mergeValues(key, { base, ours, theirs }, settle);
  });
  return Object.fromEntries(merged);
}

function mergeValues(key: string, { base, ours, theirs }: Sides<unknown>, settle: Settle | undefined): unknown {
  if (isJsonObject(ours) && isJsonObject(theirs)) {
    return mergeObjects({ base: isJsonObject(base) ? base : {}, ours, theirs }, settle);
  }
  if (Array.isArray(ours) && Array.isArray(theirs)) {
    return mergeLists({ base: Array.isArray(base) ? base : [], ours, theirs }, settle);
  }
  if (COUNTER.test(key) && typeof ours === "number" && typeof theirs === "number") return Math.max(ours, theirs);

  if (typeof ours === "string" && typeof theirs === "string" && DATE.test(ours) && DATE.test(theirs)) {
    const [earlier, later] = [ours, theirs].sort();
    return FIRST_TIMES.includes(key) ? earlier : later;
  }
  throw new Disagreement();
}

function mergeLists(lists: Sides<unknown[]>, settle: Settle | undefined): unknown[] {
  const sides = mapSides(lists, (list) => keyed(list, (item) => identityOf(item) ?? JSON.stringify(item)));

  // An item with no identity that is gone from both sides may have been rewritten by both.
  for (const [key, item] of sides.base) {
    if (identityOf(item) === undefined && !sides.ours.has(key) && !sides.theirs.has(key)) throw new Disagreement();
  }

  const merged = mergeKeyed(sides, isDeepStrictEqual, (base, ours, theirs) => {
    return mergeValues("", { base, ours, theirs }, settle);
  });
  return [...merged.values()];
}

/** Separate clones give one number to different tasks, so an entry of the task index is known by its name too. */
function identityOf(item: unknown): string | undefined {
  if (!isJsonObject(item)) return undefined;

  const id = item.id ?? item.group_id;
  if (id !== undefined) return `id ${JSON.stringify(id)}`;

  const number = numberOfEntry(item);
  return number === undefined ? undefined : `task ${number} ${JSON.stringify(item.project_name)}`;
}
