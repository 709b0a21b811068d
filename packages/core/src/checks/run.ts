import { join } from "node:path";
import { type RunOptions, type RunResult, runProgram, runShell } from "../process/run.js";
import type { Check, ProjectCheck } from "./check.js";
import { detectChecks } from "./detect.js";
import { OutputExcerpt } from "./output-excerpt.js";

export interface CheckResult {
  verdict: "passed" | "failed" | "timeout" | "aborted" | "missing" | "none";
  command: string;
  output: string;
}

export interface CheckLimits {
  timeoutMs: number;
  signal?: AbortSignal | undefined;
}

/** A command line that the user wrote. */
interface ShellCheck {
  shellCommand: string;
  folder: string;
  /** Takes the place of PATH. */
  searchPath?: string;
  /** Tells the user where it comes from. */
  note?: string;
}

export type Runnable = ProjectCheck | ShellCheck;

const MAX_NAMED = 5;
const STDERR_CHARS = 64_000;
const SHELL_NOT_FOUND = process.platform === "win32" ? 9009 : 127;

/** Runs `command`, a string in a shell, or else the detected checks. An empty command means none. Never rejects. */
export async function runCheck(
  root: string,
  { command, ...limits }: { command?: string | Check | undefined; timeoutMs: number; signal?: AbortSignal | undefined },
): Promise<CheckResult> {
  if (command === undefined) return runAll(root, detectChecks(root), limits);

  const given = typeof command === "string" ? { shellCommand: command } : command;
  return runAll(root, [{ ...given, folder: "." }], limits);
}

/** Runs commands in turn, within one time limit. The result is that of the first that does not pass. */
export async function runAll(root: string, all: readonly Runnable[], limits: CheckLimits): Promise<CheckResult> {
  const runnables = all.filter((runnable) => commandOf(runnable) !== "");
  const deadline = performance.now() + limits.timeoutMs;
  let last: CheckResult = { verdict: "none", command: "", output: "" };

  for (const runnable of runnables) {
    last = await runOne(root, runnable, { ...limits, timeoutMs: Math.max(deadline - performance.now(), 0) });
    if (last.verdict !== "passed") return last;
  }

  const named = runnables.slice(0, MAX_NAMED).map(labelOf).join("; ");
  const more = runnables.length > MAX_NAMED ? `; and ${runnables.length - MAX_NAMED} more` : "";
  return { ...last, command: named + more };
}

/** The command as the user is told of it. */
export function labelOf(runnable: Runnable): string {
  const place = runnable.folder === "." ? undefined : `in ${runnable.folder}`;
  const remarks = [place, "note" in runnable ? runnable.note : undefined].filter(Boolean);

  return remarks.length > 0 ? `${commandOf(runnable)} (${remarks.join(", ")})` : commandOf(runnable);
}

function commandOf(runnable: Runnable): string {
  return "program" in runnable ? [runnable.program, ...runnable.args].join(" ") : runnable.shellCommand.trim();
}

async function runOne(root: string, runnable: Runnable, { timeoutMs, signal }: CheckLimits): Promise<CheckResult> {
  const searchPath = "searchPath" in runnable ? runnable.searchPath : undefined;

  const excerpt = new OutputExcerpt();
  const options: RunOptions = {
    cwd: join(root, runnable.folder),
    timeoutMs,
    ...(signal && { signal }),
    env: { CI: "1", NO_COLOR: "1", FORCE_COLOR: undefined, ...(searchPath && { PATH: searchPath }) },
    mayRunLong: true,
    maxChars: STDERR_CHARS,
    onOutput: (chunk, stream) => excerpt.add(chunk, stream),
  };

  const isProgram = "program" in runnable;
  const command = commandOf(runnable);
  const result = await (isProgram ? runProgram(runnable.program, runnable.args, options) : runShell(command, options));

  const verdict = verdictOf(result, isProgram ? undefined : command);

  // A program that could not start has printed nothing, and the result holds the cause.
  const output = result.ending === "missing" ? result.output : excerpt.finish();
  return { verdict, command: labelOf(runnable), output };
}

function verdictOf({ ending, code, stderr }: RunResult, shellCommand: string | undefined): CheckResult["verdict"] {
  if (ending !== "exited") return ending;
  if (code === 0) return "passed";
  // A script that runs and then fails to find something exits with the same code, and that is a failure.
  const program = shellCommand?.split(/\s+/).find((word) => !word.includes("="));
  const complaints = [`${program}: not found`, `${program}: command not found`, `${program}: No such`, `'${program}'`];
  const isMissing = program && code === SHELL_NOT_FOUND && complaints.some((text) => stderr.includes(text));
  return isMissing ? "missing" : "failed";
}
