import type { Subtask, Task, TaskEdit } from "../todo/types.js";

export type TaskChange = TaskEdit & {
  by: "user" | "agent";
  /** Recorded with BLOCKED and ABANDONED. */
  reason?: string | undefined;
  /** Statuses by phase number, for the latest linked plan. */
  phases?: Record<string, string> | undefined;
  /** Do not create state.json if there is none. */
  keepsIndexAbsent?: boolean | undefined;
};

export interface ChangeResult {
  task: Task | Subtask;
  previous: string;
  /** All the task's status files that exist, changed or not, relative to the root. */
  statusFiles: string[];
}

export interface Drift {
  code: string;
  message: string;
  fix: string;
  isFixable: boolean;
}

/** Reads one of the project's files; undefined if it is absent. */
export type Read = (path: string, maxBytes?: number) => Promise<string | undefined>;

/** What a transaction is to write, and to answer. */
export interface Outcome<R> {
  writes: Record<string, string>;
  result: R;
}
