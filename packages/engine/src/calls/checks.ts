import type { Settings } from "@idumb/core";
import type { Call } from "@idumb/enforcement";
import type { CheckRun } from "../session-state.js";

/** The call's command, if it runs a test or a build. */
export function checkIn(call: Call | undefined, { workflow, errors }: Settings): CheckRun | undefined {
  if (!call?.command) return undefined;
  const { command, acts } = call;

  const configured = [workflow.checkCommand, errors.command].flatMap((check) => check || []);
  if (configured.includes(command.trim())) return { command, isMasked: false };

  const isConfigured = (spelling: string): boolean =>
    configured.some((check) => `${spelling} `.startsWith(`${check} `));
  const at = acts.findLastIndex(({ kind, spellings }) => kind === "check" || spellings.some(isConfigured));
  if (at < 0) return undefined;

  const isFollowed = acts.slice(at + 1).some(({ words }) => words.length > 0);
  return { command, isMasked: isFollowed && /[|;\n]/.test(command) && !command.includes("pipefail") };
}
