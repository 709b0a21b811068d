import { digest, type ToolUse } from "@idumb/core";
import { commandOf, labelOf, listOf } from "./identity.js";
import { type Recent, remember } from "./recent.js";
import type { CallResult, Finding, WatchedCall } from "./types.js";

const FAILURES = 4;
const REDOS = 2;
const SEARCH = /\b(?:[ef]?grep|rg|ag|ack|pgrep|which|command -v)\s/;
const NOTHING = /^(?:0|\(no output\)|no (?:files|matches) found\.?)?$/i;

/** Notices a run of different failing calls, and edits that go round. */
export type Confusion = {
  /** The labels of the calls in the current run of failures, by their keys. */
  failures: Record<string, string>;
  /** How often each set of files was put back into a state that it had been in. */
  redos: Recent<number>;
};

export function newConfusion(): Confusion {
  return { failures: {}, redos: {} };
}

/** Only first tries count: running the same checks again after an edit is not guessing. */
export function recordOutcome(
  confusion: Confusion,
  call: WatchedCall,
  result: CallResult,
  { key, isFirstTry }: { key: string; isFirstTry: boolean },
): Finding | undefined {
  if (!result.isFailure) {
    confusion.failures = {};
    return undefined;
  }

  const isReported = Object.keys(confusion.failures).length >= FAILURES;
  if (!isFirstTry || isReported || isEmptySearch(call.use, result.output)) return undefined;

  confusion.failures[key] = labelOf(call);
  const labels = Object.values(confusion.failures);
  if (labels.length < FAILURES) return undefined;

  const evidence = `${FAILURES} different calls failed in a row: ${listOf(labels)}`;
  return { type: "confusion", severity: 50, evidence };
}

/** Takes the paths of a change that was made before. */
export function recordRedo(confusion: Confusion, paths: readonly string[]): Finding | undefined {
  if (paths.length === 0) return undefined;

  const files = listOf(paths);
  const key = digest(files);
  const count = (confusion.redos[key] ?? 0) + 1;
  remember(confusion.redos, key, count);
  if (count !== REDOS) return undefined;

  return { type: "confusion", severity: 60, evidence: `Edits undo one another in ${files}` };
}

function isEmptySearch(use: ToolUse, output: string): boolean {
  const isSearch = use.kind === "search" || SEARCH.test(commandOf(use) ?? "");
  return isSearch && NOTHING.test(output.trim());
}
