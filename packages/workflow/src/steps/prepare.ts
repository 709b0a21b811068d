import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { Refusal } from "@idumb/core";
import type { ChangeResult } from "../board/types.js";
import { assertCheckCanRun } from "../completion/check.js";
import type { WorkflowContext } from "../context.js";
import type { Step } from "../languages.js";
import type { Task } from "../todo/types.js";
import { briefOf } from "./brief.js";
import { LAST_ATTEMPT, STEPS, type Steering, type StepJob } from "./table.js";

/** Checks that a step can begin, and writes its agent's brief. Throws a Refusal if it cannot, and changes nothing. */
export async function prepareStep(
  context: WorkflowContext,
  step: Step,
  number: number,
  steering: Steering = {},
): Promise<{ job: StepJob; brief: string }> {
  const { workspace, board } = context;
  const task = await board.get(number);

  await board.assertChange(number, { by: "agent", status: "in_progress" });
  await assertUnblocked(context, task);
  if (step === "implement") {
    await assertNoOpenTasksBelow(context, task);
    await assertCheckCanRun(context, task);
  }

  const folder = board.folderOf(task);
  const path = unusedArtifactPath(workspace.root, folder, step);
  const plan = await board.planOf(task);

  const job: StepJob = { step, task, phases: plan?.phases ?? [], folder, path };
  if (step === "plan" && plan) {
    job.earlierPlan = { path: plan.path, text: await readFile(join(workspace.root, plan.path), "utf8") };
  }

  return { job, brief: await briefOf(context, job, steering) };
}

/** Marks the task in progress, and clears what an earlier attempt wrote about its end. */
export function startStep({ board }: WorkflowContext, { task }: StepJob): Promise<ChangeResult> {
  return board.change(task.number, { by: "agent", status: "in_progress", fields: { [LAST_ATTEMPT]: undefined } });
}

async function assertUnblocked({ board }: WorkflowContext, task: Task): Promise<void> {
  const blockers = await board.blockersOf(task);
  if (blockers.length === 0) return;

  const reason = `Task ${task.number} waits for: ${blockers.join("; ")}.`;
  throw new Refusal("BROKEN_LINK", reason, "Finish those first, or edit its Dependencies line.");
}

async function assertNoOpenTasksBelow({ board }: WorkflowContext, task: Task): Promise<void> {
  const children = await board.openChildrenOf(task);
  const numbers = children.filter(({ level }) => level !== "subtask").map(({ number }) => number);
  if (numbers.length === 0) return;

  const reason = `Task ${task.number} has open tasks of its own: ${numbers.join(", ")}.`;
  throw new Refusal("BROKEN_LINK", reason, "Run /implement on each of them first.");
}

function unusedArtifactPath(root: string, folder: string, step: Step): string {
  const { subfolder, fileStem } = STEPS[step];

  for (let version = 1; ; version++) {
    const path = `${folder}/${subfolder}/${fileStem}-${String(version).padStart(3, "0")}.md`;
    if (!existsSync(join(root, path))) return path;
  }
}
