import type { CheckResult, Workspace } from "@idumb/core";
import type { TaskBoard } from "./board/index.js";

/** The project that a rule is applied to, and what the caller knows of the work under way. */
export interface WorkflowContext {
  workspace: Workspace;
  board: TaskBoard;
  /** The folder in which agents work, when that may not be the root. */
  directory?: string | undefined;
  /** Stops a check or a build. */
  signal?: AbortSignal | undefined;
  /** Told what a check or a build is doing. */
  onProgress?: ((line: string) => void) | undefined;
  /** Told when a step moves on to something else, such as its check. */
  onStage?: ((line: string) => void) | undefined;
  /** Told how the check of a task that is to be completed has ended. Gives the result that stands. */
  onChecked?: ((result: CheckResult, startedAt: number) => Promise<CheckResult>) | undefined;
  /** The tasks whose status a running step will set. */
  claimedTasks?: readonly number[] | undefined;
  /** The tests that a task's work has weakened without the user's leave, in a line for each file. */
  weakenedTests?: ((task: number, isStep: boolean) => Promise<string[]>) | undefined;
}
