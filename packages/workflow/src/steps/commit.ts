import { excerpt, maskSecrets, Refusal } from "@idumb/core";
import type { ChangeResult } from "../board/types.js";
import { commitPaths, TaskLedger } from "../commit/index.js";
import type { WorkflowContext } from "../context.js";
import { groupIdOf } from "../errors/group-task.js";
import { ERRORS_PATH } from "../errors/registry/index.js";
import type { StepJob } from "./table.js";

interface Selection {
  /** What goes into the commit. */
  paths: string[];
  /** Source files among them that also hold someone else's edits. Any of these stops the commit. */
  mixed: string[];
  /** Files that stay out, because other work may have changed them. */
  leftOut: string[];
}

export interface StepCommit extends Pick<Selection, "paths" | "leftOut"> {
  /** With neither of these, there was nothing to commit. */
  commit?: { hash: string; files: string[] } | undefined;
  refusal?: Refusal | undefined;
}

/** Commits the files of a step that has succeeded. `finished` is what `finishStep` gave. */
export async function commitStep(
  { workspace }: WorkflowContext,
  job: StepJob,
  finished: ChangeResult,
  summary: string,
): Promise<StepCommit> {
  const { number, title } = job.task;
  const ledger = new TaskLedger(workspace, number);
  const { paths, mixed, leftOut } = selectFiles(job, finished, await ledger.survey());
  const message = `Task ${number}: ${job.step} ${excerpt(title, 60)}\n\n${maskSecrets(summary)}`;

  try {
    const commit = await commitPaths(workspace.root, { paths, mixed, message });
    await ledger.forget(paths);
    return { paths, leftOut, commit };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { paths, leftOut, refusal: error };
  }
}

function selectFiles(
  job: StepJob,
  { task, statusFiles }: ChangeResult,
  { own, mixed, uncertain }: Record<"own" | "mixed" | "uncertain", string[]>,
): Selection {
  const records = groupIdOf(job.task) === undefined ? statusFiles : [...statusFiles, ERRORS_PATH];
  const isInTaskFolder = (path: string): boolean => path.startsWith(`${job.folder}/`);
  const isSource = (path: string): boolean => !isInTaskFolder(path) && !records.includes(path);

  // Code that an earlier attempt left unchecked must not go in with a report or a plan.
  const belongsToStep = (path: string): boolean => job.step === "implement" || isInTaskFolder(path);
  const changed = [...own, ...mixed].filter(belongsToStep);

  const artifacts = task.level === "subtask" ? [] : task.artifacts;
  const linked = artifacts.map(({ path }) => path).filter((path) => !isSource(path));
  const paths = [...new Set([...changed, ...linked, ...records])];

  return {
    paths,
    mixed: mixed.filter(belongsToStep).filter(isSource),
    leftOut: uncertain.filter(belongsToStep).filter((path) => !paths.includes(path)),
  };
}
