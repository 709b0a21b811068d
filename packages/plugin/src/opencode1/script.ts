import type { JobOutcome } from "@idumb/engine";
import { reportStep } from "../shared/step-report.js";

/** `opencode run --command`: a script runs one command, reads what is printed, and goes by the exit code. */
export interface Script {
  hasFailed: boolean;
  /** The command has been answered, so the request that the host makes next is to be stopped. */
  isAnswered: boolean;
}

/** Only `opencode run` has this option, and its plugins run in its own process. */
export function currentScript(): Script | undefined {
  const runsCommand = process.argv.some((word) => word === "--command" || word.startsWith("--command="));
  return runsCommand ? { hasFailed: false, isAnswered: false } : undefined;
}

export function endScript(script: Script, outcome: JobOutcome): void {
  script.hasFailed = !outcome.isSuccess;
  reportStep(outcome);
}

/** The host prints no message that a plugin posts. */
export function printAnswer(text: string, isError: boolean): void {
  (isError ? process.stderr : process.stdout).write(`${text}\n`);
}
