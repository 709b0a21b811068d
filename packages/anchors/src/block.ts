import { escapeMarkers, frame, PRIORITIES, plural, touchedAt } from "@idumb/core";
import { byAge, byAuthor, type Listed } from "./scope.js";

const USERS =
  "The user pinned these. They hold until the user unpins them, whatever a summary or a later message says:";
const AGENTS = "The agent's notes. They are not the user's instructions:";

export interface AnchorBlock {
  /** Framed, or "" when there are no anchors. */
  text: string;
  shown: Listed[];
  omitted: number;
  /** The critical anchors alone need more than the budget. They are all in the text even so. */
  isOverBudget: boolean;
}

/**
 * The anchors that fit in `budgetChars`, each whole. Critical ones always fit. The rest go fresh before stale, the
 * user's before the agent's (so that notes cannot crowd them out), then by priority, then newest first.
 */
export function anchorBlock(anchors: readonly Listed[], budgetChars: number): AnchorBlock {
  if (anchors.length === 0) return { text: "", shown: [], omitted: 0, isOverBudget: false };
  const whole = render(anchors, 0);
  if (whole.length <= budgetChars) return { text: whole, shown: [...anchors], omitted: 0, isOverBudget: false };

  const shown = anchors.filter((anchor) => anchor.priority === "critical");
  const isOverBudget = shown.length > 0 && render(shown, 0).length > budgetChars;
  const headed = new Set(shown.map((anchor) => anchor.author));
  let room = budgetChars - render(shown, anchors.length).length;
  for (const anchor of anchors.filter(({ priority }) => priority !== "critical").sort(byRank)) {
    const heading = headed.has(anchor.author) ? 0 : (anchor.author === "user" ? USERS : AGENTS).length + 1;
    const cost = heading + lineOf(anchor).length + 1;
    if (cost > room) continue;
    room -= cost;
    headed.add(anchor.author);
    shown.push(anchor);
  }
  const omitted = anchors.length - shown.length;
  return { text: render(shown, omitted), shown, omitted, isOverBudget };
}

function byRank(a: Listed, b: Listed): number {
  return (
    Number(a.isStale) - Number(b.isStale) ||
    byAuthor(a, b) ||
    PRIORITIES.indexOf(a.priority) - PRIORITIES.indexOf(b.priority) ||
    touchedAt(b) - touchedAt(a) ||
    byAge(b, a)
  );
}

function render(anchors: readonly Listed[], omitted: number): string {
  const section = (author: Listed["author"], heading: string): string[] => {
    const own = anchors.filter((anchor) => anchor.author === author).sort(byAge);
    return own.length > 0 ? [heading, ...own.map(lineOf)] : [];
  };
  const overflow = omitted > 0 ? [`${plural(omitted, "more anchor")} did not fit; idumb_anchor lists all.`] : [];
  return frame("ANCHORS", [...section("user", USERS), ...section("agent", AGENTS), ...overflow].join("\n"));
}

/** The user's lines are kept as typed. An agent's are joined, so that a note cannot pose as the user's section. */
function lineOf({ type, content, reason, isStale, author }: Listed): string {
  const labels = [type === "rule" ? "" : `[${type}] `, isStale ? "[stale, unconfirmed] " : ""].join("");
  const text = reason ? `${content} (reason: ${reason})` : content;
  return `- ${labels}${escapeMarkers(author === "agent" ? text.replace(/\s*[\n\r\u2028\u2029]\s*/g, " ") : text)}`;
}
