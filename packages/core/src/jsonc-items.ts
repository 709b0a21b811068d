import type { Node } from "jsonc-parser";

// jsonc-parser's own `modify` reformats its surroundings and moves a trailing comment onto the new item.

const BLANKS_AND_COMMENTS = /(?:\s|\/\/[^\r\n]*|\/\*[\s\S]*?\*\/)*/y;

export function endOf(node: Node): number {
  return node.offset + node.length;
}

export function splice(text: string, start: number, end: number, insert = ""): string {
  return text.slice(0, start) + insert + text.slice(end);
}

/** Adds `item`, as source text, to the end of an array or object, in the layout found there. Only inserts. */
export function appendItem(text: string, parent: Node, item: string): string {
  const last = parent.children?.at(-1);
  const hasTrailingComma = last !== undefined && commaAfter(text, last) !== undefined;
  const needsComma = last !== undefined && !hasTrailingComma;
  const added = hasTrailingComma ? `${item},` : item;
  const close = endOf(parent) - 1;
  const tail = text.slice(0, close).trimEnd().length;
  const lineBreak = /\r\n|\r|\n/.exec(text.slice(tail, close));
  if (!lineBreak) return splice(text, tail, tail, `${needsComma ? "," : ""}${last ? " " : ""}${added}`);

  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const indent = (last && indentBefore(text, last.offset)) ?? `${indentBefore(text, close) ?? ""}${step}`;
  const lineEnd = tail + lineBreak.index;
  const result = splice(text, lineEnd, lineEnd, `${lineBreak[0]}${indent}${added}`);
  return needsComma ? splice(result, endOf(last), endOf(last), ",") : result;
}

/** Undoes `appendItem`, and works on any item. Comments beside the item stay. */
export function removeItem(text: string, item: Node): string {
  const siblings = item.parent?.children ?? [];
  const index = siblings.indexOf(item);
  const previous = siblings[index - 1];
  const ownComma = commaAfter(text, item);
  let before = text.slice(0, item.offset);
  let after = (ownComma === undefined ? text : splice(text, ownComma, ownComma + 1)).slice(endOf(item));

  const indent = indentBefore(text, item.offset);
  if (indent !== undefined && /^[ \t]*[\r\n]/.test(after)) before = before.replace(/(?:\r\n|\r|\n)[ \t]*$/, "");
  else if (previous && indent === undefined) before = before.replace(/ $/, "");
  else if (index < siblings.length - 1) after = after.replace(/^ /, "");

  const spareComma = ownComma === undefined && previous ? commaAfter(text, previous) : undefined;
  return (spareComma === undefined ? before : splice(before, spareComma, spareComma + 1)) + after;
}

function commaAfter(text: string, node: Node): number | undefined {
  BLANKS_AND_COMMENTS.lastIndex = endOf(node);
  const next = endOf(node) + (BLANKS_AND_COMMENTS.exec(text)?.[0].length ?? 0);
  return text[next] === "," ? next : undefined;
}

/** Undefined unless `offset` is the first thing on its line. */
function indentBefore(text: string, offset: number): string | undefined {
  return /[\r\n]([ \t]*)$/.exec(text.slice(0, offset))?.[1];
}
