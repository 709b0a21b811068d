import { join, relative } from "node:path";
import { escapeMarkers } from "@idumb/core";
import type { WorkflowContext } from "../context.js";
import { errorsOfTask } from "../errors/group-task.js";
import { groupLines } from "../errors/listing.js";
import { firstUnfinished, phaseLine } from "../todo/progress.js";
import type { Phase, Task } from "../todo/types.js";
import { remarksAbout } from "./remarks.js";
import { STEPS, type Steering, type StepJob } from "./table.js";

const MAX_TASK_CHARS = 20_000;
const MAX_ERRORS = 40;

/** All that the agent of a step is told about its task. */
export async function briefOf(
  { workspace, directory }: WorkflowContext,
  job: StepJob,
  steering: Steering,
): Promise<string> {
  const { step, task, path } = job;
  const { root } = workspace;

  // An agent's tools take a relative path from the folder in which it works.
  const isAtRoot = relative(root, directory ?? root) === "";
  const shown = (file: string): string => (isAtRoot ? file : join(root, file));

  const lines = [`${STEPS[step].instruction} ${shown(path)}`, "", shortened(task.text), ""];
  if (!isAtRoot) lines.push(`The project's root is ${root}. Give absolute paths in your return.`);

  // A revision replaces the plan before it, and an agent that read both might follow the wrong one.
  const latestPlan = task.artifacts.findLast(({ kind }) => kind === "plan");
  const current = task.artifacts.filter((artifact) => artifact.kind !== "plan" || artifact === latestPlan);
  const artifacts = current.map((artifact) => `${shown(artifact.path)} (${artifact.kind})`);
  if (artifacts.length > 0) lines.push(`Read first: ${artifacts.join(", ")}`);

  if (step === "plan") lines.push("Head each phase `### Phase <n>: <title> [NOT STARTED]`.");
  if (job.earlierPlan) lines.push(...revisionLines(shown(job.earlierPlan.path), job.phases));
  if (step === "implement") lines.push(...implementationLines(job));
  lines.push("Do not commit, and do not edit TODO.md, state.json or status markers: iDumb does that.");

  const errors = await errorsOfTask(workspace, task);
  if (errors) {
    lines.push("The task is done when a rebuild shows these gone, and no new error:");
    lines.push(...groupLines(errors.book, errors.group, MAX_ERRORS));
  }

  lines.push(...steeringLines(task, steering));
  return escapeMarkers(lines.join("\n"));
}

/** These come last, so that nothing of iDumb's can be taken for the user's words. */
function steeringLines(task: Task, { words, chat = [] }: Steering): string[] {
  const lines: string[] = [];

  const remarks = remarksAbout(task, chat);
  if (remarks.length > 0) {
    lines.push("", "The user said this in the chat, oldest first. Heed what bears on the task; the later remark wins:");
    lines.push(...remarks);
  }

  if (words) lines.push("", "The user's words for this run, which overrule the task's text and any plan:", words);
  return lines;
}

function revisionLines(path: string, phases: readonly Phase[]): string[] {
  const lines = [`Revise the existing plan, ${path}: leave that file alone, and write the whole revised plan.`];
  lines.push(...phases.map(phaseLine));

  if (phases.some(({ status }) => status === "completed")) {
    lines.push("Keep each COMPLETED phase, with its number and its title. To change its work, add a new phase.");
  }
  return lines;
}

function shortened(text: string): string {
  return text.length > MAX_TASK_CHARS ? `${text.slice(0, MAX_TASK_CHARS)}\n[The rest is in TODO.md.]` : text.trim();
}

function implementationLines({ task, phases }: StepJob): string[] {
  const lines = phases.map(phaseLine);

  const next = firstUnfinished(phases);
  if (next) {
    const call = `idumb_todo {action: "phase", number: "${task.number}", phase: "<n>"}`;
    lines.push(`Start at phase ${next.number}. After each phase, call ${call}, or it stays unfinished.`);
  }
  if (task.subtasks.length > 0) {
    lines.push('Tick each subtask with idumb_todo {action: "set", number: "<n.m>", status: "completed"}.');
  }

  lines.push("List in `artifacts` each file that a script of yours wrote, or it is left out of the commit.");
  lines.push("iDumb runs the project's check when you report success. Report partial if work is left.");
  return lines;
}
