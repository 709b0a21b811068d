import { IdumbError, messageOf, Refusal } from "@idumb/core";
import type { Delegate } from "../actions/context.js";
import { parseSlash } from "../commands/slash.js";
import type { Group } from "../commands/spec.js";
import { progressToasts } from "../progress.js";
import { announce, type Runtime } from "../runtime.js";
import { contextOf } from "../session-context.js";

export type CommandResult =
  /** The user has been shown `text`, and the model must not be asked. */
  | { kind: "answered"; text: string; isError: boolean }
  /** The adapter is to have this work done, as a call that it reports to `beforeTool` with its job. */
  | ({ kind: "delegate" } & Delegate);

/** The user typed one of iDumb's slash commands, followed by `line`. */
export async function runCommand(
  runtime: Runtime,
  session: string,
  group: Group,
  line: string,
): Promise<CommandResult> {
  const result = await resultOf(runtime, session, group, line).catch(async (error: unknown): Promise<CommandResult> => {
    if (!(error instanceof IdumbError)) runtime.faults.report(`/idumb:${group.name}`, error);
    if (error instanceof Refusal) await announce(runtime, error, session);

    return { kind: "answered", text: messageOf(error), isError: true };
  });

  if (result.kind === "answered") {
    await runtime.faults.attempt(`/idumb:${group.name}`, () => runtime.host.tell(session, result.text, result.isError));
  }
  return result;
}

async function resultOf(runtime: Runtime, session: string, group: Group, line: string): Promise<CommandResult> {
  const { command, input } = parseSlash(group, line);
  const context = await contextOf(runtime, session, "slash");

  const outcome = await command.run(input, { ...context, onProgress: progressToasts(runtime.host) });
  if (outcome.delegate) return { kind: "delegate", ...outcome.delegate };

  const text = input.has("json") ? JSON.stringify(outcome.data ?? null, null, 2) : outcome.text;
  return { kind: "answered", text, isError: false };
}
