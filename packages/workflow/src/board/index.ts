import type { Stamped, Workspace } from "@idumb/core";
import { parsePlan } from "../todo/index.js";
import type { NewTask, Phase, Subtask, Task } from "../todo/types.js";
import { planAddition } from "./add.js";
import { planAdoption } from "./adopt.js";
import { planChange } from "./change.js";
import { type ChecklistEntry, listChecklists } from "./checklists.js";
import { clashesIn } from "./clashes.js";
import { type Conflict, findConflicts, planResolution } from "./conflicts.js";
import { TaskDates } from "./dates.js";
import { findDrift, planFix } from "./drift.js";
import { planEdit, type TaskDetails } from "./edit.js";
import { readerOf } from "./files.js";
import { folderOf } from "./folders.js";
import { blockersOf, findTask, openChildrenOf, readyTasks } from "./links.js";
import { TaskNumbers } from "./numbers.js";
import { readPlan } from "./plans.js";
import { planRemoval, type Removal } from "./remove.js";
import { planRenumbering, renameAll } from "./renumber.js";
import { archivedNumbers, indexPresence } from "./task-index.js";
import { TodoFile } from "./todo-file.js";
import { stopFieldsOf } from "./transitions.js";
import type { ChangeResult, Drift, Read, TaskChange } from "./types.js";
import { uncommittedTasks } from "./uncommitted.js";

export type { TaskChange } from "./types.js";

/** A project's tasks. TODO.md is the truth; state.json and the plans follow it in the same transaction. */
export class TaskBoard {
  private readonly todo: TodoFile;
  private readonly dates: TaskDates;
  private readonly read: Read;

  constructor(private readonly workspace: Workspace) {
    this.todo = new TodoFile(workspace.root);
    this.dates = new TaskDates(workspace.root);
    this.read = readerOf(workspace.root);
  }

  /** Relative to the root. The file need not exist. */
  todoPath(): string {
    return this.todo.path();
  }

  /** While the file is unchanged, this costs a few stats and returns the same array. */
  async list(): Promise<readonly Task[]> {
    await this.workspace.storage.recover();
    return this.todo.tasks();
  }

  async get(number: number): Promise<Task> {
    return findTask(await this.list(), number);
  }

  /** These tasks, with when each was created and last touched. */
  withDates(tasks: readonly Task[]): Promise<(Task & Stamped)[]> {
    return this.dates.of(tasks, this.todoPath());
  }

  /** The tasks that can start now. */
  async ready(): Promise<Task[]> {
    return readyTasks(await this.list(), await archivedNumbers(this.read));
  }

  /** Unfinished or missing dependencies, as phrases such as `task 4 is IN PROGRESS`. */
  async blockersOf(task: Task): Promise<string[]> {
    return blockersOf(task, await this.list(), await archivedNumbers(this.read));
  }

  async openChildrenOf(task: Task): Promise<(Task | Subtask)[]> {
    return openChildrenOf(task, await this.list());
  }

  /** Adds a task, or a subtask if the parent is no epic. */
  async add(task: NewTask): Promise<Task | Subtask> {
    const numbers = await TaskNumbers.open(this.workspace.root, this.todoPath());
    return this.workspace.storage.transact(async (read) => planAddition(await this.todo.snapshot(read), task, numbers));
  }

  /** Changes a task's or a subtask's details, and never its status. */
  edit(number: number | string, details: TaskDetails): Promise<Task | Subtask> {
    return this.workspace.storage.transact(async (read) => planEdit(await this.todo.snapshot(read), number, details));
  }

  /** Refuses a task that others link to, unless `isForced`. Its number stays taken. */
  remove(number: number | string, isForced = false): Promise<Removal> {
    return this.workspace.storage.transact(async (read) =>
      planRemoval(await this.todo.snapshot(read), number, isForced),
    );
  }

  /** The checkboxes in TODO.md and in spec-kit's lists that are no tasks yet. */
  async checkboxes(): Promise<ChecklistEntry[]> {
    await this.workspace.storage.recover();
    return listChecklists(await this.todo.snapshot(this.read));
  }

  /** Makes tasks of all those, or of the checkboxes in one file. */
  async adopt(file?: string): Promise<Task[]> {
    const numbers = await TaskNumbers.open(this.workspace.root, this.todoPath());
    return this.workspace.storage.transact(async (read) => planAdoption(await this.todo.snapshot(read), file, numbers));
  }

  change(number: number | string, change: TaskChange): Promise<ChangeResult> {
    return this.workspace.storage.transact(async (read) => planChange(await this.todo.snapshot(read), number, change));
  }

  /** Undoes an edit of the status, with the date and reason of a stop. `earlier` is undefined for a new task. */
  async putBack(number: number, earlier: Pick<Task, "status" | "fields"> | undefined): Promise<void> {
    const status = earlier?.status ?? "not_started";
    await this.change(number, { by: "user", status, fields: stopFieldsOf(earlier), keepsIndexAbsent: true });
  }

  /** Throws what `change` would, and writes nothing. */
  async assertChange(number: number | string, change: TaskChange): Promise<void> {
    await this.workspace.storage.recover();
    await planChange(await this.todo.snapshot(this.read), number, change);
  }

  /** Where the task's artifacts belong, relative to the root. The folder need not exist. */
  folderOf(task: Task): string {
    return folderOf(this.workspace.root, task);
  }

  /** The latest linked plan, unless it is missing or outside the project. */
  async planOf(task: Task): Promise<{ path: string; phases: Phase[] } | undefined> {
    await this.workspace.storage.recover();
    const plan = await readPlan(this.workspace.root, this.read, task);
    return plan && { path: plan.path, phases: parsePlan(plan.text) };
  }

  /** Whether the project has a state.json that is a task index, sound or damaged, and not another tool's file. */
  async hasIndex(): Promise<boolean> {
    return (await indexPresence(this.read)) === "present";
  }

  async drift(): Promise<Drift[]> {
    await this.workspace.storage.recover();
    return findDrift(await this.todo.snapshot(this.read));
  }

  /** The shared files and plans in which a merge left its markers. */
  async conflicts(): Promise<Conflict[]> {
    await this.workspace.storage.recover();
    return findConflicts(await this.todo.snapshot(this.read));
  }

  /** Resolves conflicts, renumbers clashes and mends drift from TODO.md. Deletes nothing, and says what it did. */
  async fix(): Promise<string[]> {
    const { storage } = this.workspace;
    const done: string[] = [];

    if ((await this.conflicts()).some(({ isFixable }) => isFixable)) {
      done.push(...(await storage.transact(async (read) => planResolution(await this.todo.snapshot(read)))));
    }
    if (!(await this.drift()).some(({ isFixable }) => isFixable)) return done;

    done.push(...(await this.renumberClashes()));
    done.push(...(await storage.transact(async (read) => planFix(await this.todo.snapshot(read)))));
    return done;
  }

  /** The tasks of which git has no copy. */
  async uncommitted(): Promise<Task[]> {
    return uncommittedTasks(await this.todo.snapshot(this.read));
  }

  /** Adds these tasks' Markdown to the end of TODO.md, after an edit took them out. */
  restore(tasks: readonly Pick<Task, "text">[]): Promise<void> {
    return this.workspace.storage.transact(async (read) => {
      const { path, text } = await this.todo.snapshot(read);
      const lineEnd = /\r?\n/.exec(text)?.[0] ?? "\n";
      const parts = [text.trimEnd(), ...tasks.map((task) => task.text)].filter(Boolean);

      return { writes: { [path]: parts.join(lineEnd.repeat(2)) + lineEnd }, result: undefined };
    });
  }

  private async renumberClashes(): Promise<string[]> {
    if (clashesIn(await this.list()).size === 0) return [];

    const { root, storage } = this.workspace;
    const numbers = await TaskNumbers.open(root, this.todoPath());
    const { report, renames } = await storage.transact(async (read) => {
      return planRenumbering(await this.todo.snapshot(read), numbers);
    });

    await renameAll(root, renames);
    return report;
  }
}
