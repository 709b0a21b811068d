import { IdumbError, Refusal } from "@idumb/core";
import { conflictLine } from "../merge/markers.js";
import { markerOf, markPlan } from "../todo/index.js";
import type { Task } from "../todo/types.js";
import { nextNumber } from "./add.js";
import { findConflicts } from "./conflicts.js";
import { movedGroups, withGroup } from "./error-links.js";
import { isAtOdds, syncIndex } from "./index-sync.js";
import { linkDrift } from "./link-drift.js";
import { tasksByNumber } from "./links.js";
import { planOwners, readPlan } from "./plans.js";
import { INDEX, readIndex, type TaskIndex } from "./task-index.js";
import type { Snapshot } from "./todo-file.js";
import type { Drift, Outcome } from "./types.js";

const CODE = "STATUS_SYNC_FAILED";

/** Compares the files that follow TODO.md with it. Reporting and mending share this, so they cannot disagree. */
class Survey {
  readonly drift: Drift[] = [];
  readonly deeds: string[] = [];
  readonly writes: Record<string, string> = {};
  archived: ReadonlySet<number> = new Set();

  constructor(private readonly todo: Snapshot) {}

  async run(): Promise<this> {
    // Of two tasks with one number, nobody knows which is meant.
    const tasks = [...tasksByNumber(this.todo.tasks).values()].filter((twins) => twins.length === 1).flat();
    const index = await readIndex(this.todo.read).catch((error: unknown) => this.unreadable(error));
    if (index) this.compareIndex(index, tasks);
    await this.compareGroups(tasks);
    const owners = planOwners(this.todo.tasks);
    for (const task of tasks.filter((candidate) => owners.has(candidate))) {
      await this.comparePlan(task).catch((error: unknown) => this.unreadable(error));
    }
    return this;
  }

  private compareIndex(index: TaskIndex, tasks: readonly Task[]): void {
    this.archived = index.archived;
    const stale: Task[] = [];
    for (const task of tasks) {
      const entries = index.entries.get(task.number);
      const wrong = entries?.find((entry) => isAtOdds(entry, task));
      if (entries && !wrong) continue;
      stale.push(task);
      const [number, status] = [task.number, markerOf(task.status)];
      if (!wrong) this.fixable(`Task ${number} is missing from ${INDEX}.`, `Added task ${number} to ${INDEX}.`);
      else {
        const indexed = markerOf(String(wrong.status ?? "without a status"));
        const message = `Task ${number} is ${status} in ${this.todo.path}, but ${indexed} in ${INDEX}.`;
        this.fixable(message, `Set task ${number} to ${status} in ${INDEX}.`);
      }
    }
    const next = nextNumber(this.todo, index);
    if (next > (index.next ?? 1)) {
      const message = `next_project_number in ${INDEX} is ${index.next ?? "missing"}, but ${next - 1} is in use.`;
      this.fixable(message, `Raised next_project_number to ${next}.`);
    }
    if (this.deeds.length > 0) this.writes[INDEX] = syncIndex(index, stale, next, this.todo.now);
  }

  private async compareGroups(tasks: readonly Task[]): Promise<void> {
    const { path, text } = this.todo;

    for (const [task, id] of await movedGroups(this.todo, tasks)) {
      this.writes[path] = withGroup(this.todo, this.writes[path] ?? text, task, id);
      const message = `Task ${task.number} names another group of errors than ${id}, which is its own.`;
      this.fixable(message, `Linked task ${task.number} to ${id}.`);
    }
  }

  private async comparePlan(task: Task): Promise<void> {
    const plan = await readPlan(this.todo.root, this.todo.read, task);
    if (!plan || conflictLine(plan.path, plan.text)) return;
    const { path, text } = plan;
    const synced = markPlan(text, task.status);
    if (synced === text) return;
    this.writes[path] = synced;
    const status = markerOf(task.status);
    this.fixable(`Task ${task.number} is ${status}, but its plan ${path} says otherwise.`, `Marked ${path} ${status}.`);
  }

  private fixable(message: string, deed: string): void {
    this.drift.push({ code: CODE, message, fix: "Run `idumb validate --fix`.", isFixable: true });
    this.deeds.push(deed);
  }

  private unreadable(error: unknown): undefined {
    if (!(error instanceof IdumbError)) throw error;
    const [message, fix] = error instanceof Refusal ? [error.reason, error.next] : [error.message, "Mend that file."];
    this.drift.push({ code: CODE, message, fix, isFixable: false });
  }
}

/** While TODO.md or the index holds two versions, there is nothing to compare. `findConflicts` reports that. */
async function isUnsettled(todo: Snapshot): Promise<boolean> {
  const conflicts = await findConflicts(todo);
  return conflicts.some(({ path }) => path === todo.path || path === INDEX);
}

export async function findDrift(todo: Snapshot): Promise<Drift[]> {
  if (await isUnsettled(todo)) return [];

  const { drift, archived } = await new Survey(todo).run();
  return [...drift, ...linkDrift(todo, archived)];
}

export async function planFix(todo: Snapshot): Promise<Outcome<string[]>> {
  if (await isUnsettled(todo)) return { writes: {}, result: [] };

  const { writes, deeds } = await new Survey(todo).run();
  return { writes, result: deeds };
}
