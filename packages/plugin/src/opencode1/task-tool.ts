import type { HostClient } from "./client.js";
import type { Config, Part } from "./types.js";

const TASK =
  /^<task id="([^"]+)" state="(\w+)">\n(?:<summary>[\s\S]*?<\/summary>\n)?<task_(?:result|error)>\n([\s\S]*)\n<\/task_(?:result|error)>\n<\/task>/;
const REFUSED = "idumb-refused\n";
const REFUSED_ERROR = /^Tool execution failed: Unknown agent type: idumb-refused\n([\s\S]*) is not a valid agent type$/;

export interface TaskOutput {
  child: string;
  state: "running" | "completed" | "error";
  text: string;
}

export function parseTaskOutput(output: string): TaskOutput | undefined {
  const [, child, state, text = ""] = TASK.exec(output) ?? [];
  return child ? { child, state: state as TaskOutput["state"], text } : undefined;
}

export function taskOutput({ child, state, text }: TaskOutput): string {
  const tag = state === "error" ? "task_error" : "task_result";
  return `<task id="${child}" state="${state}">\n<${tag}>\n${text}\n</${tag}>\n</task>`;
}

/** What was added behind a `taskOutput`. */
export function afterTaskOutput(text: string): string {
  return text.slice(text.lastIndexOf("</task>") + "</task>".length);
}

/** Throwing would jam a subtask's session for good. An agent that does not exist only fails the call. */
export function refuseSubtask(args: Record<string, unknown>, message: string): void {
  args.subagent_type = REFUSED + message;
}

/** The refusal inside the error that `refuseSubtask` causes. */
export function subtaskRefusalIn(error = ""): string | undefined {
  return REFUSED_ERROR.exec(error)?.[1];
}

/** Whether a subtask command only asks for a clean context, as the host's own `/review` does. */
export function forksOwnAgent(args: Record<string, unknown>, config: Config): boolean {
  const agent = config.command?.[String(args.command)]?.agent;
  return agent === undefined || agent === "build" || agent === "plan";
}

export function withError(part: Part, error: string): Part {
  const { input = {}, metadata, time } = part.state ?? {};
  const start = time?.start ?? Date.now();
  return { ...part, state: { status: "error", error, input, metadata, time: { start, end: time?.end ?? start } } };
}

/** The host runs an unanswered subtask again at the next message, unless its part has become text. */
export async function defuseSubtask(client: HostClient, session: string, partId: string, error: string): Promise<void> {
  const messages = await client.messages(session, 20);
  const answer = messages.find(({ parts }) => parts.some(({ id }) => id === partId));
  if (!answer || answer.info.finish) return;
  const question = messages.find(({ info }) => info.id === answer.info.parentID);
  for (const { id, sessionID, messageID, type, description } of question?.parts ?? []) {
    const text = `(This command was interrupted: ${description})`;
    if (type === "subtask") await client.updatePart({ id, sessionID, messageID, type: "text", text, synthetic: true });
  }
  for (const part of answer.parts) if (part.id === partId) await client.updatePart(withError(part, error));
}
