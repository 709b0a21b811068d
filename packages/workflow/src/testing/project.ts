import { Workspace } from "@idumb/core";
import { TaskBoard } from "../board/index.js";
import { repository } from "../commit/testing/repository.js";

/** A check that prints `one is wrong` and fails for as long as a file named `broken` exists. */
export const CHECK = "if test -e broken; then echo one is wrong; exit 1; fi";

/** A git repository with these files committed. It can be passed wherever a `WorkflowContext` is wanted. */
export function committedProject(
  files: Record<string, string>,
  settings: object = { workflow: { checkCommand: CHECK } },
) {
  const { root, git, write } = repository([]);

  for (const [path, text] of Object.entries(files)) write(path, text);
  write(".idumb/brain/config.json", JSON.stringify(settings));
  git("add", ".");
  git("commit", "-m", "Start");

  const workspace = new Workspace(root);
  return { root, git, write, workspace, board: new TaskBoard(workspace) };
}
