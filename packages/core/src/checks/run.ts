import { stripVTControlCharacters } from "node:util";
import { type RunOptions, type RunResult, runProgram, runShell } from "../process/run.js";
import { type Check, detectCheck } from "./detect.js";

export interface CheckResult {
  verdict: "passed" | "failed" | "timeout" | "aborted" | "missing" | "none";
  command: string;
  output: string;
}

const HEAD_CHARS = 800;
const TAIL_CHARS = 3200;
const RAW_CHARS = 64_000;
const SHELL_NOT_FOUND = process.platform === "win32" ? 9009 : 127;

/** Runs `command`, a string in a shell, or else the detected one. An empty command means none. Never rejects. */
export async function runCheck(
  root: string,
  options: { command?: string | Check | undefined; timeoutMs: number; signal?: AbortSignal | undefined },
): Promise<CheckResult> {
  const detected = typeof options.command === "string" ? undefined : (options.command ?? detectCheck(root));
  const command = detected ? [detected.program, ...detected.args].join(" ") : String(options.command ?? "").trim();
  if (!command) return { verdict: "none", command, output: "" };

  let start = "";
  const settings: RunOptions = {
    cwd: root,
    timeoutMs: options.timeoutMs,
    ...(options.signal && { signal: options.signal }),
    env: { CI: "1", NO_COLOR: "1", FORCE_COLOR: undefined },
    mayRunLong: true,
    maxChars: RAW_CHARS,
    onOutput: (chunk) => {
      if (start.length < RAW_CHARS) start += chunk;
    },
  };
  const result = await (detected ? runProgram(detected.program, detected.args, settings) : runShell(command, settings));
  return { verdict: verdictOf(result, detected ? undefined : command), command, output: shorten(start, result.output) };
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

function shorten(start: string, end: string): string {
  const tail = plain(end);
  if (start.length < RAW_CHARS && tail.length <= HEAD_CHARS + TAIL_CHARS) return tail;
  const cut = `${plain(start).slice(0, HEAD_CHARS)}\n[… output left out …]\n${tail.slice(-TAIL_CHARS)}`;
  return cut.replace(/\p{Surrogate}/gu, "");
}

function plain(text: string): string {
  return stripVTControlCharacters(text)
    .replace(/\r\n?/g, "\n")
    .replace(/[^\P{Cc}\n\t]/gu, "")
    .trim();
}
