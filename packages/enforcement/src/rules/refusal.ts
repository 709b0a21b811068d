import { type AnchoredRule, escapeMarkers, Refusal } from "@idumb/core";

/** The user's own words for a rule, and where they wrote them. */
export function quoteOf({ anchor: { content, source } }: AnchoredRule): string {
  return source ? `"${content}" (${source.file}:${source.line})` : `"${content}"`;
}

/** `match` says what the call does, such as `This command matches "git push*"`. */
export function ruleRefusal(rule: AnchoredRule, match: string, next = nextStepOf(rule)): Refusal {
  const reason = `${match}, which the user's rule forbids: ${quoteOf(rule)}`;
  return new Refusal("ANCHOR_DENIED", escapeMarkers(reason), escapeMarkers(next));
}

function nextStepOf({ instead, anchor }: AnchoredRule): string {
  if (instead) return `Use \`${instead}\` instead.`;
  return `Go on without it. If it is needed, ask the user to do it, or to run /idumb:anchor remove ${anchor.id}.`;
}
