import { Lexer } from "marked";

export interface Line {
  /** Counted from 0. */
  index: number;
  text: string;
  /** The line end as written; empty on a last line that has none. */
  end: string;
  /** Code, a comment or front matter, where nothing has a meaning. */
  isHidden: boolean;
  /** Inside a list item that an earlier line began. */
  isNested: boolean;
  heading?: { depth: number; text: string };
}

export interface Source {
  bom: string;
  lines: Line[];
  /** What would close the fence or comment that is still open at the end. */
  closer: string | undefined;
}

interface OpenBlock {
  closer: string;
  /** The indent of the list item that holds the block, which ends with it. */
  margin: number;
  indent: number;
}

const ITEM = /^ {0,3}(?:[-*+]|\d{1,9}[.)])\s/;
const RAW_HTML = /^<(pre|script|style|textarea)(?:[\s>]|$)/i;

export const isBlank = (line: Line): boolean => line.text.trim() === "";
export const isRule = (line: Line): boolean => line.text.length < 200 && Lexer.rules.block.gfm.hr.test(line.text);
/** Pasted text brings no-break spaces, which look like any other. */
const isHeading = (line: Line): boolean =>
  Lexer.rules.block.gfm.heading.test(line.text.slice(0, 12).replace(/[^\S\t]/g, " "));
export const indentOf = (text: string): string => /^\s*/.exec(text)?.[0] ?? "";

/**
 * Finds the top-level blocks in one pass. marked's whole lexer recurses into lists and quotes,
 * so deep nesting would overflow the stack; only its line rules are used.
 */
export function scan(text: string): Source {
  const bom = text.startsWith("\uFEFF") ? "\uFEFF" : "";
  const lines = splitLines(text.slice(bom.length));
  const bodyStart = frontMatterLength(lines);
  let open: OpenBlock | undefined;
  let margin = 0;
  for (const line of lines) {
    line.isHidden = line.index < bodyStart || open !== undefined;
    if (line.index < bodyStart || isBlank(line)) continue;
    const indent = indentOf(line.text).replaceAll("\t", "    ").length;
    if (open && indent >= open.margin) {
      if (closes(open, line.text.trim(), indent)) open = undefined;
      continue;
    }
    line.isNested = margin > 0 && indent >= margin;
    const item = ITEM.exec(line.text)?.[0].length ?? 0;
    if (!line.isNested) margin = item;
    const closer = margin > 0 || indent < 4 ? closerOf(line.text.slice(item).trim()) : undefined;
    open = closer ? { closer, margin, indent: margin > 0 ? Math.max(indent, item) : 0 } : undefined;
    line.isHidden = open !== undefined;
    if (!line.isNested && isHeading(line)) line.heading = headingOf(line.text.trim());
  }
  return { bom, lines, closer: open?.margin === 0 ? open.closer : undefined };
}

function splitLines(text: string): Line[] {
  const lines: Line[] = [];
  const ends = /\r\n?|\n/g;
  for (let start = 0; start < text.length; ) {
    const match = ends.exec(text);
    const stop = match?.index ?? text.length;
    const end = match?.[0] ?? "";
    lines.push({ index: lines.length, text: text.slice(start, stop), end, isHidden: false, isNested: false });
    start = stop + end.length;
  }
  return lines;
}

function frontMatterLength(lines: Line[]): number {
  if (lines[0]?.text.trimEnd() !== "---" || !/^(?:[\w-]+:|# )/.test(lines[1]?.text ?? "")) return 0;
  const last = lines.findIndex((line) => line.index > 0 && /^(?:---|\.\.\.)\s*$/.test(line.text));
  return lines.slice(0, last + 1).some((line) => /^[\w-]+:/.test(line.text)) ? last + 1 : 0;
}

function closerOf(content: string): string | undefined {
  const fence = /^(?:`+|~+)/.exec(content)?.[0] ?? "";
  if (fence.length >= 3) return fence[0] === "`" && content.includes("`", fence.length) ? undefined : fence;
  const tag = RAW_HTML.exec(content)?.[1]?.toLowerCase();
  const closer = content.startsWith("<!--") ? "-->" : tag && `</${tag}>`;
  return closer && !content.toLowerCase().includes(closer) ? closer : undefined;
}

function closes(open: OpenBlock, content: string, indent: number): boolean {
  if (open.closer.endsWith(">")) return content.toLowerCase().includes(open.closer);
  return indent < open.indent + 4 && content.startsWith(open.closer) && /^(?:`+|~+)$/.test(content);
}

function headingOf(content: string): { depth: number; text: string } {
  const depth = /^#+/.exec(content)?.[0].length ?? 0;
  const text = content.slice(depth).replace(/\s#+$/, "");
  return { depth, text: text.trim() };
}
