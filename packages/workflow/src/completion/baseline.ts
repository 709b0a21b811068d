import type { Workspace } from "@idumb/core";
import { TaskLedger } from "../commit/index.js";
import type { WorkflowContext } from "../context.js";
import { errorsOfTask } from "../errors/group-task.js";
import { openErrorIds } from "../errors/listing.js";
import { buildFaultOf, buildProject } from "../errors/project-build.js";
import { ErrorRegistry } from "../errors/registry/index.js";
import { findSorries, isLeanProject } from "../lean/index.js";
import type { Task } from "../todo/types.js";
import { nameOfCheck, runTaskCheck } from "./check.js";
import { fixCheck } from "./fixed-check.js";

/** Records each `sorry` that is there when a task first starts, so that only later ones count as new. */
export async function recordSorries(workspace: Workspace, number: number): Promise<void> {
  if (!isLeanProject(workspace.root)) return;

  const ledger = new TaskLedger(workspace, number);
  const { sorries } = await ledger.notes();
  if (!sorries) await ledger.annotate({ sorries: await findSorries(workspace.root) });
}

/** Fixes the check for a step. Before a task's first attempt it also runs it, to tell old failures from new ones. */
export async function recordBaseline(context: WorkflowContext, task: Task): Promise<void> {
  const { workspace } = context;
  const ledger = new TaskLedger(workspace, task.number);
  const plan = await fixCheck(workspace, task.number);

  const { failedBefore } = await ledger.notes();
  if (failedBefore !== undefined) return;

  // The user may have added a `sorry` of their own since the task was researched or planned.
  if (isLeanProject(workspace.root)) await ledger.annotate({ sorries: await findSorries(workspace.root) });

  context.onStage?.(`Task ${task.number}: running ${nameOfCheck(plan)} before the work begins.`);
  if (await errorsOfTask(workspace, task)) return recordKnownErrors(context, ledger);

  const { verdict } = await runTaskCheck(context, task, plan);
  if (verdict === "aborted") return;

  const timedOutBefore = verdict === "timeout";
  await ledger.annotate({ failedBefore: verdict === "failed" || timedOutBefore, timedOutBefore });
}

async function recordKnownErrors(context: WorkflowContext, ledger: TaskLedger): Promise<void> {
  const report = await buildProject(context);
  await ledger.annotate({ timedOutBefore: report.ending === "timeout" });
  if (buildFaultOf(report)) return;

  const { book } = await new ErrorRegistry(context.workspace).update(report);
  await ledger.annotate({ knownErrors: openErrorIds(book), failedBefore: report.ending !== "passed" });
}
