import { excerpt, IdumbError, isJsonObject, messageOf, Refusal } from "@idumb/core";
import { assertNoConflict } from "../merge/markers.js";
import { MAX_BYTES, SPECS } from "./files.js";
import type { Read } from "./types.js";

export const INDEX: string = `${SPECS}/state.json`;
export const LISTS = ["active_projects", "pending_tasks", "completed_projects", "archived_projects"] as const;
export type Entry = Record<string, unknown>;

/** What state.json says. A task can stand in several lists. */
export interface TaskIndex {
  text: string;
  next: number | undefined;
  entries: Map<number, Entry[]>;
  archived: Set<number>;
}

function wholeNumber(value: unknown): number | undefined {
  return (typeof value === "number" || typeof value === "string") && /^\d{1,15}$/.test(String(value))
    ? Number(value)
    : undefined;
}

export function numberOfEntry(entry: unknown): number | undefined {
  return wholeNumber(isJsonObject(entry) ? (entry.project_number ?? entry.task_number ?? entry.number) : entry);
}

function unusable(cause: string): Refusal {
  return new Refusal(
    "STATUS_SYNC_FAILED",
    `${INDEX} ${cause}, so nothing was written.`,
    "Mend that file, or move it away so that a new one is made from TODO.md.",
  );
}

function parseJson(text: string): unknown {
  return JSON.parse(text.replace(/^\uFEFF/, ""));
}

function hasIndexShape(data: unknown): data is Record<string, unknown> {
  return isJsonObject(data) && ["next_project_number", ...LISTS].some((key) => key in data);
}

/** `foreign` is sound JSON that another tool keeps under the same name. A damaged file counts as `present`. */
export async function indexPresence(read: Read): Promise<"absent" | "foreign" | "present"> {
  try {
    const text = await read(INDEX, MAX_BYTES);
    if (text === undefined) return "absent";

    return hasIndexShape(parseJson(text)) ? "present" : "foreign";
  } catch {
    return "present";
  }
}

export function parseIndex(text: string): TaskIndex {
  assertNoConflict(INDEX, text);

  let data: unknown;
  try {
    data = parseJson(text);
  } catch (error) {
    throw unusable(`is not valid JSON (${excerpt(messageOf(error), 160)})`);
  }
  if (!hasIndexShape(data)) {
    throw unusable("is not a task index: it has neither next_project_number nor active_projects");
  }
  if (Number.parseInt(String(data._schema_version), 10) > 1) {
    throw unusable(`is of a newer version (${excerpt(String(data._schema_version), 20)})`);
  }
  const next = wholeNumber(data.next_project_number);
  if (next === undefined && data.next_project_number !== undefined) {
    throw unusable("has a next_project_number that is no whole number");
  }
  if (data.active_projects !== undefined && !Array.isArray(data.active_projects)) {
    throw unusable("has an active_projects that is no list");
  }
  const index: TaskIndex = { text, next, entries: new Map(), archived: new Set() };
  for (const name of LISTS) {
    const list = data[name];
    for (const entry of Array.isArray(list) ? list : []) {
      const number = numberOfEntry(entry);
      if (number === undefined) continue;
      if (!index.entries.has(number)) index.entries.set(number, []);
      if (isJsonObject(entry)) index.entries.get(number)?.push(entry);
      if (name === "completed_projects") index.archived.add(number);
    }
  }
  return index;
}

/** Undefined if there is none. Throws STATUS_SYNC_FAILED for a file that must not be overwritten. */
export async function readIndex(read: Read): Promise<TaskIndex | undefined> {
  const text = await read(INDEX, MAX_BYTES).catch((error: unknown) => {
    throw error instanceof IdumbError ? unusable(`cannot be read (${error.message})`) : error;
  });
  return text === undefined ? undefined : parseIndex(text);
}

/** A damaged index counts as none, so that questions about TODO.md still get their answer. */
export async function soundIndex(read: Read): Promise<TaskIndex | undefined> {
  try {
    return await readIndex(read);
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

export async function archivedNumbers(read: Read): Promise<ReadonlySet<number>> {
  return (await soundIndex(read))?.archived ?? new Set();
}

export function highestInIndex(index: TaskIndex | undefined): number {
  return [...(index?.entries.keys() ?? [])].reduce((highest, number) => Math.max(highest, number), 0);
}
