import { homedir } from "node:os";
import type { Workspace } from "@idumb/core";
import { StyleLibrary } from "@idumb/styles";
import { TaskBoard } from "@idumb/workflow";

/** One project's files. Keep it while the project is open, since each part rereads only what has changed. */
export interface Project {
  workspace: Workspace;
  board: TaskBoard;
  styles: StyleLibrary;
}

/** Reads nothing yet, and creates nothing. */
export function openProject(workspace: Workspace): Project {
  const { root, onProblem } = workspace;

  return {
    workspace,
    board: new TaskBoard(workspace),
    styles: new StyleLibrary({ root, home: homedir(), onProblem }),
  };
}
