import { excerpt, plural, type Receipt } from "@idumb/core";

const MAX_NAMED = 3;
const MAX_WARNINGS = 2;

export const RESULT_WORDS = { passed: "passed", failed: "failed", unknown: "gave no clear result" };

/** A receipt as the user reads it: one line of facts, and one of warnings if there are any. */
export function receiptLines(receipt: Receipt): string[] {
  const facts = `${filesSentence(receipt)} ${checkSentence(receipt)}`;

  return receipt.warnings.length > 0 ? [facts, warningsLine(receipt)] : [facts];
}

export function needsAttention({ check, failedEarlier, warnings }: Receipt): boolean {
  return check?.result === "failed" || failedEarlier !== undefined || warnings.length > 0;
}

export function filesSentence({ changed, uncertain }: Receipt): string {
  const own = `Changed ${plural(changed.count, "file")}: ${named(changed)}.`;
  if (uncertain.count === 0) return own;
  if (changed.count === 0) return `${plural(uncertain.count, "file")} changed while commands ran: ${named(uncertain)}.`;

  return `${own} ${uncertain.count} more changed while commands ran: ${named(uncertain)}.`;
}

export function checkSentence({ check, failedEarlier }: Receipt): string {
  if (!check) return "No check ran.";

  const summary = check.summary ? ` (${excerpt(check.summary, 60)})` : "";
  const since = check.changedAfter > 0 ? plural(check.changedAfter, "file") : "nothing";
  const last = `Last check: ${excerpt(check.command, 60)} ${RESULT_WORDS[check.result]}${summary}; ${since} changed after it.`;

  return failedEarlier ? `${last} Before it, ${excerpt(failedEarlier, 60)} failed.` : last;
}

function warningsLine({ warnings }: Receipt): string {
  const shown = warnings.slice(0, MAX_WARNINGS).map(({ code, message }) => `${code}: ${excerpt(message, 160)}`);
  const otherCodes = new Set(warnings.slice(MAX_WARNINGS).map(({ code }) => code));
  const rest = otherCodes.size > 0 ? [`More in /idumb:report: ${[...otherCodes].join(", ")}.`] : [];

  return [...shown, ...rest].join(" ");
}

function named({ count, first }: Receipt["changed"]): string {
  const names = first.slice(0, MAX_NAMED).map(shortPath);
  const more = count > names.length ? ` and ${count - names.length} more` : "";

  return `${names.join(", ")}${more}`;
}

/** A long path loses its folders, since the name is what tells files apart. */
function shortPath(path: string): string {
  const name = path.slice(path.lastIndexOf("/") + 1);

  return excerpt(path.length > 40 && name !== path ? `…/${name}` : path, 40);
}
