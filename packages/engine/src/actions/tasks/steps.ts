import { escapeMarkers, excerpt, IdumbError } from "@idumb/core";
import { agentFor, prepareStep, STEPS, type Step, type Task } from "@idumb/workflow";
import type { Context, Delegate, Outcome } from "../context.js";
import { titleOf } from "./board.js";

const MAX_WORDS_CHARS = 20_000;

/** What `/research`, `/plan` and `/implement` do. Nothing changes until the delegation starts. */
export async function requestStep(context: Context, step: Step, number: number, words = ""): Promise<Outcome> {
  if (words.length > MAX_WORDS_CHARS) {
    throw new IdumbError(
      "refused",
      "The words are over the limit of 20,000 characters. Put them in a file, and name it.",
    );
  }

  const { job } = await prepareStep(context, step, number);

  // A host may show only the description of what the user typed.
  const steering = words.trim() && `: ${escapeMarkers(excerpt(words, 60))}`;

  const delegate: Delegate = {
    agent: specialistFor(context, step, job.task) ?? STEPS[step].agent,
    description: `${step} ${titleOf(job.task)}${steering}`,
    // A host may expand each `@name` in a prompt, so the task and the user's words reach the child in its brief.
    prompt: `${step} task ${number}`,
    job: { kind: "step", step, task: number, ...(steering && { words }) },
  };
  return { text: "", delegate };
}

/** The agent for the task's language, if there is one and the host has it. */
export function specialistFor({ workspace, hasAgent }: Context, step: Step, task: Task): string | undefined {
  const agent = agentFor(step, task.language, workspace.settings.languages);

  return agent && hasAgent?.(agent) ? agent : undefined;
}
