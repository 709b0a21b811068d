import { escapeMarkers, excerpt, plural, Refusal } from "@idumb/core";
import {
  type BuildError,
  type BuildReport,
  type ErrorBook,
  type ErrorGroup,
  openErrorsOf,
  runBuild,
} from "@idumb/workflow";
import type { Context } from "../context.js";

/** The field by which a task names its group. */
export const GROUP_FIELD = "Error group";

export function buildProject({ workspace, signal, onProgress }: Context): Promise<BuildReport> {
  const { command, timeoutSeconds } = workspace.settings.errors;
  const onStart = (): void => onProgress?.("Building…");
  return runBuild(workspace.root, { command, timeoutMs: timeoutSeconds * 1000, signal, onStart, onLine: onProgress });
}

export function unavailable(command: string, setting: string): Refusal {
  const next = /^lake\b/.test(command)
    ? "Ask the user to install Lean with elan (https://lean-lang.org/install), and to restart OpenCode with lake on the PATH."
    : `Ask the user to install it, or to set ${setting}.`;
  return new Refusal("TOOL_UNAVAILABLE", `\`${command}\` cannot be started.`, next);
}

/** Why a build says nothing about the errors, if so. */
export function faultOf({ ending, command, diagnostics, tail }: BuildReport): Refusal | undefined {
  if (ending === "none") {
    return new Refusal(
      "TOOL_UNAVAILABLE",
      "No build was found for lake, tsc, cargo or go.",
      "Set errors.command in .idumb/brain/config.json.",
    );
  }
  if (ending === "missing") return unavailable(command, "errors.command");
  if (ending === "aborted") return new Refusal("INTERRUPTED", `\`${command}\` was stopped.`, "Wait for the user.");
  const output = `Its output ends:\n${escapeMarkers(tail) || "(nothing)"}`;
  if (ending === "timeout")
    return new Refusal(
      "TIMEOUT",
      `\`${command}\` ran out of time. Nothing was resolved.`,
      `Raise errors.timeoutSeconds. ${output}`,
    );
  if (ending === "passed" || diagnostics.some(({ severity }) => severity === "error")) return undefined;
  return new Refusal(
    "BUILD_ERROR",
    `\`${command}\` failed, and no error could be read from it. Nothing was resolved.`,
    `Mend what it says. ${output}`,
  );
}

export function errorLines(errors: readonly BuildError[], max: number): string[] {
  const lines = errors.slice(0, max).map(({ file, line, column, message, status }) => {
    const place = [file, line, column].filter(Boolean).join(":");
    return `  ${place}: ${excerpt(message, 200)}${status === "active" ? "" : ` [${status}]`}`;
  });
  return errors.length > max ? [...lines, `  and ${errors.length - max} more`] : lines;
}

export function groupLines(book: ErrorBook, group: ErrorGroup, maxErrors: number): string[] {
  const open = openErrorsOf(book, group);
  const noun = open.every(({ severity }) => severity === "warning") ? "warning" : "error";
  const facts = [
    plural(open.length, noun),
    `priority ${group.fix_priority}`,
    group.estimated_effort,
    group.related_task && `task ${group.related_task}`,
  ];
  return [
    `${group.group_id}: ${excerpt(group.root_cause, 300)} (${facts.filter(Boolean).join(", ")})`,
    ...(group.fix_approach ? [`  Approach: ${excerpt(group.fix_approach, 600)}`] : []),
    ...errorLines(open, maxErrors),
  ];
}

/** Most urgent first. */
export function openGroupsOf(book: ErrorBook): ErrorGroup[] {
  const open = new Set(book.errors.flatMap(({ id, status }) => (status === "resolved" ? [] : id)));
  const rank = ({ fix_priority }: ErrorGroup): number =>
    ["low", "medium", "high", "critical"].indexOf(String(fix_priority).toLowerCase());
  return book.error_groups
    .filter(({ error_ids }) => error_ids.some((id) => open.has(id)))
    .sort((a, b) => rank(b) - rank(a));
}
