import { writeFileSync } from "node:fs";
import type { JobOutcome } from "@idumb/engine";

/** `idumb run` starts OpenCode with a file's path in this variable, and reads how the step ended from that file. */
export const STEP_REPORT_VARIABLE = "IDUMB_STEP_REPORT";
/** The words for the step travel in this one, since OpenCode adds quotes to arguments and Windows gives them to a shell. */
export const STEP_WORDS_VARIABLE = "IDUMB_STEP_WORDS";

export function isStartedByIdumbRun(): boolean {
  return Boolean(process.env[STEP_REPORT_VARIABLE]);
}

/** Does nothing unless `idumb run` started this process. */
export function reportStep(outcome: JobOutcome): void {
  const path = process.env[STEP_REPORT_VARIABLE];

  if (path) writeFileSync(path, JSON.stringify(outcome));
}

/** A step's arguments, followed by the words that `idumb run` was given. */
export function withScriptWords(line: string): string {
  const words = isStartedByIdumbRun() ? process.env[STEP_WORDS_VARIABLE] : undefined;

  return words ? `${line} ${words}` : line;
}
