import { digest, escapeMarkers, excerpt, frame, type SentAnchor } from "@idumb/core";
import { lineOf } from "./block.js";
import type { Listed } from "./scope.js";

const PINNED = "The user pinned these just now. They hold like the other anchors, until the user unpins them:";
const LIFTED = "These were unpinned, and no longer hold:";

export interface AnchorChange {
  /** Framed. */
  text: string;
  pinned: SentAnchor[];
  /** The digests of the anchors that no longer hold. */
  lifted: string[];
}

/** What must be remembered of an anchor that the model was sent. Going stale does not make it another one. */
export function asSent(anchor: Listed): SentAnchor {
  const line = lineOf({ ...anchor, isStale: false });
  return { digest: digest(`${anchor.author} ${line}`), label: excerpt(anchor.content, 200) };
}

/**
 * What brings a model that was sent some anchors up to date, or nothing if it is. `fitting` are those of `holding`
 * that the budget has room for. An agent knows its own new notes, so only the user's anchors are news.
 */
export function anchorChange(
  sent: readonly SentAnchor[],
  holding: readonly Listed[],
  fitting: readonly Listed[],
): AnchorChange | undefined {
  const known = new Set(sent.map((anchor) => anchor.digest));
  const current = new Set(holding.map((anchor) => asSent(anchor).digest));

  const added = fitting.filter((anchor) => anchor.author === "user" && !known.has(asSent(anchor).digest));
  const gone = sent.filter((anchor) => !current.has(anchor.digest));
  if (added.length + gone.length === 0) return undefined;

  // An anchor that only got another type or reason still holds.
  const addedLabels = new Set(added.map((anchor) => asSent(anchor).label));
  const unpinned = gone.filter(({ label }) => !addedLabels.has(label));

  const lines = [
    ...(unpinned.length > 0 ? [LIFTED, ...unpinned.map(({ label }) => `- ${escapeMarkers(label)}`)] : []),
    ...(added.length > 0 ? [PINNED, ...added.map(lineOf)] : []),
  ];
  return {
    text: frame("ANCHORS-CHANGED", lines.join("\n")),
    pinned: added.map(asSent),
    lifted: gone.map((anchor) => anchor.digest),
  };
}
