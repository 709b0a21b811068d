import type { Receipt, RecordedCheck, Warning } from "@idumb/core";
import { type ChangedFile, netChanges, pathsChangedAfter } from "./net-changes.js";
import type { WorkRecord } from "./record.js";

const MAX_PATHS = 10;
const MAX_WARNINGS = 10;
const TASK_ARTIFACT = /^\.opencode\/specs\/[^/]+\/(?:reports|plans|summaries)\//;

/** The receipt for all that the record holds from `since` to `until`, or nothing if no work changed in that time. */
export function composeReceipt(record: WorkRecord, since: number, until: number): Receipt | undefined {
  const isWithin = (at: number): boolean => at >= since && at <= until;
  const calls = record.calls.filter(({ at }) => at <= until);
  const checks = record.checks.filter(({ at }) => at <= until);

  const files = netChanges(calls.filter(({ at }) => isWithin(at)));

  // A step names its own report or plan, and there is no check that either could have had.
  if (!files.some(({ path }) => isWork(path))) return undefined;

  const last = checks.at(-1);
  const check = last && {
    command: last.command,
    result: last.result,
    summary: last.summary,
    changedAfter: pathsChangedAfter(last, calls).filter(isWork).length,
  };

  const warnings = record.entries.filter(({ type, at }) => type === "warning" && isWithin(Date.parse(at)));
  return {
    at: new Date(until).toISOString(),
    changed: pathsOf(files.filter(({ isCertain }) => isCertain)),
    uncertain: pathsOf(files.filter(({ isCertain }) => !isCertain)),
    check,
    failedEarlier: standingFailure(checks.filter(({ at }) => isWithin(at)))?.command,
    warnings: distinct(warnings.map(({ code = "UNKNOWN_ERROR", message }) => ({ code, message }))).slice(-MAX_WARNINGS),
  };
}

function isWork(path: string): boolean {
  return !TASK_ARTIFACT.test(path);
}

function pathsOf(files: readonly ChangedFile[]): Receipt["changed"] {
  return { count: files.length, first: files.slice(0, MAX_PATHS).map(({ path }) => path) };
}

/** A full run that failed before the last check. A linter or a single test that passes afterwards must not hide it. */
function standingFailure(checks: readonly RecordedCheck[]): RecordedCheck | undefined {
  if (checks.at(-1)?.result === "failed") return undefined;

  const commandsRunLater = new Set<string>();
  const kindsPassedLater = new Set<string>();

  for (const check of checks.toReversed()) {
    const { command, kinds, result, isNarrow } = check;
    const isMadeUpFor = commandsRunLater.has(command) || kinds.every((kind) => kindsPassedLater.has(kind));
    if (result === "failed" && !isNarrow && !isMadeUpFor) return check;

    commandsRunLater.add(command);
    if (result === "passed" && !isNarrow) for (const kind of kinds) kindsPassedLater.add(kind);
  }
  return undefined;
}

function distinct(warnings: readonly Warning[]): Warning[] {
  return [...new Map(warnings.map((warning) => [`${warning.code} ${warning.message}`, warning])).values()];
}
