import { type CheckResult, escapeMarkers, Refusal, runCheck, runProgram } from "@idumb/core";
import {
  committedSorries,
  findSorries,
  isLeanProject,
  languageKey,
  newSorries,
  type Task,
  TaskLedger,
} from "@idumb/workflow";
import type { Context } from "../context.js";
import { unavailable } from "../errors/build.js";
import { groupOf, noteKnownErrors, verifyGroupGone } from "../errors/group-task.js";

/** Whether an agent may complete a task: a sentence on what was checked, or the refusal. */
export async function verifyTask(context: Context, task: Task): Promise<string | Refusal> {
  const sorry = await newSorryIn(context, task);
  if (sorry) return sorry;
  const errors = await groupOf(context.workspace, task);
  if (errors) return verifyGroupGone(context, task, errors.book, errors.group);

  const { workspace } = context;
  context.onProgress?.(`Task ${task.number}: running the check.`);
  const { verdict, command, output } = await checkFor(context, task);
  if (verdict === "passed") return `\`${command}\` passed.`;
  if (verdict === "none") return "It is unverified: the project has no check. Set workflow.checkCommand to have one.";
  if (verdict === "aborted") return new Refusal("INTERRUPTED", `\`${command}\` was stopped.`, "Wait for the user.");
  if (verdict === "missing") return unavailable(command, "workflow.checkCommand");
  const how = verdict === "timeout" ? `took over ${workspace.settings.workflow.checkTimeoutSeconds} s` : "failed";
  const { failedBefore } = await new TaskLedger(workspace, task.number).notes();
  const history = failedBefore ? " It was already failing before the task began." : "";
  const reason = `\`${command}\` ${how}, so task ${task.number} is not completed.${history}`;
  return new Refusal(
    "CHECK_FAILED",
    reason,
    `Fix the cause and try again, or report what blocks you. Its output:\n${escapeMarkers(output)}`,
  );
}

/** Notes each `sorry` that is there when a task first starts. */
export async function noteSorries({ workspace }: Context, number: number): Promise<void> {
  const ledger = new TaskLedger(workspace, number);
  if (isLeanProject(workspace.root) && !(await ledger.notes()).sorries)
    await ledger.annotate({ sorries: await findSorries(workspace.root) });
}

/** Runs a task's check before its first attempt, to tell old failures from new ones. */
export async function noteBaseline(context: Context, task: Task): Promise<void> {
  const ledger = new TaskLedger(context.workspace, task.number);
  if ((await ledger.notes()).failedBefore !== undefined) return;
  // The user may have added a `sorry` of their own since the task was researched or planned.
  if (isLeanProject(context.workspace.root))
    await ledger.annotate({ sorries: await findSorries(context.workspace.root) });
  context.onProgress?.(`Task ${task.number}: running the check before the work begins.`);
  if (await groupOf(context.workspace, task)) return noteKnownErrors(context, task);
  const { verdict } = await checkFor(context, task);
  if (verdict !== "aborted") await ledger.annotate({ failedBefore: verdict === "failed" || verdict === "timeout" });
}

/** A Lean task could never complete without lake, so it does not begin. */
export async function assertTools({ workspace }: Context, task: Task): Promise<void> {
  const probe = isLean(task) && (await runProgram("lake", ["--version"], { cwd: workspace.root, timeoutMs: 5000 }));
  if (probe && probe.ending === "missing") throw unavailable("lake", "workflow.checkCommand");
}

async function checkFor({ workspace: { root, settings }, signal }: Context, task: Task): Promise<CheckResult> {
  const { checkCommand, checkTimeoutSeconds } = settings.workflow;
  const options = { timeoutMs: checkTimeoutSeconds * 1000, signal };
  if (isLean(task)) {
    const built = await runCheck(root, { ...options, command: { program: "lake", args: ["build"] } });
    if (built.verdict !== "passed" || !checkCommand) return built;
  }
  return runCheck(root, { ...options, command: checkCommand });
}

async function newSorryIn({ workspace }: Context, task: Task): Promise<Refusal | undefined> {
  const { root } = workspace;
  if (!isLeanProject(root)) return undefined;
  const ledger = new TaskLedger(workspace, task.number);
  const before = (await ledger.notes()).sorries ?? (await committedSorries(root));
  // Outside /implement no files are on record, and all count.
  const changed = Object.values(await ledger.survey())
    .flat()
    .filter((path) => path.endsWith(".lean"));
  const added = newSorries(before, await findSorries(root)).filter(
    ({ file }) => changed.length === 0 || changed.includes(file),
  );
  if (added.length === 0) return undefined;
  const places = added
    .slice(0, 10)
    .map(({ file, line }) => `${file}:${line}`)
    .join(", ");
  const reason = escapeMarkers(`There is a new sorry at ${places}, so task ${task.number} is not completed.`);
  return new Refusal("CHECK_FAILED", reason, "Prove it, or report the goal that you could not close.");
}

function isLean({ language = "" }: Task): boolean {
  return languageKey(language) === "lean";
}
