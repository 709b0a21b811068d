import { basename } from "node:path";
import { type RunOptions, runProgram, runShell } from "@idumb/core";
import type { BuildReport } from "../report.js";
import { Collector } from "./collector.js";
import { detectBuild } from "./detect.js";

interface BuildOptions {
  /** From the user's settings; it gets the shell. A blank one counts as none. */
  command?: string | undefined;
  timeoutMs: number;
  signal?: AbortSignal | undefined;
  /** Not called when there is no build to run. */
  onStart?: () => void;
  onLine?: (line: string) => void;
}

const SHELL_NOT_FOUND = 127;

export async function runBuild(
  root: string,
  { command, timeoutMs, signal, onStart, onLine }: BuildOptions,
): Promise<BuildReport> {
  const collector = new Collector(root);
  const streams = { stdout: collector.open(onLine), stderr: collector.open(onLine) };
  const options: RunOptions = {
    cwd: root,
    timeoutMs,
    ...(signal && { signal }),
    mayRunLong: true,
    maxChars: 4000,
    onOutput: (chunk, stream) => streams[stream].write(chunk),
  };
  const found = command?.trim() ? undefined : detectBuild(root);
  const label = found ? [basename(found.program), ...found.args].join(" ") : command?.trim();
  if (!label) return collector.report("", "none");
  onStart?.();
  const result = await (found ? runProgram(found.program, found.args, options) : runShell(label, options));
  if (result.ending === "missing") streams.stderr.write(result.stderr);
  streams.stdout.end();
  streams.stderr.end();
  if (result.ending !== "exited") return collector.report(label, result.ending);
  if (result.code === null) return collector.report(label, "aborted");
  if (result.code === SHELL_NOT_FOUND) return collector.report(label, "missing");
  // A pipe such as `| tee log` hides the compiler's exit code.
  const failed = collector.report(label, "failed");
  const hasErrors = failed.diagnostics.some(({ severity }) => severity === "error");
  return result.code !== 0 || hasErrors ? failed : collector.report(label, "passed");
}
