import type { Rule } from "@idumb/core";
import { blocksOf } from "./blocks.js";

export interface Advice {
  /** Where the paragraph, bullet or row starts, counted from 1. */
  line: number;
  /** As written, with wrapped lines joined and without its bullet. */
  text: string;
}

/** One line can give several proposals. */
export interface Proposal extends Advice {
  rule: Rule;
  /** The heading or sentence that gives a bare line its sense, such as "Never". `${lead}: ${text}` reads alone. */
  lead?: string;
}

export interface ProposedRules {
  proposals: Proposal[];
  /** The lines that give no rule. */
  advice: Advice[];
}

/** Reads an AGENTS.md or CLAUDE.md. `folder` is where it lies, relative to the root and with forward slashes. */
export function proposeRules(markdown: string, _options: { folder?: string } = {}): ProposedRules {
  const result: ProposedRules = { proposals: [], advice: [] };

  for (const { kind, line, text } of blocksOf(markdown)) {
    const command = /^Never run `([^`]+)`\.?$/i.exec(text)?.[1];
    if (command) result.proposals.push({ line, text, rule: { denyCommands: [command] } });
    else if (kind !== "code") result.advice.push({ line, text });
  }

  return result;
}
