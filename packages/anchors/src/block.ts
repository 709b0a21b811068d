import { escapeMarkers, frame, PRIORITIES, plural, touchedAt } from "@idumb/core";
import { folderRuledBy } from "./import/offers.js";
import { byAge, type Listed } from "./scope.js";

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
 * The anchors that fit in `budgetChars`, each whole. Critical ones always fit. The user's are chosen as if there
 * were no notes, so that an agent cannot crowd one out; the line that counts the rest may then pass the budget.
 * Within each author: fresh before stale, then by priority, then newest first. Imported rules can be hundreds, and
 * are enforced whether or not they are sent, so they get the room that is left.
 */
export function anchorBlock(anchors: readonly Listed[], budgetChars: number): AnchorBlock {
  if (anchors.length === 0) return { text: "", shown: [], omitted: 0, isOverBudget: false };
  const imported = anchors.filter((anchor) => anchor.source);
  const pinned = anchors.filter((anchor) => !anchor.source);
  const critical = pinned.filter((anchor) => anchor.priority === "critical");
  const others = (author: Listed["author"]): Listed[] =>
    pinned.filter((anchor) => anchor.priority !== "critical" && anchor.author === author);
  const withUsers = fill(critical, others("user"), 0, budgetChars);
  const withNotes = fill(
    withUsers,
    others("agent"),
    critical.length + others("user").length - withUsers.length,
    budgetChars,
  );
  const shown = fill(withNotes, imported, pinned.length - withNotes.length, budgetChars);
  const omitted = anchors.length - shown.length;
  const isOverBudget = critical.length > 0 && render(critical, 0).length > budgetChars;
  return { text: render(shown, omitted), shown, omitted, isOverBudget };
}

/** `chosen` and as many `candidates` as fit beside them. */
function fill(chosen: Listed[], candidates: Listed[], omitted: number, budgetChars: number): Listed[] {
  if (render([...chosen, ...candidates], omitted).length <= budgetChars) return [...chosen, ...candidates];
  const shown = [...chosen];
  const headed = new Set(shown.map((anchor) => anchor.author));
  let room = budgetChars - render(shown, omitted + candidates.length).length;
  for (const anchor of candidates.sort(byRank)) {
    const heading = headed.has(anchor.author) ? 0 : (anchor.author === "user" ? USERS : AGENTS).length + 1;
    const cost = heading + lineOf(anchor).length + 1;
    if (cost > room) continue;
    room -= cost;
    headed.add(anchor.author);
    shown.push(anchor);
  }
  return shown;
}

function byRank(a: Listed, b: Listed): number {
  return (
    Number(a.isStale) - Number(b.isStale) ||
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
export function lineOf({ type, content, reason, isStale, author, source }: Listed): string {
  const folder = source && folderRuledBy(source.file);
  const labels = [
    type === "rule" ? "" : `[${type}] `,
    isStale ? "[stale, unconfirmed] " : "",
    folder ? `[in ${escapeMarkers(folder)}/] ` : "",
  ].join("");
  const text = reason ? `${content} (reason: ${reason})` : content;
  return `- ${labels}${escapeMarkers(author === "agent" ? text.replace(/[\s\u0085]+/g, " ") : text)}`;
}
