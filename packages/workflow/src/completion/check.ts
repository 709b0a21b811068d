import {
  type CheckPlan,
  type CheckResult,
  escapeMarkers,
  excerpt,
  Refusal,
  runCheck,
  runCheckPlan,
  runProgram,
} from "@idumb/core";
import { TaskLedger } from "../commit/index.js";
import type { WorkflowContext } from "../context.js";
import { languageKey } from "../languages.js";
import { interrupted, refused, unavailable } from "../refused.js";
import type { Task } from "../todo/types.js";
import { type CompletionVerdict, verified } from "./verdict.js";

const CHECK_SETTING = "workflow.checkCommand";

/** Runs the project's check. A Lean task must first pass `lake build`. */
export async function runTaskCheck(
  { workspace, signal }: WorkflowContext,
  task: Task,
  plan: CheckPlan,
): Promise<CheckResult> {
  const { checkTimeoutSeconds } = workspace.settings.workflow;
  const options = { timeoutMs: checkTimeoutSeconds * 1000, signal };

  if (isLeanTask(task)) {
    const built = await runCheck(workspace.root, { ...options, command: { program: "lake", args: ["build"] } });
    if (built.verdict !== "passed" || !plan.command) return built;
  }

  return runCheckPlan(workspace.root, plan, options);
}

export async function judgeByCheck(context: WorkflowContext, task: Task, plan: CheckPlan): Promise<CompletionVerdict> {
  const { workspace } = context;
  const announce = context.onStage ?? context.onProgress;
  announce?.(`Task ${task.number}: running ${nameOfCheck(plan)}.`);

  const startedAt = Date.now();
  const result = await runTaskCheck(context, task, plan);
  const { verdict, command, output } = (await context.onChecked?.(result, startedAt)) ?? result;

  if (verdict === "passed") return verified(`\`${command}\` passed.`);
  if (verdict === "none")
    return verified(`It is unverified: the project has no check. Set ${CHECK_SETTING} with /idumb:config to have one.`);
  if (verdict === "aborted") return refused(interrupted(command));
  if (verdict === "missing") return refused(unavailable(command, CHECK_SETTING));

  const { failedBefore } = await new TaskLedger(workspace, task.number).notes();
  const history = failedBefore ? " It was already failing before the task began." : "";
  const printed = escapeMarkers(output);

  if (verdict === "timeout") {
    const seconds = workspace.settings.workflow.checkTimeoutSeconds;
    const cause = `\`${command}\` took over ${seconds} s: it may be in watch mode, wait for input, or hang.`;
    const advice = `If your change made it hang, fix that. Otherwise ask the user to set ${CHECK_SETTING} to a command that ends, or to raise workflow.checkTimeoutSeconds, with /idumb:config. Its output:\n${printed}`;
    return { ...refused(new Refusal("CHECK_FAILED", cause + history, advice), printed), isTimeout: true };
  }

  const reason = `\`${command}\` failed, so task ${task.number} is not completed.${history}`;
  const next = `Fix the cause and try again, or report what blocks you. Its output:\n${printed}`;
  return refused(new Refusal("CHECK_FAILED", reason, next), printed);
}

/** Such as "the check (npm test)". */
export function nameOfCheck({ command, checks }: CheckPlan): string {
  const commands = command ?? checks.map(({ program, args }) => [program, ...args].join(" ")).join("; ");

  return commands ? `the check (${excerpt(commands, 50)})` : "the check";
}

/** A Lean task could never be completed without lake, so it is refused before it begins. */
export async function assertCheckCanRun({ workspace }: WorkflowContext, task: Task): Promise<void> {
  if (!isLeanTask(task)) return;

  const probe = await runProgram("lake", ["--version"], { cwd: workspace.root, timeoutMs: 5000 });
  if (probe.ending === "missing") throw unavailable("lake", CHECK_SETTING);
}

function isLeanTask({ language = "" }: Task): boolean {
  return languageKey(language) === "lean";
}
