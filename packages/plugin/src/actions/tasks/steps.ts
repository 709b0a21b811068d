import { existsSync } from "node:fs";
import { join } from "node:path";
import { escapeMarkers, Refusal } from "@idumb/core";
import { type Artifact, agentFor, markerOf, type Phase, type Task } from "@idumb/workflow";
import type { Context, Outcome } from "../context.js";
import { groupLines } from "../errors/build.js";
import { groupOf } from "../errors/group-task.js";
import { boardOf, titleOf } from "./board.js";
import { assertTools } from "./verify.js";

const MAX_TASK_TEXT = 20_000;

export const STEPS = {
  research: {
    agent: "idumb-research-synthesizer",
    done: "researched",
    kind: "report",
    file: "reports/research",
    ask: "Research this task, and write your report to",
  },
  plan: {
    agent: "idumb-planner",
    done: "planned",
    kind: "plan",
    file: "plans/implementation",
    ask: "Plan this task, and write the plan to",
  },
  implement: {
    agent: "idumb-builder",
    done: "completed",
    kind: "summary",
    file: "summaries/implementation",
    ask: "Implement this task, and write a short summary to",
  },
} as const satisfies Record<string, { agent: string; done: string; kind: Artifact["kind"]; file: string; ask: string }>;
export type StepName = keyof typeof STEPS;

/** One step of one task, checked and ready to hand to its agent. */
export interface Job {
  step: StepName;
  task: Task;
  /** Those of its plan, before the step. */
  phases: readonly Phase[];
  /** The task's folder, and the artifact to write in it. */
  folder: string;
  path: string;
  brief: string;
}

/** What `/research`, `/plan` and `/implement` do. Nothing changes until the delegation starts. */
export async function requestStep(context: Context, step: StepName, number: number): Promise<Outcome> {
  const { task } = await prepareJob(context, step, number);
  const agent = specialistFor(context, step, task) ?? STEPS[step].agent;
  // The host expands each `@name` in a prompt, so the task's own text reaches the child another way.
  const prompt = `${step} task ${number}`;
  return { text: "", delegate: { agent, description: `${step} ${titleOf(task)}`, prompt } };
}

/** The agent for the task's language, if there is one and the host has it. */
export function specialistFor({ workspace, hasAgent }: Context, step: StepName, task: Task): string | undefined {
  const agent = agentFor(step, task.language, workspace.settings.languages);
  return agent && hasAgent?.(agent) ? agent : undefined;
}

/** The step that `requestStep` asked for with this prompt. */
export function stepIn(prompt: unknown): [StepName, number] | undefined {
  const [, step, number] = /^(research|plan|implement) task (\d+)$/.exec(String(prompt)) ?? [];
  return step ? [step as StepName, Number(number)] : undefined;
}

export async function prepareJob(context: Context, step: StepName, number: number): Promise<Job> {
  const { workspace } = context;
  const board = boardOf(workspace);
  const task = await board.get(number);
  await board.assertChange(number, { by: "agent", status: "in_progress" });
  const blockers = await board.blockersOf(task);
  if (blockers.length > 0) {
    throw new Refusal(
      "BROKEN_LINK",
      `Task ${number} waits for: ${blockers.join("; ")}.`,
      "Finish those first, or edit its Dependencies line.",
    );
  }
  const children = (await board.openChildrenOf(task)).filter(({ level }) => level !== "subtask");
  if (step === "implement" && children.length > 0) {
    const reason = `Task ${number} has open tasks of its own: ${children.map((child) => child.number).join(", ")}.`;
    throw new Refusal("BROKEN_LINK", reason, "Run /implement on each of them first.");
  }
  if (step === "implement") await assertTools(context, task);
  const folder = board.folderOf(task);
  const pathOf = (version: number): string => `${folder}/${STEPS[step].file}-${String(version).padStart(3, "0")}.md`;
  let version = 1;
  while (existsSync(join(workspace.root, pathOf(version)))) version++;
  const path = pathOf(version);
  const phases = (await board.planOf(task))?.phases ?? [];
  const brief = [briefOf(step, task, path, phases)];
  const errors = await groupOf(workspace, task);
  if (errors)
    brief.push(
      "The task is done when a rebuild shows these gone, and no new error:",
      ...groupLines(errors.book, errors.group, 40),
    );
  return { step, task, phases, folder, path, brief: escapeMarkers(brief.join("\n")) };
}

export function firstUnfinished(phases: readonly Phase[]): Phase | undefined {
  return phases.find(({ status }) => status !== "completed" && status !== "abandoned");
}

function briefOf(step: StepName, task: Task, path: string, phases: readonly Phase[]): string {
  const { number, artifacts, subtasks, text } = task;
  const next = firstUnfinished(phases);
  const implementing = [
    ...phases.map((phase) => `Phase ${phase.number}: ${phase.title} [${markerOf(phase.status)}]`),
    next &&
      `Start at phase ${next.number}. After each phase, call idumb_todo {action: "phase", number: "${number}", phase: "<n>"}.`,
    subtasks.length > 0 && 'Tick each subtask with idumb_todo {action: "set", number: "<n.m>", status: "completed"}.',
    "iDumb runs the project's check when you report success. Report partial if work is left.",
  ];
  const lines = [
    `${STEPS[step].ask} ${path}`,
    "",
    text.length > MAX_TASK_TEXT ? `${text.slice(0, MAX_TASK_TEXT)}\n[The rest is in TODO.md.]` : text.trim(),
    "",
    artifacts.length > 0 &&
      `Read first: ${artifacts.map((artifact) => `${artifact.path} (${artifact.kind})`).join(", ")}`,
    step === "plan" && "Head each phase `### Phase <n>: <title> [NOT STARTED]`.",
    ...(step === "implement" ? implementing : []),
    "Do not commit, and do not edit TODO.md, state.json or status markers: iDumb does that.",
  ];
  return lines.filter((line) => typeof line === "string").join("\n");
}
