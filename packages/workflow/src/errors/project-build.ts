import { escapeMarkers, Refusal } from "@idumb/core";
import type { WorkflowContext } from "../context.js";
import { interrupted, type Refused, refused, unavailable } from "../refused.js";
import { runBuild } from "./build/index.js";
import { isOpen } from "./registry/book.js";
import { ErrorRegistry } from "./registry/index.js";
import { type BuildReport, isTestRunner } from "./report.js";

/** Runs the build that the project's settings name, or else the one that is detected. */
export async function buildProject({ workspace, signal, onProgress }: WorkflowContext): Promise<BuildReport> {
  const { command, timeoutSeconds } = workspace.settings.errors;
  const { errors } = await new ErrorRegistry(workspace).read();

  return runBuild(workspace.root, {
    command,
    // A build alone could never resolve a failing test.
    withTests: errors.some((error) => isOpen(error) && isTestRunner(error.checker)),
    timeoutMs: timeoutSeconds * 1000,
    signal,
    onStart: () => onProgress?.("Building…"),
    onLine: onProgress,
  });
}

/** Why a build says nothing about the project's errors. Undefined for a build whose report can be trusted. */
export function buildFaultOf({ ending, command, diagnostics, tail }: BuildReport): Refused | undefined {
  if (ending === "none") {
    const reason = "No build was found for lake, tsc, cargo or go, and no tests.";
    return refused(
      new Refusal("TOOL_UNAVAILABLE", reason, "The user can name one with `idumb config errors.command <command>`."),
    );
  }
  if (ending === "missing") return refused(unavailable(command, "errors.command"));
  if (ending === "aborted") return refused(interrupted(command));

  const output = escapeMarkers(tail) || "(nothing)";
  if (ending === "timeout") {
    const reason = `\`${command}\` ran out of time. Nothing was resolved.`;
    const next = `The user can allow more time with \`idumb config errors.timeoutSeconds <n>\`. Its output ends:\n${output}`;
    return { ...refused(new Refusal("TIMEOUT", reason, next), output), isTimeout: true };
  }

  const hasErrors = diagnostics.some(({ severity }) => severity === "error");
  if (ending === "passed" || hasErrors) return undefined;

  const reason = `\`${command}\` failed, and no error could be read from it. Nothing was resolved.`;
  return refused(new Refusal("BUILD_ERROR", reason, `Mend what it says. Its output ends:\n${output}`), output);
}
