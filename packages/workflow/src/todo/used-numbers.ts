import { isBlank, type Line, scan } from "./lines.js";
import { Patch } from "./patch.js";

/** The comment that keeps a removed task's number taken. It is in TODO.md, the one file that every clone has. */
const NOTE = /^<!-- Task numbers up to (\d{1,15}) are used\. -->\s*$/;

/** 0 if the file has no such comment. */
export function notedNumber(lines: readonly Line[]): number {
  return lines.reduce((highest, { text }) => Math.max(highest, Number(NOTE.exec(text)?.[1] ?? 0)), 0);
}

export function withoutNumberNote(text: string): string {
  const source = scan(text);
  const patch = new Patch(source);

  for (const line of source.lines) if (NOTE.test(line.text)) patch.replace(line, undefined);
  return patch.toString();
}

/** Puts the comment at the top, below any front matter and title. */
export function withNumberNote(text: string, number: number): string {
  const note = `<!-- Task numbers up to ${number} are used. -->`;
  const source = scan(withoutNumberNote(text));

  const first = source.lines.find((line) => !line.isHidden && !isBlank(line));
  if (!first) {
    const last = source.lines.at(-1);
    return last ? new Patch(source).addAfter(last, [note]).toString() : `${source.bom}${note}\n`;
  }

  const patch = new Patch(source);
  if (first.heading?.depth === 1) return patch.addAfter(first, [note]).toString();

  return patch.replace(first, note).addAfter(first, [first.text]).toString();
}
