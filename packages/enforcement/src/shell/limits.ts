import { CUT_BODY } from "./text.js";

export const LIMITS = {
  input: 4_000_000,
  code: 40_000,
  foreignCode: 400_000,
  tokens: 6000,
  depth: 64,
  steps: 1000,
  fields: 256,
  work: 500_000,
  rescans: 1_000_000,
};

/** A rehearsal goes through a loop once for each file, so it may take more steps. */
export const REHEARSAL_LIMITS = { ...LIMITS, steps: 20_000, work: 20_000_000 };

/** Ends the analysis; the message becomes the reason of an `unreadable` step. */
export class Unreadable extends Error {}

export class Unparsable extends Unreadable {}

/**
 * Replaces inert here-document bodies with a mark, so that writing a large file stays within the code limit.
 * The search is textual: the caller must confirm that the parser found `cuts` marked bodies.
 */
export function cutBodies(command: string): { code: string; cuts: number } {
  if (command.length > LIMITS.input) throw new Unreadable("the command is too long to judge");
  let code = "";
  let rest = command;
  let cuts = 0;
  while (isTooLarge(code + rest)) {
    const opener = /<<(-?)[ \t]{0,8}(['"]?)(\w{1,64})\2(?:[ \t][^\n]{0,500})?\n/.exec(rest.slice(0, LIMITS.code));
    if (!opener || cuts >= 100) throw new Unreadable("the command is too long to judge");
    const start = opener.index + opener[0].length;
    const after = rest.slice(start - 1);
    const end = after.search(new RegExp(`\\n${opener[1] ? "\\t*" : ""}${opener[3]}(?:\\n|$)`));
    if (end < 0 || (!opener[2] && /\$[({[]|`|\\\n/.test(after.slice(0, end + 1)))) {
      throw new Unreadable("a long here-document is unclosed, or has substitutions and an unquoted delimiter");
    }
    code += rest.slice(0, start) + CUT_BODY;
    rest = after.slice(end);
    cuts += 1;
  }
  return { code: code + rest, cuts };
}

/** Estimates the parser's nodes: a plain word or a single-quoted text is one, and so is any other sign. */
function hasTooManyTokens(code: string): boolean {
  const token = /'[^']*'|\w[\w./=-]*|[^ \t]/g;
  let count = 0;
  for (const [text] of code.matchAll(token)) {
    // A quote in a comment opens nothing, so operators count inside quotes too.
    count += text.length > 2 && text.startsWith("'") ? text.split(/[;|&$`<>*\n]/).length : 1;
    if (count > LIMITS.tokens) return true;
  }
  return false;
}

/** The parser may rescan the whole text for each substitution, so their product is limited too. */
export function isTooLarge(code: string): boolean {
  return (
    code.length > LIMITS.code ||
    (code.match(/[$<>]\(|\$[{[]/g)?.length ?? 0) * code.length > LIMITS.rescans ||
    hasTooManyTokens(code)
  );
}
