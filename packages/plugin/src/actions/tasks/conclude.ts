import { statSync } from "node:fs";
import { join } from "node:path";
import { excerpt, maskSecrets, Refusal } from "@idumb/core";
import type { Outcome as Return } from "@idumb/delegation";
import { type Artifact, commitPaths, ERRORS_PATH, TaskLedger } from "@idumb/workflow";
import type { Context } from "../context.js";
import { GROUP_FIELD } from "../errors/build.js";
import { boardOf, lineOf } from "./board.js";
import { noteStatus } from "./manage.js";
import { type Job, STEPS } from "./steps.js";

/** The field that says why a task was left in progress. */
export const LAST_ATTEMPT = "Last attempt";

/** The file that the step was asked for, or else those of its kind that the agent wrote in the task's folder. */
export function artifactsOf({ workspace }: Context, { step, folder, path }: Job, { value }: Return): Artifact[] {
  const hasContent = (file: string): boolean => {
    const stat = statSync(join(workspace.root, file), { throwIfNoEntry: false });
    return !!stat?.isFile() && stat.size > 0;
  };
  const subfolder = `${folder}/${STEPS[step].file.split("/")[0]}/`;
  const claimed = (value?.artifacts ?? [])
    .map((artifact) => artifact.path)
    .filter((file) => file.startsWith(subfolder));
  return (hasContent(path) ? [path] : claimed.filter(hasContent)).map((file) => ({
    kind: STEPS[step].kind,
    path: file,
  }));
}

/** Records a step that succeeded, and commits its files. Gives the lines to tell the user. */
export async function concludeStep(context: Context, job: Job, outcome: Return): Promise<string[]> {
  const { workspace } = context;
  const {
    step,
    folder,
    task: { number, title },
  } = job;
  const ledger = new TaskLedger(workspace, number);
  if (step === "implement") await ledger.annotate({ completedAt: new Date().toISOString() });
  const artifacts = artifactsOf(context, job, outcome);
  const { task, previous, statusFiles } = await boardOf(workspace).change(number, {
    by: "agent",
    status: STEPS[step].done,
    artifacts,
  });
  await noteStatus(context, task, previous);
  const lines = [`Task ${lineOf(task)}`, ...artifacts.map(({ path }) => `Linked ${path}`)];
  if (!workspace.settings.workflow.autoCommit) return lines;

  // Code that an earlier attempt left unchecked must not go in with a report or a plan.
  const isOurs = (path: string): boolean => step === "implement" || path.startsWith(`${folder}/`);
  if (GROUP_FIELD.toLowerCase() in job.task.fields) statusFiles.push(ERRORS_PATH);
  const isSource = (path: string): boolean => !path.startsWith(`${folder}/`) && !statusFiles.includes(path);
  const { own, mixed, uncertain } = await ledger.survey();
  const linked =
    task.level === "subtask" ? [] : task.artifacts.map(({ path }) => path).filter((path) => !isSource(path));
  const paths = [...new Set([...[...own, ...mixed].filter(isOurs), ...linked, ...statusFiles])];
  const message = `Task ${number}: ${step} ${excerpt(title, 60)}\n\n${maskSecrets(outcome.summary)}`;
  try {
    const commit = await commitPaths(workspace.root, { paths, mixed: mixed.filter(isOurs).filter(isSource), message });
    await ledger.forget(paths);
    lines.push(
      commit ? `Committed ${commit.hash.slice(0, 10)}: ${listed(commit.files)}` : "There was nothing to commit.",
    );
    if (commit) await workspace.note(context.lineage[0], { type: "commit", message: lines.at(-1) as string });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    await workspace.note(context.lineage[0], { type: "refusal", code: error.code, message: error.reason });
    lines.push(error.message, `The task's files: ${listed(paths)}`);
  }
  const left = uncertain.filter(isOurs).filter((path) => !paths.includes(path));
  return left.length > 0 ? [...lines, `Left out, since other work may have changed them: ${listed(left)}`] : lines;
}

/** Leaves a truthful status after a step that did not succeed. Nothing is committed. */
export async function abandonStep(
  context: Context,
  step: string,
  number: number,
  { status, code, summary }: Return,
): Promise<string[]> {
  const reason = excerpt(maskSecrets(`/${step} ended${code ? ` with ${code}` : " unfinished"}: ${summary}`), 280);
  const change = status === "interrupted" ? { fields: { [LAST_ATTEMPT]: reason } } : { status: "blocked", reason };
  const { task, previous } = await boardOf(context.workspace).change(number, { by: "agent", ...change });
  await noteStatus(context, task, previous);
  return [`Task ${lineOf(task)}`, reason, `Nothing was committed. Run /${step} ${number} to go on.`];
}

function listed(paths: readonly string[]): string {
  return `${paths.slice(0, 40).join(", ")}${paths.length > 40 ? ` and ${paths.length - 40} more` : ""}`;
}
