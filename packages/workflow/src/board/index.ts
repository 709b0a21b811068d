import type { Stamped, Workspace } from "@idumb/core";
import { parsePlan } from "../todo/index.js";
import type { NewTask, Phase, Subtask, Task } from "../todo/types.js";
import { planAddition } from "./add.js";
import { planChange } from "./change.js";
import { TaskDates } from "./dates.js";
import { findDrift, planFix } from "./drift.js";
import { readerOf } from "./files.js";
import { folderOf } from "./folders.js";
import { blockersOf, findTask, openChildrenOf, readyTasks } from "./links.js";
import { readPlan } from "./plans.js";
import { archivedNumbers, indexPresence } from "./task-index.js";
import { TodoFile } from "./todo-file.js";
import { stopFieldsOf } from "./transitions.js";
import type { ChangeResult, Drift, Read, TaskChange } from "./types.js";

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
  add(task: NewTask): Promise<Task | Subtask> {
    return this.workspace.storage.transact(async (read) => planAddition(await this.todo.snapshot(read), task));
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

  /** Mends the fixable drift from TODO.md, deleting nothing, and says what it did. */
  async fix(): Promise<string[]> {
    if (!(await this.drift()).some((drift) => drift.isFixable)) return [];
    return this.workspace.storage.transact(async (read) => planFix(await this.todo.snapshot(read)));
  }
}
