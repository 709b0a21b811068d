import { escapeMarkers, Refusal, runCheck, type Workspace } from "@idumb/core";
import { type Task, TaskLedger } from "@idumb/workflow";
import type { Context } from "../context.js";

type Check = Awaited<ReturnType<typeof runCheck>>;

export function checkProject({ root, settings }: Workspace, signal: AbortSignal | undefined): Promise<Check> {
  const { checkCommand, checkTimeoutSeconds } = settings.workflow;
  return runCheck(root, { command: checkCommand, timeoutMs: checkTimeoutSeconds * 1000, signal });
}

/** Whether an agent may complete a task: a sentence on what was checked, or the refusal. */
export async function verifyTask({ workspace, signal }: Context, task: Task): Promise<string | Refusal> {
  const { verdict, command, output } = await checkProject(workspace, signal);
  if (verdict === "passed") return `\`${command}\` passed.`;
  if (verdict === "none") return "It is unverified: the project has no check. Set workflow.checkCommand to have one.";
  if (verdict === "aborted") return new Refusal("INTERRUPTED", `\`${command}\` was stopped.`, "Wait for the user.");
  if (verdict === "missing") {
    const next = "Ask the user to install it, or to set workflow.checkCommand.";
    return new Refusal(
      "TOOL_UNAVAILABLE",
      `The check \`${command}\` cannot be started, so task ${task.number} is not completed.`,
      next,
    );
  }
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
