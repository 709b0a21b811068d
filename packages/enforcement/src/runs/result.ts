// Decides how the checks of a command ended, from its exit code and its output.

import { echoedExit } from "./plumbing.js";
import { linesOf, type Sign, signsIn } from "./summaries.js";
import type { CheckOutcome, CheckPart, CheckRun } from "./types.js";

/** A program that `head` cuts off ends with this code. */
const BROKEN_PIPE = 141;

type Result = CheckOutcome["result"];

export interface Ending {
  /** Null if the command was stopped, and absent if it still runs. */
  exit?: number | null | undefined;
  text: string;
}

interface Evidence {
  signs: Sign[];
  /** The signs of a pass that cut output cannot have made misleading. */
  passes: Sign[];
  isCut: boolean;
  provesPass: (part: CheckPart) => boolean;
  /** The exit code says that one of the checks failed. */
  provesFailure: boolean;
}

/** One outcome for each set of checks that ended alike. A failure comes last, and a pass first. Never empty. */
export function outcomesOf(run: CheckRun, ending: Ending): CheckOutcome[] {
  const evidence = evidenceOf(run, ending);
  const results = resultsOf(run.parts, evidence);

  return (["passed", "unknown", "failed"] as const).flatMap((result) =>
    [true, false].flatMap((isNarrow) => {
      const parts = run.parts.filter((part, at) => results[at] === result && part.isNarrow === isNarrow);
      const kinds = [...new Set(parts.flatMap((part) => part.kinds))];
      if (kinds.length === 0) return [];

      const summary = kinds.includes("test") ? summaryOf(evidence, result) : undefined;
      return { kinds, isNarrow, result, ...(summary && { summary }) };
    }),
  );
}

function evidenceOf(run: CheckRun, { exit, text }: Ending): Evidence {
  const lines = exit === undefined ? [] : linesOf(text.trimEnd());
  const signs = run.isComparison ? [] : signsIn(lines);

  // What was stopped, or is shown only from its start, may have failed further on.
  const isUnfinished = exit === null || (run.headLines !== undefined && lines.length >= run.headLines);
  const isFiltered = run.isFiltered === true;
  const passes = signs.filter(
    ({ says, isPartial }) => says === "passed" && !isUnfinished && !(isPartial && isFiltered),
  );

  const echoed = run.echo && echoedExit(run.echo, lines);
  const code = echoed ?? (run.ownsFailure ? exit : 0);

  return {
    signs,
    passes,
    isCut: run.parts.some(({ isProvenByExit }) => !isProvenByExit) || isFiltered || isUnfinished,
    provesPass: ({ isProvenByExit }) => echoed === 0 || (exit === 0 && isProvenByExit),
    provesFailure: typeof code === "number" && code !== 0 && code !== BROKEN_PIPE,
  };
}

/** Undefined for a part that never ran. */
function resultsOf(parts: readonly CheckPart[], evidence: Evidence): (Result | undefined)[] {
  const results: (Result | undefined)[] = parts.map((part) => resultOf(part, parts, evidence));

  // A part that was heard from shows that those which guard it have passed.
  for (let at = parts.length - 2; at >= 0; at--) {
    const isNextHeard = results[at + 1] !== "unknown" && !sharesKind(parts[at + 1], parts[at]?.kinds ?? []);
    const hasNextPassed = results[at + 1] === "passed";
    if (parts[at]?.guardsNext && results[at] === "unknown" && (isNextHeard || hasNextPassed)) results[at] = "passed";
  }

  for (const [at, { guardsNext }] of parts.entries()) {
    const hasStopped = results[at] === "failed" || results[at] === undefined;
    if (guardsNext && hasStopped && results[at + 1] === "unknown") results[at + 1] = undefined;
  }

  const hasFailed = evidence.provesFailure || evidence.signs.some(({ says }) => says === "failed");
  if (!hasFailed || results.includes("failed") || ranNoTest(evidence)) return results;

  // Something failed, and nothing says what: those that did not show a pass, or else the last that is not proven.
  const open = parts.flatMap((part, at) => (evidence.provesPass(part) ? [] : at));
  const silent = open.filter((at) => results[at] === "unknown");

  // Passing tests may well print a compiler's error, so only an exit code or a task runner overrules their count.
  const isCertain =
    evidence.provesFailure || evidence.signs.some(({ says, kinds }) => says === "failed" && !kinds.length);
  const last = isCertain ? open.slice(-1) : [];
  for (const at of silent.length > 0 ? silent : last) results[at] = "failed";

  return results;
}

function resultOf(part: CheckPart, parts: readonly CheckPart[], evidence: Evidence): Result {
  const { signs, passes } = evidence;
  const isTest = part.kinds.includes("test");

  if (evidence.provesPass(part)) {
    if (!isTest) return "passed";

    // Tests may print anything, so only the runner's last count speaks against its exit code.
    const last = signs.findLast(({ kinds, says, summary }) => kinds.includes("test") && (summary || says === "passed"));
    if (last?.says === "failed") return "failed";
    return ranNoTest(evidence) ? "unknown" : "passed";
  }

  if (signs.some(({ says, kinds }) => says === "failed" && sharesKind(part, kinds))) return "failed";
  if (isTest && ranNoTest(evidence)) return "unknown";
  if (parts.length === 1 && passes.some(({ kinds }) => kinds.length === 0)) return "passed";

  // A build that succeeds says nothing of the tests that follow it, and two runs need two summaries.
  const kinds = isTest ? ["test" as const] : part.kinds;
  const own = passes.filter((sign) => sign.kinds.length === 0 || sharesKind(sign, kinds));
  const rivals = parts.filter((other) => sharesKind(other, kinds));
  const isRunnersWord = own.some((sign) => sign.kinds.length === 0) && parts.at(-1) === part;

  return own.length >= rivals.length || isRunnersWord ? "passed" : "unknown";
}

function ranNoTest({ signs, isCut }: Evidence): boolean {
  // In cut output, one package with no tests says nothing of the others.
  const isEmpty = signs.some(({ says, isPartial }) => says === "empty" && !(isPartial && isCut));
  const hasRun = signs.some(({ says, kinds }) => says !== "empty" && kinds.includes("test"));
  const hasBroken = signs.some(({ says, kinds }) => says === "failed" && kinds.length > 0);

  return isEmpty && !hasRun && !hasBroken;
}

function sharesKind(one: Pick<CheckPart, "kinds"> | undefined, kinds: CheckPart["kinds"]): boolean {
  return one?.kinds.some((kind) => kinds.includes(kind)) ?? false;
}

/** Adds up the counts of all packages and binaries. */
function summaryOf(evidence: Evidence, result: Result): string | undefined {
  if (result === "unknown") return ranNoTest(evidence) ? "no test ran" : undefined;

  const text = evidence.signs.map(({ summary }) => summary).join();
  const sumOf = (label: string): number =>
    [...text.matchAll(new RegExp(`(\\d+) ${label}`, "g"))].reduce((sum, [, count]) => sum + Number(count), 0);

  // A count that disagrees with the result would only confuse.
  if (sumOf("failed") > 0 !== (result === "failed")) return undefined;

  const counted = ["failed", "passed"].filter((label) => sumOf(label) > 0);
  return counted.map((label) => `${sumOf(label)} ${label}`).join(", ");
}
