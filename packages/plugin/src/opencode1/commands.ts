import type { JobRequest } from "@idumb/engine";
import { slashCommands } from "../commands.js";
import { withScriptWords } from "../shared/step-report.js";
import type { Adapter } from "./adapter.js";
import { markAsTemplate } from "./messages.js";
import { endScript } from "./script.js";
import type { Config, Part } from "./types.js";

/**
 * A placeholder that no argument reaches. Without one the host appends the arguments to the template, and then runs
 * any shell substitution in them.
 */
const TEMPLATE = "$999999";

/** A subtask keeps no data of a plugin's, so its job travels in the name of its command. */
const JOB_PREFIX = "idumb:";

/** A user's command of the same name stays. */
export function registerCommands(config: Config): void {
  config.command ??= {};

  for (const [name, group] of slashCommands()) config.command[name] ??= { template: TEMPLATE, description: group.help };
}

/** Runs a command if it is iDumb's. Gives its answer when a throw must keep the host from asking the model. */
export async function runCommand(
  { engine, connection }: Adapter,
  { command, sessionID, arguments: line }: { command: string; sessionID: string; arguments: string },
  parts: Partial<Part>[],
): Promise<string | undefined> {
  markAsTemplate(parts);

  const [, group] = slashCommands().find(([name]) => name === command) ?? [];
  if (!group || connection.config.command?.[command]?.template !== TEMPLATE) return undefined;

  const result = await engine.runCommand(sessionID, group, withScriptWords(line));
  if (result.kind === "answered") {
    const { script } = connection;
    if (!script) return result.text;

    // A throw would make `opencode run` report an unknown error, so the request is stopped instead.
    endScript(script, { isSuccess: !result.isError, text: result.text });
    script.isAnswered = true;
    parts.splice(0, parts.length, { type: "text", text: result.text, ignored: true, synthetic: true });
    return undefined;
  }

  const { agent, description, prompt, job } = result;
  parts.splice(0, parts.length, {
    type: "subtask",
    agent,
    description,
    prompt,
    command: JOB_PREFIX + JSON.stringify(job),
  });
  return undefined;
}

/** The job of a subtask that `runCommand` made. */
export function jobIn(command: unknown): JobRequest | undefined {
  const isJob = typeof command === "string" && command.startsWith(`${JOB_PREFIX}{`);
  return isJob ? JSON.parse(command.slice(JOB_PREFIX.length)) : undefined;
}
