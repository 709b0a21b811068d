import { agentFor, prepareStep, STEPS, type Step, type Task } from "@idumb/workflow";
import type { Context, Delegate, Outcome } from "../context.js";
import { titleOf } from "./board.js";

/** What `/research`, `/plan` and `/implement` do. Nothing changes until the delegation starts. */
export async function requestStep(context: Context, step: Step, number: number): Promise<Outcome> {
  const { job } = await prepareStep(context, step, number);

  const delegate: Delegate = {
    agent: specialistFor(context, step, job.task) ?? STEPS[step].agent,
    description: `${step} ${titleOf(job.task)}`,
    // A host may expand each `@name` in a prompt, so the task's own text reaches the child in its brief.
    prompt: `${step} task ${number}`,
    job: { kind: "step", step, task: number },
  };
  return { text: "", delegate };
}

/** The agent for the task's language, if there is one and the host has it. */
export function specialistFor({ workspace, hasAgent }: Context, step: Step, task: Task): string | undefined {
  const agent = agentFor(step, task.language, workspace.settings.languages);

  return agent && hasAgent?.(agent) ? agent : undefined;
}
