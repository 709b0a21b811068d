import type { Cut } from "@idumb/core";
import type { Span } from "./item.js";

const MARKER = /<!-- (\/?)IDUMB:([^\n<>]{1,200}) -->/g;

/** iDumb's framed notes, and the project instructions that the host attaches to a read only once. */
export function notesIn(text: string): Span[] {
  const notes: Span[] = [];
  const opened = new Map<string, number>();
  for (const { 0: whole, 1: slash, 2: name = "", index } of text.matchAll(MARKER)) {
    const start = opened.get(name);
    opened.delete(name);
    if (!slash) opened.set(name, index);
    else if (start !== undefined) notes.push({ start, end: index + whole.length });
  }
  const reminder = text.lastIndexOf("\n</content>\n\n<system-reminder>\n");
  if (reminder >= 0) notes.push({ start: reminder + "\n</content>".length, end: text.length });
  return notes;
}

/** The parts of `whole` that no `taken` span touches. */
export function gapsIn(whole: Span, taken: readonly Span[]): Span[] {
  const gaps: Span[] = [];
  let from = whole.start;
  for (const { start, end } of [...taken].sort((a, b) => a.start - b.start)) {
    gaps.push({ start: from, end: Math.min(start, whole.end) });
    from = Math.max(from, end);
  }
  return [...gaps, { start: from, end: whole.end }].filter(({ start, end }) => start < end);
}

function splitsPair(text: string, at: number): boolean {
  return (text.codePointAt(at - 1) ?? 0) > 0xffff;
}

/** Applies one item's cuts. One that does not fit the text, or overlaps an earlier one, is skipped. */
export function applyCuts(text: string, cuts: readonly Cut[]): string {
  let result = "";
  let from = 0;
  const fitting = cuts.filter(
    ({ start, end }) => Number.isInteger(start) && Number.isInteger(end) && end <= text.length,
  );
  for (const cut of fitting.sort((a, b) => a.start - b.start)) {
    const start = cut.start + Number(splitsPair(text, cut.start));
    const end = cut.end - Number(splitsPair(text, cut.end));
    // A cut of no length adds its stub.
    if (start < from || start > end || (start === end && cut.start !== cut.end)) continue;
    result += text.slice(from, start) + cut.stub;
    from = end;
  }
  return result + text.slice(from);
}
