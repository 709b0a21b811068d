import type { Group } from "@idumb/engine";
import { slashCommands } from "../commands.js";
import { isStartedByIdumbRun, reportStep, withScriptWords } from "../shared/step-report.js";
import type { Adapter } from "./adapter.js";
import type { PromptNotes } from "./metadata.js";

/** `opencode run` puts an argument that holds a space in quotes. */
const COMMAND = /^"?\/([\w:]+)(?:\s+([\s\S]*?))?"?$/;
const STEPS = ["research", "plan", "implement"];

/**
 * `opencode run` has no commands, and would hand one to the model as text. Gives what to store with such a prompt:
 * the job of a step that `idumb run` asks for, or else why the command was not run. Other prompts get nothing.
 */
export async function readTypedCommand({ engine }: Adapter, session: string, text: string): Promise<PromptNotes> {
  const [, name = "", line = ""] = COMMAND.exec(text.trim()) ?? [];
  const [, group] = slashCommands().find(([known]) => known === name) ?? [];
  if (!group) return {};

  // "/plan the migration" may well be meant for the model.
  const isStep = STEPS.includes(group.name) && /^#?\d+[.,:]?(?:\s|$)/.test(line);
  if (name === group.name && !isStep) return {};
  if (!isStep || !isStartedByIdumbRun()) return { notRun: whyNotRun(group, line) };

  const result = await engine.runCommand(session, group, withScriptWords(line));
  if (result.kind === "answered") {
    reportStep({ isSuccess: false, text: result.text });
    return { notRun: result.text };
  }

  const { kind: _, ...delegate } = result;
  return { delegate };
}

function whyNotRun({ name, cli }: Group, line: string): string {
  const problem = "OpenCode 2 runs no slash command that comes as text, as from `opencode run`.";

  if (STEPS.includes(name)) return `${problem} Use: idumb run ${name} ${line || "<n>"}`;
  return cli === false
    ? `${problem} Use it in the terminal interface.`
    : `${problem} Use: idumb ${name} ${line}`.trim();
}
