import { escapeMarkers, Refusal, type Workspace } from "@idumb/core";
import { TaskLedger } from "../commit/index.js";
import { committedSorries, findSorries, isLeanProject, newSorries } from "../lean/index.js";

const MAX_NAMED = 10;

/** The refusal for a task that has left a `sorry` which was not there when it began. */
export async function newSorryRefusal(workspace: Workspace, number: number): Promise<Refusal | undefined> {
  const { root } = workspace;
  if (!isLeanProject(root)) return undefined;

  const ledger = new TaskLedger(workspace, number);
  const before = (await ledger.notes()).sorries ?? (await committedSorries(root));
  const recordedFiles = Object.values(await ledger.survey()).flat();
  const leanFiles = recordedFiles.filter((path) => path.endsWith(".lean"));

  // Outside /implement no files are on record, so every file counts.
  const everywhere = newSorries(before, await findSorries(root));
  const added = everywhere.filter(({ file }) => leanFiles.length === 0 || leanFiles.includes(file));
  if (added.length === 0) return undefined;

  const places = added.slice(0, MAX_NAMED).map(({ file, line }) => `${file}:${line}`);
  const reason = escapeMarkers(`There is a new sorry at ${places.join(", ")}, so task ${number} is not completed.`);
  return new Refusal("CHECK_FAILED", reason, "Prove it, or report the goal that you could not close.");
}
