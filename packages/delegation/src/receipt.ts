import { escapeMarkers, excerpt, frame, type RecordedCheck, type Warning } from "@idumb/core";
import type { Outcome } from "./outcome.js";

const MAX_LISTED = 20;

/** What iDumb saw a child and its descendants do. */
export interface Work {
  /** Each changed file, and whether the change was certainly theirs. */
  files: Map<string, boolean>;
  check?: LastCheck | undefined;
}

/** The last test or build. */
interface LastCheck {
  command: string;
  /** Null when it was stopped. */
  exit: number | null;
  isOutdated: boolean;
  /** What its exit code and its output say together. Without it, the exit code decides. */
  result?: RecordedCheck["result"];
  summary?: string | undefined;
  /** A later step of the command hides the exit code. It counts only where there is no `result`. */
  isMasked?: boolean;
}

/** The lines to append to a result, or "" for a child that only read. `untouched` are artifacts that it only claims. */
export function receiptOf({ files, check }: Work, status: Outcome["status"], untouched: readonly string[]): string {
  const having = (certainty: boolean): string[] =>
    [...files].flatMap(([path, is]) => (is === certainty ? path : [])).sort();
  const lines = [
    listed("Changed", having(true)),
    listed("Uncertain, since other work ran at the same time", having(false)),
    check && checkLine(check),
    check && finishedDespite(check, status) && "Warning: it finished although its last check failed.",
    listed("Warning: claimed, but never touched", untouched),
  ].filter(Boolean);
  return lines.length > 0 ? frame("RECEIPT", escapeMarkers(lines.join("\n"))) : "";
}

/** The receipt's warnings, for the user. */
export function warningsOf({ check }: Work, status: Outcome["status"], untouched: readonly string[]): Warning[] {
  const warnings: Warning[] = [];

  if (check && finishedDespite(check, status)) {
    const message = `It finished although its last check failed: ${excerpt(check.command, 160)}`;
    warnings.push({ code: "CHECK_FAILED", message });
  }

  const claimed = listed("It claimed, but never touched", untouched);
  if (claimed) warnings.push({ code: "UNVERIFIED_CLAIM", message: claimed });

  return warnings;
}

function finishedDespite(check: LastCheck, status: Outcome["status"]): boolean {
  return (resultOf(check) === "failed" || check.exit === null) && status === "success";
}

function resultOf({ result, exit, isMasked }: LastCheck): RecordedCheck["result"] {
  if (result) return result;
  if (exit !== 0) return "failed";

  return isMasked ? "unknown" : "passed";
}

function checkLine(check: LastCheck): string {
  const { command, summary, isOutdated } = check;
  const counts = summary ? ` (${summary})` : "";

  return `Last check: \`${excerpt(command, 160)}\` ${endingOf(check)}${counts}${isOutdated ? ", before the last change" : ""}`;
}

function endingOf(check: LastCheck): string {
  if (check.exit === null) return "was stopped";

  const result = resultOf(check);
  if (result === "unknown" && check.summary) return "ran, but its result is unknown";
  if (result === "unknown") return "ran, with its exit code hidden by the next command, so its result is unknown";

  const agreesWithExit = (result === "passed") === (check.exit === 0);
  return agreesWithExit ? `exited ${check.exit}` : `${result}, by its output`;
}

function listed(label: string, paths: readonly string[]): string | undefined {
  if (paths.length === 0) return undefined;
  const more = paths.length > MAX_LISTED ? ` and ${paths.length - MAX_LISTED} more` : "";
  return `${label}: ${paths
    .slice(0, MAX_LISTED)
    .map((path) => excerpt(path, 200))
    .join(", ")}${more}`;
}
