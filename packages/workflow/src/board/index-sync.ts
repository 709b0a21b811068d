import { statusOf } from "../todo/index.js";
import type { Task } from "../todo/types.js";
import { slugOf } from "./folders.js";
import { JsonText, layoutOf } from "./json-text.js";
import { type Entry, LISTS, numberOfEntry, parseIndex, type TaskIndex } from "./task-index.js";
import { STOPS } from "./transitions.js";

const EMPTY = `${JSON.stringify({ _schema_version: "1.0.0", next_project_number: 1, active_projects: [] }, null, 2)}\n`;
const MILESTONES = new Map([
  ["researched", "research_completed"],
  ["planned", "planning_completed"],
  ["completed", "completed"],
]);

export function emptyIndex(): TaskIndex {
  return parseIndex(EMPTY);
}

/** An archived entry often has no status. */
export function isAtOdds(entry: Entry, task: Task): boolean {
  return statusOf(String(entry.status ?? "completed")) !== task.status;
}

function timeOf(now: Date): string {
  return now.toISOString().replace(/\.\d+Z$/, "Z");
}

/** The keys to set in an entry, `undefined` for those to remove. */
function updatesFor(entry: Entry, task: Task, now: Date, isTouched = false): Entry {
  const today = timeOf(now).slice(0, 10);
  const updates: Entry = {};
  if (isAtOdds(entry, task)) {
    updates.status = task.status;
    const milestone = MILESTONES.get(task.status);
    if (statusOf(String(entry.status)) === "completed") updates.completed = undefined;
    if (milestone) updates[milestone] = today;
    if ("phase" in entry && (milestone || entry.phase === "completed")) updates.phase = milestone ?? task.status;
    if (task.status === "in_progress") updates.started = entry.started ?? today;
    for (const stop of STOPS) Object.assign(updates, { [stop.status]: undefined, [stop.reasonKey]: undefined });
  }
  const stop = STOPS.find(({ status }) => status === task.status);
  const reason = stop && task.fields[stop.reasonField.toLowerCase()];
  if (stop && "status" in updates) updates[stop.status] = task.fields[stop.status] ?? today;
  if (stop && reason) updates[stop.reasonKey] = reason;
  if (Array.isArray(entry.dependencies) && String(entry.dependencies) !== String(task.dependencies)) {
    updates.dependencies = task.dependencies;
  }
  const changed = Object.entries(updates).filter(([key, value]) => entry[key] !== value);
  return changed.length === 0 && !isTouched ? {} : { ...Object.fromEntries(changed), last_updated: timeOf(now) };
}

function newEntry(task: Task, now: Date): Entry {
  const entry = {
    project_number: task.number,
    project_name: slugOf(task.title),
    status: task.status,
    created: timeOf(now),
    last_updated: timeOf(now),
  };
  return { ...entry, ...updatesFor(entry, task, now) };
}

/**
 * The index's text with these tasks' entries as TODO.md has them, and a next number of at least `next`.
 * `isTouched` dates the entries even if nothing else in them changes.
 */
export function syncIndex(
  index: TaskIndex,
  tasks: readonly Task[],
  next: number,
  now: Date,
  isTouched = false,
): string {
  const json = new JsonText(index.text, layoutOf(index.text), 0);
  const byNumber = new Map(tasks.map((task) => [task.number, task]));
  const missing = [...byNumber.values()].filter((task) => !index.entries.has(task.number));
  if (missing.length > 0 && !json.member("active_projects")) json.set("active_projects", []);
  for (const name of LISTS) {
    const member = json.member(name);
    if (!member?.value.startsWith("[")) continue;
    json.edit(member, (list) => {
      for (const item of list.members.filter(({ value }) => value.startsWith("{"))) {
        const entry = JSON.parse(item.value) as Entry;
        const task = byNumber.get(numberOfEntry(entry) ?? -1);
        if (!task) continue;
        list.edit(item, (object) => {
          for (const [key, value] of Object.entries(updatesFor(entry, task, now, isTouched))) object.set(key, value);
        });
      }
      if (name === "active_projects") for (const task of missing) list.append(newEntry(task, now));
    });
  }
  const lowest = missing.reduce((highest, task) => Math.max(highest, task.number + 1), next);
  if (lowest > (index.next ?? 0)) json.set("next_project_number", lowest);
  return json.toString();
}

/** The index's text without a task's entries, in whichever lists they stand. */
export function withoutEntries(index: TaskIndex, number: number): string {
  const json = new JsonText(index.text, layoutOf(index.text), 0);

  for (const member of LISTS.map((name) => json.member(name))) {
    if (!member?.value.startsWith("[")) continue;

    json.edit(member, ({ members }) => {
      const entries = members.filter(({ value }) => numberOfEntry(JSON.parse(value)) === number);
      for (const entry of entries) members.splice(members.indexOf(entry), 1);
    });
  }
  return json.toString();
}
