import { excerpt } from "@idumb/core";
import { analyse, type Directive } from "./directive.js";
import { reverses } from "./reverses.js";

const REMEMBERED = 300;
const PER_MESSAGE = 100;
const QUOTE_LENGTH = 160;
const SEVERITY = { Earlier: 45, Pinned: 65 } as const;

export interface Contradiction {
  severity: number;
  evidence: string;
}

function quote({ sentence }: Directive): string {
  return `"${excerpt(sentence, QUOTE_LENGTH)}"`;
}

function report(source: keyof typeof SEVERITY, earlier: Directive, now: Directive): Contradiction {
  return { severity: SEVERITY[source], evidence: `${source}: ${quote(earlier)} Now: ${quote(now)}` };
}

/** What the user has asked for in one session, as plain JSON. It quotes the user's sentences. */
export type HeardInstructions = {
  /** The instructions that nothing has reversed, oldest first. */
  directives: Directive[];
  /** How many of them, at the end, came from the latest message. */
  latestCount: number;
};

export function newHeardInstructions(): HeardInstructions {
  return { directives: [], latestCount: 0 };
}

/** Says whether a message reverses an anchor or an earlier message, then remembers it in place of what it reverses. */
export function hearMessage(
  heard: HeardInstructions,
  sentences: readonly string[],
  anchors: readonly string[],
): Contradiction | undefined {
  const message = sentences.flatMap(analyse).slice(-PER_MESSAGE);
  const previousMessage = heard.directives.slice(heard.directives.length - heard.latestCount);
  let found = againstAnchors(message, anchors);

  for (const now of message) {
    const reversed = heard.directives.filter((earlier) => reverses(earlier, now, previousMessage.includes(earlier)));
    const latest = reversed.at(-1);
    if (!latest) continue;

    found ??= report("Earlier", latest, now);
    // "Use Postgres instead" is about whatever the instruction it replaces was about.
    if (now.subject.length === 0) now.subject = latest.subject;
    heard.directives = heard.directives.filter((earlier) => !reversed.includes(earlier));
  }

  heard.directives = [...heard.directives, ...message].slice(-REMEMBERED);
  heard.latestCount = message.length;
  return found;
}

function againstAnchors(message: readonly Directive[], anchors: readonly string[]): Contradiction | undefined {
  const pinned = anchors.flatMap((text) => text.split(/(?<=[.!?])\s|\n/)).flatMap(analyse);

  for (const earlier of pinned) {
    const now = message.find((directive) => reverses(earlier, directive, false));
    if (now) return report("Pinned", earlier, now);
  }
  return undefined;
}
