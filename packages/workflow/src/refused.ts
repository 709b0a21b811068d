import { Refusal } from "@idumb/core";

/** A refusal that may rest on what a check or a build printed. */
export interface Refused {
  kind: "refused";
  refusal: Refusal;
  /** What the check or build printed, with iDumb's markers escaped. Empty when there is nothing to show. */
  output: string;
  /** The check or build used up its whole time limit. */
  isTimeout?: boolean;
}

export function refused(refusal: Refusal, output = ""): Refused {
  return { kind: "refused", refusal, output };
}

/** `setting` is the one with which the user can name another command. */
export function unavailable(command: string, setting: string): Refusal {
  const next = /^lake\b/.test(command)
    ? "Ask the user to install Lean with elan (https://lean-lang.org/install), and to restart OpenCode with lake on the PATH."
    : `Ask the user to install it, or to set ${setting}.`;

  return new Refusal("TOOL_UNAVAILABLE", `\`${command}\` cannot be started.`, next);
}

export function interrupted(command: string): Refusal {
  return new Refusal("INTERRUPTED", `\`${command}\` was stopped.`, "Wait for the user.");
}
