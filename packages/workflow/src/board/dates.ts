import { join } from "node:path";
import type { Stamped } from "@idumb/core";
import { stampOf } from "@idumb/core";
import type { Task } from "../todo/types.js";
import { readerOf, statOf } from "./files.js";
import { isAtOdds } from "./index-sync.js";
import { type Entry, INDEX, soundIndex } from "./task-index.js";

const DAY_MS = 86_400_000;

/** Dates tasks by state.json and their own lines, or else by TODO.md's last change. */
export class TaskDates {
  private cached: { stamp: string | undefined; entries: Map<number, Entry[]> | undefined } | undefined;

  constructor(private readonly root: string) {}

  async of(tasks: readonly Task[], todoPath: string): Promise<(Task & Stamped)[]> {
    if (tasks.length === 0) return [];
    const entries = await this.entries();
    const fallback = statOf(join(this.root, todoPath))?.mtimeMs ?? Date.now();
    return tasks.map((task) => ({ ...task, ...stampsOf(task, entries?.get(task.number) ?? [], fallback) }));
  }

  private async entries(): Promise<Map<number, Entry[]> | undefined> {
    const stamp = stampOf(join(this.root, INDEX));
    if (stamp && this.cached?.stamp === stamp) return this.cached.entries;
    const index = await soundIndex(readerOf(this.root));
    this.cached = { stamp, entries: index?.entries };
    return index?.entries;
  }
}

function stampsOf(task: Task, entries: readonly Entry[], fallback: number): Stamped {
  const { fields } = task;
  // An entry with another status is older than the edit that changed it.
  const agreeing = entries.filter((entry) => !isAtOdds(entry, task));
  const own = [fields["last updated"], fields.updated, fields.started];
  const touches = [...agreeing.map((entry) => entry.last_updated), ...own].flatMap((date) => timeOf(date, DAY_MS - 1));
  const modified = touches.length > 0 ? Math.min(Date.now(), Math.max(...touches)) : fallback;
  const births = [...entries.map((entry) => entry.created), fields.created].flatMap((date) => timeOf(date, 0));
  return {
    createdAt: new Date(Math.min(modified, ...births)).toISOString(),
    modifiedAt: new Date(modified).toISOString(),
  };
}

/** Empty for what is no ISO date. A date without a time counts as `intoDayMs` into that day. */
function timeOf(value: unknown, intoDayMs: number): number[] {
  const [written = "", clock] = /^\d{4}-\d\d-\d\d([T ]\d\d:[\d:.Z+-]{2,20})?/.exec(String(value).trim()) ?? [];
  const time = Date.parse(written) + (clock ? 0 : intoDayMs);
  return Number.isNaN(time) ? [] : [time];
}
