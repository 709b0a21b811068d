import type { Step } from "../languages.js";
import type { Artifact, Phase, Task } from "../todo/types.js";

interface StepDefinition {
  /** Does the step, unless the task's language has an agent of its own. */
  agent: string;
  /** The task's status once the step has succeeded. */
  doneStatus: string;
  artifactKind: Artifact["kind"];
  /** The artifact goes to `<task's folder>/<subfolder>/<fileStem>-<version>.md`. */
  subfolder: string;
  fileStem: string;
  /** Opens the brief, and is followed by the artifact's path. */
  instruction: string;
}

export const STEPS: Readonly<Record<Step, StepDefinition>> = {
  research: {
    agent: "idumb-research-synthesizer",
    doneStatus: "researched",
    artifactKind: "report",
    subfolder: "reports",
    fileStem: "research",
    instruction: "Research this task, and write your report to",
  },
  plan: {
    agent: "idumb-planner",
    doneStatus: "planned",
    artifactKind: "plan",
    subfolder: "plans",
    fileStem: "implementation",
    instruction: "Plan this task, and write the plan to",
  },
  implement: {
    agent: "idumb-builder",
    doneStatus: "completed",
    artifactKind: "summary",
    subfolder: "summaries",
    fileStem: "implementation",
    instruction: "Implement this task, and write a short summary to",
  },
};

/** The field of a task that says why a step left it in progress. */
export const LAST_ATTEMPT = "Last attempt";

/** One step of one task, checked and ready for its agent. It is plain data. */
export interface StepJob {
  step: Step;
  /** The task and its plan's phases, as they were before the step. */
  task: Task;
  phases: readonly Phase[];
  /** The plan that `/plan` is to revise, as it was before the step. */
  earlierPlan?: { path: string; text: string } | undefined;
  /** The task's folder, relative to the root. */
  folder: string;
  /** The artifact that the agent is asked to write, relative to the root. */
  path: string;
}

/** What the user has said, beyond the task's own text. */
export interface Steering {
  /** What followed the task's number in the command. */
  words?: string | undefined;
  /** The messages that they typed in the chat, oldest first. */
  chat?: readonly string[] | undefined;
}

/** What the agent of a step has reported. */
export interface StepAnswer {
  status: "success" | "partial" | "failure" | "interrupted";
  code?: string | undefined;
  summary: string;
  /** The files that it says it wrote. */
  artifactPaths: readonly string[];
  /** A list of phase numbers, or a count. It comes from a model, so it may be anything. */
  phasesCompleted?: unknown;
}
