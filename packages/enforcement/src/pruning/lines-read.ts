import type { ToolUse } from "@idumb/core";

const DEFAULT_READ_LINES = 2_000;
/** OpenCode 1 ends a read with the range that it shows, or says that the file ended. */
const FOOTER = /\n\((?:(?:Output capped at [^\n]{1,20} )?Showing lines \d+-(\d+)|End of file - total \d+ lines)/;
/** OpenCode 2 starts a read with the range that it shows, or with "0 lines". */
const HEADER = /^Read (file|directory) [^\n]*, (?:(?:lines|entries) (\d+)-(\d+)|0 (?:lines|entries))(?:\n|$)/;

export type Lines = { first: number; last: number };

/**
 * The lines that a read showed, or undefined when that is unsure. What the result says wins over the arguments,
 * because a host may return fewer lines than were asked for.
 */
export function linesRead(use: Extract<ToolUse, { kind: "read" }>, text: string): Lines | undefined {
  const header = HEADER.exec(text);
  if (header) return linesUnder(header, text);

  const first = use.offset || 1;
  const footer = FOOTER.exec(text);
  if (footer) return { first, last: footer[1] ? Number(footer[1]) : Number.POSITIVE_INFINITY };

  return { first, last: first + (use.limit || DEFAULT_READ_LINES) - 1 };
}

function linesUnder([, what, from, to]: RegExpExecArray, text: string): Lines | undefined {
  if (what !== "file" || from === undefined) return undefined;

  // A long result can be shortened after its header was written, so the numbered lines are counted.
  const lines = { first: Number(from), last: Number(to) };
  const shown = text.match(/\n\d+: /g)?.length ?? 0;
  return shown === lines.last - lines.first + 1 ? lines : undefined;
}
