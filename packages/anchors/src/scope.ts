import { isDeepStrictEqual } from "node:util";
import { type Anchor, rulesOf, type Staleness, type StoredRules, stalenessOf } from "@idumb/core";

/** Widest first: shared through git, this person's, one session's. */
export const SCOPES = ["project", "local", "session"] as const;
export type Scope = (typeof SCOPES)[number];

/** The anchors that one session can see. */
export type AnchorsByScope = Record<Scope, readonly Anchor[]> & { global?: readonly Anchor[] };
/** @deprecated Use `AnchorsByScope`. */
export type Shelves = AnchorsByScope;
/** A global anchor is this person's alone, so its `scope` is `local`. Callers rely on there being three scopes. */
export type Scoped = Anchor & { scope: Scope; isGlobal?: boolean };
export type Listed = Scoped & Staleness;

export function flatten(byScope: AnchorsByScope): Scoped[] {
  const { global = [] } = byScope;

  // The file that an anchor is in decides its reach, whatever someone wrote into it.
  const inProject = SCOPES.flatMap((scope) =>
    byScope[scope].map(({ isGlobal: _, ...anchor }) => ({ ...anchor, scope })),
  );

  return [...global.map((anchor): Scoped => ({ ...anchor, scope: "local", isGlobal: true })), ...inProject];
}

/** `output_style` and `session_flow` are iDumb's own records, and never enter a prompt. */
export function isRecord(anchor: Pick<Anchor, "type">): boolean {
  return anchor.type === "output_style" || anchor.type === "session_flow";
}

/** An agent's note becomes the user's once they have let it reach beyond its session. */
export function isTheUsers({ author, scope }: Scoped): boolean {
  return author === "user" || scope !== "session";
}

export function topicOf(anchor: Pick<Anchor, "topic">): string | undefined {
  return anchor.topic?.trim().toLowerCase() || undefined;
}

/**
 * The anchors that hold, oldest first. Of one text or one topic, the user's beats the agent's, then this project's
 * beats a global one, then the newest wins.
 */
export function inForce(byScope: AnchorsByScope): Scoped[] {
  const byText = new Map<string, Scoped>();
  const topics = new Set<string | undefined>();
  // Reversed, so that the narrower scope wins a tie.
  const ranked = flatten(byScope)
    .reverse()
    .filter((anchor) => !isRecord(anchor) && anchor.content.trim() !== "")
    .sort((a, b) => byAuthor(a, b) || byReach(a, b) || Date.parse(b.modifiedAt) - Date.parse(a.modifiedAt));
  for (const anchor of ranked) {
    const topic = topicOf(anchor);
    if (topic && topics.has(topic)) continue;
    // An imported rule stands alone, since the same words can be a rule of another folder or under another heading.
    const text = anchor.source ? `imported ${anchor.id} ${textOf(anchor)}` : textOf(anchor);
    const twin = byText.get(text);
    if (twin && twin.author !== anchor.author) continue;
    if (twin && !twin.isGlobal && anchor.isGlobal && rulesOf(twin).length > 0) continue;
    topics.add(topic);
    // Hiding a copy of the text must not lift what that copy denies.
    byText.set(text, twin ? { ...twin, ...deniedByBoth(twin, anchor) } : anchor);
  }
  return [...byText.values()].sort(byAge);
}

function byReach(a: Scoped, b: Scoped): number {
  return Number(a.isGlobal ?? false) - Number(b.isGlobal ?? false);
}

export function deniedByBoth(a: StoredRules | undefined, b: StoredRules): StoredRules {
  const before = a?.rules ?? [];
  const added = (b.rules ?? []).filter((rule) => !before.some((known) => isDeepStrictEqual(known, rule)));
  const rules = [...before, ...added];

  return {
    denyCommands: union(a?.denyCommands, b.denyCommands),
    denyPaths: union(a?.denyPaths, b.denyPaths),
    ...(rules.length > 0 && { rules }),
  };
}

function union(before: string[] = [], added: string[] = []): string[] | undefined {
  const all = [...new Set([...before, ...added.map((glob) => glob.trim())])];
  return all.length > 0 ? all : undefined;
}

/** The text without its spacing, which does not make a rule another one. */
export function textOf({ content }: Pick<Anchor, "content">): string {
  return content.normalize("NFC").trim().replace(/\s+/g, " ");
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
