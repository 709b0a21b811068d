import type { Settings } from "@idumb/core";
import { type Call, exitProvesSuccess, type Step } from "@idumb/enforcement";
import type { CheckRun } from "../session-state.js";

/** The call's command, if it runs a test or a build. */
export function checkIn(call: Call | undefined, { workflow, errors }: Settings): CheckRun | undefined {
  if (!call?.command) return undefined;
  const { command, acts } = call;

  const configured = [workflow.checkCommand, errors.command].flatMap((check) => check || []);
  const isConfigured = (spelling: string): boolean =>
    configured.some((check) => `${spelling} `.startsWith(`${check} `));
  const isCheck = ({ kind, spellings }: Pick<Step, "kind" | "spellings">): boolean =>
    kind === "check" || spellings.some(isConfigured);

  if (acts.some(isCheck)) return { command, isMasked: !exitProvesSuccess(command, isCheck) };

  // The user's own line, made of programs that iDumb does not know, is the check as a whole.
  return configured.includes(command.trim()) ? { command, isMasked: false } : undefined;
}
