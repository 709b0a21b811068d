import { excerpt } from "@idumb/core";
import { analyse, type Directive } from "./directive.js";
import { reverses } from "./reverses.js";

const REMEMBERED = 300;
const PER_MESSAGE = 100;
const QUOTE_LENGTH = 160;
const SEVERITY = { Earlier: 45, Pinned: 65 } as const;

interface Contradiction {
  severity: number;
  evidence: string;
}

function quote({ sentence }: Directive): string {
  return `"${excerpt(sentence, QUOTE_LENGTH)}"`;
}

function report(source: keyof typeof SEVERITY, earlier: Directive, now: Directive): Contradiction {
  return { severity: SEVERITY[source], evidence: `${source}: ${quote(earlier)} Now: ${quote(now)}` };
}

/** What the user has asked for in one session. */
export class Instructions {
  private standing: Directive[] = [];
  private previous = new Set<Directive>();
  private pinned = new Map<string, Directive[]>();

  /** Says whether a message reverses an anchor or an earlier message, then remembers it in place of what it reverses. */
  hear(sentences: readonly string[], anchors: readonly string[]): Contradiction | undefined {
    const heard = sentences.flatMap(analyse).slice(-PER_MESSAGE);
    let found = this.againstAnchors(heard, anchors);
    for (const now of heard) {
      const reversed = this.standing.filter((earlier) => reverses(earlier, now, this.previous.has(earlier)));
      const latest = reversed.at(-1);
      if (!latest) continue;
      found ??= report("Earlier", latest, now);
      // "Use Postgres instead" is about whatever the instruction it replaces was about.
      if (now.subject.length === 0) now.subject = latest.subject;
      this.standing = this.standing.filter((earlier) => !reversed.includes(earlier));
    }
    this.standing = [...this.standing, ...heard].slice(-REMEMBERED);
    this.previous = new Set(heard);
    return found;
  }

  private againstAnchors(heard: Directive[], anchors: readonly string[]): Contradiction | undefined {
    this.pinned = new Map(
      anchors.map((text) => [text, this.pinned.get(text) ?? text.split(/(?<=[.!?])\s|\n/).flatMap(analyse)]),
    );
    for (const earlier of [...this.pinned.values()].flat()) {
      const now = heard.find((directive) => reverses(earlier, directive, false));
      if (now) return report("Pinned", earlier, now);
    }
    return undefined;
  }
}
