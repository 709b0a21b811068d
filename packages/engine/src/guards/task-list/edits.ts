import type { FileWrite } from "@idumb/core";

/** What TODO.md would hold after a call. */
export interface Forecast {
  text: string;
  /** The file is written whole, and not edited. */
  isReplaced: boolean;
}

export function afterWrites(before: string, changes: readonly FileWrite[]): Forecast {
  let text = before.replaceAll("\r\n", "\n");

  for (const { content, edits = [] } of changes) {
    text = content ?? text;
    for (const edit of edits) text = afterEdit(text, edit);
  }
  return { text, isReplaced: changes.some(({ content }) => content !== undefined) };
}

function afterEdit(text: string, { from, to, isEverywhere }: NonNullable<FileWrite["edits"]>[number]): string {
  if (from !== "" && text.includes(from))
    return isEverywhere ? text.replaceAll(from, () => to) : text.replace(from, () => to);

  // A host also takes a passage whose spacing differs, so the headings that only `from` has are taken to go.
  const headingsIn = (passage: string): string[] => passage.match(/### .*\S/g) ?? [];
  const kept = new Set(headingsIn(to));
  const dropped = new Set(headingsIn(from).filter((heading) => !kept.has(heading)));

  const lines = text.split("\n").map((line) => (dropped.has(line.trim()) ? "###" : line));
  const added = headingsIn(to).map((heading) => `${heading}\n- **Status**: [NOT STARTED]`);
  return [...lines, ...added].join("\n");
}
