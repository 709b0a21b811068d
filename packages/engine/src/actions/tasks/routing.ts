import { stepOfAgent } from "@idumb/workflow";
import type { Context } from "../context.js";
import { activeTask, tasksInProgress } from "./board.js";
import { specialistFor } from "./steps.js";

const TASK_MENTION = /\btask\s{1,3}#?(\d+)/i;

/**
 * The agent for the task's language, when a delegation names a generic agent.
 * The task is the one in progress that the delegation mentions, or else the session's own.
 */
export async function specialistForDelegation(
  context: Context,
  { agent, description, prompt }: { agent: string; description: string; prompt: string },
): Promise<string | undefined> {
  const step = stepOfAgent(agent);
  if (!step) return undefined;

  const mentioned = Number(TASK_MENTION.exec(`${description} ${prompt}`)?.[1]);
  const tasks = await tasksInProgress(context);
  const task = tasks.find(({ number }) => number === mentioned) ?? (await activeTask(context));

  return task && specialistFor(context, step, task);
}
