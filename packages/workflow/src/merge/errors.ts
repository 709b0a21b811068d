import { IdumbError, type JsonObject } from "@idumb/core";
import { bucketsOf } from "../buckets.js";
import { countOf } from "../errors/registry/book.js";
import { formatFile, parseFile } from "../errors/registry/file.js";
import { byText } from "../errors/registry/identity.js";
import type { ErrorGroup, Tracked } from "../errors/registry/types.js";
import { formatLike, mergeObjects, parseObject } from "./json.js";
import { Disagreement, mapSides, type Sides } from "./keyed.js";

/** The next build sets these anew, so either side's value will do. */
const FROM_THE_BUILD = ["error_count", "line", "column", "message", "command_id", "written"];
const SUMMARY = ["root_cause", "fix_priority", "estimated_effort"] as const;

/** Each branch counts its own ids, so their side's new errors and groups get ids that fit ours. Throws Disagreement. */
export function mergeErrors(texts: Sides<string>): string {
  try {
    const sides = mapSides(texts, (text) => parseFile(text.trim() === "" ? undefined : text));
    alignIds(sides);
    dropGeneratedSummaries(sides);

    const objects = {
      base: texts.base.trim() === "" ? {} : objectOf(sides.base, texts.base),
      ours: objectOf(sides.ours, texts.ours),
      theirs: objectOf(sides.theirs, texts.theirs),
    };
    const merged = mergeObjects(objects, (key, ours) => (FROM_THE_BUILD.includes(key) ? ours : undefined));

    const { errors } = parseFile(JSON.stringify(merged)).book;
    return formatLike(texts.ours, { ...merged, error_count: countOf(errors) });
  } catch (error) {
    // The file is damaged, or another tool's.
    throw error instanceof IdumbError ? new Disagreement() : error;
  }
}

function objectOf(tracked: Tracked, text: string): JsonObject {
  return parseObject(formatFile(tracked, text));
}

interface Known {
  id: string;
  /** Equal for the same error or group, whichever branch found it. */
  sameness: string;
}

function alignIds(sides: Sides<Tracked>): void {
  const { ours, theirs } = sides;
  const { book, tracking } = theirs;

  tracking.next_error = Math.max(ours.tracking.next_error, tracking.next_error);
  tracking.next_group = Math.max(ours.tracking.next_group, tracking.next_group);

  const errors = mapSides(sides, (side) =>
    side.book.errors.map((error) => ({ id: error.id, sameness: byText(error) })),
  );
  const errorId = newIds(errors, () => tracking.next_error++);

  const groups = mapSides(sides, (side) =>
    side.book.error_groups.map(({ group_id: id, root_cause }) => {
      return { id, sameness: side.tracking.groups[id]?.cause ?? root_cause };
    }),
  );
  const groupId = newIds(groups, () => tracking.next_group++);

  for (const error of book.errors) error.id = errorId(error.id);
  for (const group of book.error_groups) {
    group.group_id = groupId(group.group_id);
    group.error_ids = group.error_ids.map(errorId);
  }
  tracking.marks = Object.fromEntries(Object.entries(tracking.marks).map(([id, mark]) => [errorId(id), mark]));
  tracking.groups = Object.fromEntries(Object.entries(tracking.groups).map(([id, group]) => [groupId(id), group]));
}

/** Gives each of their ids: ours for what we found too, and a fresh one where we use theirs for something else. */
function newIds({ base, ours, theirs }: Sides<Known[]>, nextNumber: () => number): (id: string) => string {
  const old = new Set(base.map(({ id }) => id));
  const ourIds = new Set(ours.map(({ id }) => id));
  const isNew = ({ id }: Known): boolean => !old.has(id);
  const foundByUs = bucketsOf(ours.filter(isNew), ({ sameness }) => sameness);

  const ids = new Map<string, string>();
  for (const { id, sameness } of theirs.filter(isNew)) {
    const same = foundByUs.get(sameness)?.shift();

    if (same) ids.set(id, same.id);
    else if (ourIds.has(id))
      ids.set(
        id,
        id.replace(/\d*$/, (digits) => String(nextNumber()).padStart(digits.length, "0")),
      );
  }
  return (id) => ids.get(id) ?? id;
}

/** Where both sides have a group, a summary that code wrote gives way to ours, and one that a person wrote stays. */
function dropGeneratedSummaries({ ours, theirs }: Sides<Tracked>): void {
  const ourGroups = new Map(ours.book.error_groups.map((group) => [group.group_id, group]));
  const isGenerated = ({ tracking }: Tracked, group: ErrorGroup, key: (typeof SUMMARY)[number]): boolean =>
    tracking.groups[group.group_id]?.written?.[key] === group[key];

  for (const theirGroup of theirs.book.error_groups) {
    const ourGroup = ourGroups.get(theirGroup.group_id);
    if (!ourGroup) continue;

    for (const key of SUMMARY) {
      if (isGenerated(theirs, theirGroup, key)) theirGroup[key] = ourGroup[key];
      else if (isGenerated(ours, ourGroup, key)) ourGroup[key] = theirGroup[key];
    }
  }
}
