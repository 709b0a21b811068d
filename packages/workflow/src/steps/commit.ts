import { innerRepositoryOf, messageOf, Refusal } from "@idumb/core";
import type { ChangeResult } from "../board/types.js";
import { generatedFolders } from "../commit/generated.js";
import { failure } from "../commit/git.js";
import { commitPaths, TaskLedger } from "../commit/index.js";
import { stepMessage } from "../commit/message.js";
import { secretsRefusal } from "../commit/secrets.js";
import { stagedPaths, untrackedOnPurpose } from "../commit/staged.js";
import type { WorkflowContext } from "../context.js";
import { groupIdOf } from "../errors/group-task.js";
import { ERRORS_PATH } from "../errors/registry/index.js";
import type { StepJob } from "./table.js";

const NEXT_AFTER_FAULT = "Fix the cause, then commit the files.";

interface Selection {
  /** What goes into the commit. */
  paths: string[];
  /** Source files among them that also hold someone else's edits. Any of these stops the commit. */
  mixed: string[];
  /** Files that stay out, because the user or other work may have changed them. */
  leftOut: string[];
  /** Files that stay out, because they belong to a submodule or another repository inside this one. */
  inSubmodules: string[];
  /** Folders that stay out, because they hold installed packages or a cache. */
  generated: string[];
}

export interface StepCommit extends Pick<Selection, "paths" | "leftOut" | "inSubmodules" | "generated"> {
  /** With neither of these, there was nothing to commit. */
  commit?: { hash: string; files: string[] } | undefined;
  refusal?: Refusal | undefined;
  /** Why each file that breaks one of the user's rules stays out. */
  breaches?: string[];
  /** Files with a staged change that the commit lacks, apart from those that are left out. */
  stillStaged?: string[];
}

/**
 * Commits the files of a step that has succeeded. `finished` is what `finishStep` gave. The commit gets the first of a
 * few subjects that `judgeSubject` does not refuse. The files for which `findBreaches` gives a reason stay out.
 */
export async function commitStep(
  { workspace, signal }: WorkflowContext,
  job: StepJob,
  finished: ChangeResult,
  summary: string,
  judgeSubject: (subject: string) => Refusal | undefined = () => undefined,
  findBreaches: (paths: string[]) => Promise<Map<string, string>> = async () => new Map(),
): Promise<StepCommit> {
  const { number, title } = job.task;
  const ledger = new TaskLedger(workspace, number);

  const work = { number, title, step: job.step };
  const { subject, message } = await stepMessage(workspace, work, summary, judgeSubject);

  // If git failed as a call ended, that call's changes are still to be found.
  const trackingFault = await ledger.recover().catch((error) => failure(messageOf(error), NEXT_AFTER_FAULT));
  const { mixed, ...selected } = await selectFiles(workspace.root, job, finished, await ledger.survey());

  // iDumb itself writes the status files, so no rule for agents keeps them out.
  const records = [...finished.statusFiles, ERRORS_PATH];
  const breaches = await findBreaches(selected.paths.filter((path) => !records.includes(path)));
  const paths = selected.paths.filter((path) => !breaches.has(path));
  const selection = { ...selected, paths, ...(breaches.size > 0 && { breaches: [...breaches.values()] }) };
  if (trackingFault) return { ...selection, refusal: trackingFault };

  const wrongSubject = judgeSubject(subject);
  if (wrongSubject) return { ...selection, refusal: wrongSubject };

  const secretFound = await secretsRefusal(workspace, selection.paths);
  if (secretFound) return { ...selection, refusal: secretFound };

  try {
    const commit = await commitPaths(workspace.root, { paths: selection.paths, mixed, message, signal });
    await ledger.forget(selection.paths);

    const staged = job.step === "implement" ? await stagedPaths(workspace.root) : [];
    const named = new Set([...selection.leftOut, ...breaches.keys()]);
    const isNamed = (path: string): boolean => named.has(path) || isInside(selection.generated, path);
    return { ...selection, commit, stillStaged: staged.filter((path) => !isNamed(path)) };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { ...selection, refusal: error };
  }
}

function isInside(folders: readonly string[], path: string): boolean {
  return folders.some((folder) => path.startsWith(folder));
}

async function selectFiles(
  root: string,
  job: StepJob,
  { task, statusFiles }: ChangeResult,
  { own, mixed, uncertain }: Record<"own" | "mixed" | "uncertain", string[]>,
): Promise<Selection> {
  const records = groupIdOf(job.task) === undefined ? statusFiles : [...statusFiles, ERRORS_PATH];
  const isInTaskFolder = (path: string): boolean => path.startsWith(`${job.folder}/`);
  const isSource = (path: string): boolean => !isInTaskFolder(path) && !records.includes(path);

  // Code that an earlier attempt left unchecked must not go in with a report or a plan.
  const belongsToStep = (path: string): boolean => job.step === "implement" || isInTaskFolder(path);
  const isInSubmodule = (path: string): boolean => innerRepositoryOf(root, path) !== undefined;
  const touched = [...own, ...mixed, ...uncertain].filter(belongsToStep);
  const generated = await generatedFolders(root, touched);
  const untracked = new Set(await untrackedOnPurpose(root));

  const isCandidate = (path: string): boolean =>
    belongsToStep(path) && !isInSubmodule(path) && !isInside(generated, path) && !untracked.has(path);
  const changed = [...own, ...mixed].filter(isCandidate);

  const artifacts = task.level === "subtask" ? [] : task.artifacts;
  const linked = artifacts.map(({ path }) => path).filter((path) => !isSource(path));
  const paths = [...new Set([...changed, ...linked, ...records])];

  return {
    paths,
    mixed: mixed.filter(isCandidate).filter(isSource),
    leftOut: uncertain.filter(isCandidate).filter((path) => !paths.includes(path)),
    inSubmodules: touched.filter(isInSubmodule).sort(),
    generated,
  };
}
