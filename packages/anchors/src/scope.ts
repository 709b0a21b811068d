import { type Anchor, type Staleness, stalenessOf } from "@idumb/core";

/** Widest first: shared through git, this person's, one session's. */
export const SCOPES = ["project", "local", "session"] as const;
export type Scope = (typeof SCOPES)[number];

/** The anchors that one session can see. */
export type Shelves = Record<Scope, readonly Anchor[]>;
export type Scoped = Anchor & { scope: Scope };
export type Listed = Scoped & Staleness;

export function flatten(shelves: Shelves): Scoped[] {
  return SCOPES.flatMap((scope) => shelves[scope].map((anchor) => ({ ...anchor, scope })));
}

/** `output_style` and `session_flow` are iDumb's own records, and never enter a prompt. */
export function isRecord(anchor: Anchor): boolean {
  return anchor.type === "output_style" || anchor.type === "session_flow";
}

export function topicOf(anchor: Pick<Anchor, "topic">): string | undefined {
  return anchor.topic?.trim().toLowerCase() || undefined;
}

/** The anchors that hold, oldest first. Of one text or one topic, the user's beats the agent's, then the newest wins. */
export function inForce(shelves: Shelves): Scoped[] {
  const seen = new Set<string>();
  const isFirst = (key: string): boolean => seen.size < seen.add(key).size;
  return flatten(shelves)
    .filter((anchor) => !isRecord(anchor) && anchor.content.trim() !== "")
    .sort((a, b) => byAuthor(a, b) || Date.parse(b.modifiedAt) - Date.parse(a.modifiedAt))
    .filter((anchor) => isFirst(`text ${anchor.content}`) && (!topicOf(anchor) || isFirst(`topic ${topicOf(anchor)}`)))
    .sort(byAge);
}

/** Critical anchors age, but never go stale. */
export function withStaleness(anchor: Scoped, now: Date, staleAfterHours: number): Listed {
  const { stalenessHours, isStale } = stalenessOf(anchor, now, staleAfterHours);
  return { ...anchor, stalenessHours, isStale: isStale && anchor.priority !== "critical" };
}

export function byAuthor(a: Anchor, b: Anchor): number {
  return Number(a.author === "agent") - Number(b.author === "agent");
}

export function byAge(a: Anchor, b: Anchor): number {
  return Date.parse(a.createdAt) - Date.parse(b.createdAt) || byId(a, b);
}

export function byId(a: Anchor, b: Anchor): number {
  return a.id < b.id ? -1 : Number(a.id > b.id);
}
