import { basename } from "node:path";
import { detectCheck, type RunOptions, type RunResult, runProgram, runShell } from "@idumb/core";
import type { BuildReport } from "../report.js";
import { Collector } from "./collector.js";
import { detectBuild } from "./detect.js";

interface BuildOptions {
  /** From the user's settings; it gets the shell. A blank one counts as none. */
  command?: string | undefined;
  /** With no command, also runs the project's tests. They always stand in for a build that is not found. */
  withTests?: boolean;
  timeoutMs: number;
  signal?: AbortSignal | undefined;
  /** Not called when there is no build to run. */
  onStart?: () => void;
  onLine?: (line: string) => void;
}

interface Step {
  label: string;
  run(options: RunOptions): Promise<RunResult>;
}

const SHELL_NOT_FOUND = 127;

function stepsOf(root: string, { command, withTests }: BuildOptions): Step[] {
  const own = command?.trim();
  if (own) return [{ label: own, run: (options) => runShell(own, options) }];

  const build = detectBuild(root);
  const tests = withTests || !build ? detectCheck(root) : undefined;

  return [build, tests].flatMap((found) => {
    if (!found) return [];

    // Without CI, some test runners wait for changes.
    const env = found === tests ? { CI: "1" } : {};
    const label = [basename(found.program), ...found.args].join(" ");
    return { label, run: (options) => runProgram(found.program, found.args, { ...options, env }) };
  });
}

export async function runBuild(root: string, options: BuildOptions): Promise<BuildReport> {
  const { timeoutMs, signal, onStart, onLine } = options;
  const collector = new Collector(root);
  const steps = stepsOf(root, options);
  if (steps.length === 0) return collector.report("", "none");

  onStart?.();
  const deadline = performance.now() + timeoutMs;
  let hasFailed = false;

  for (const { label, run } of steps) {
    const streams = { stdout: collector.open(onLine), stderr: collector.open(onLine) };
    collector.start(label);

    const result = await run({
      cwd: root,
      timeoutMs: Math.max(deadline - performance.now(), 1),
      ...(signal && { signal }),
      mayRunLong: true,
      maxChars: 4000,
      onOutput: (chunk, stream) => streams[stream].write(chunk),
    });
    if (result.ending === "missing") streams.stderr.write(result.stderr);
    streams.stdout.end();
    streams.stderr.end();

    if (result.ending !== "exited") return collector.report(label, result.ending);
    if (result.code === null) return collector.report(label, "aborted");
    if (result.code === SHELL_NOT_FOUND) return collector.report(label, "missing");
    hasFailed ||= result.code !== 0;
  }

  // A pipe such as `| tee log` hides the compiler's exit code.
  const label = steps.map((step) => step.label).join("; ");
  const failed = collector.report(label, "failed");
  const hasErrors = failed.diagnostics.some(({ severity }) => severity === "error");
  return hasFailed || hasErrors ? failed : collector.report(label, "passed");
}
