import { Lexer } from "marked";
import { abridge, type Block, blocksIn, closerOf } from "./blocks.js";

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

const WINDOW = 128;
const BULLET = /^ {0,3}\S+\s?/;

export const isBlank = (line: Line): boolean => line.text.trim() === "";
export const isRule = (line: Line): boolean => line.text.length < 200 && Lexer.rules.block.gfm.hr.test(line.text);
export const indentOf = (text: string): string => /^\s*/.exec(text)?.[0] ?? "";

/**
 * marked's block lexer decides the structure. It reads a window at a time, which keeps the cost linear.
 * Each window repeats the last line of the one before, under the opening lines of the blocks that hold it.
 */
export function scan(text: string): Source {
  const bom = text.startsWith("\uFEFF") ? "\uFEFF" : "";
  const lines = splitLines(text.slice(bom.length));
  const bodyStart = frontMatterLength(lines);
  for (const line of lines.slice(0, bodyStart)) line.isHidden = true;
  // Only a block left open can swallow a heading that follows the file.
  const probe: Line = { index: lines.length, text: "# end", end: "", isHidden: false, isNested: false };
  let window: Line[] = [];
  let open: Block[] = [];
  for (const line of [...lines.slice(bodyStart), probe]) {
    const previous = window.at(-1);
    if (previous && isBlank(previous) && isBlank(line)) continue;
    window.push(line);
    if (line !== probe && (window.length < WINDOW || isBlank(line))) continue;
    const blocks = blocksIn(window.map((each) => abridge(each.text)));
    for (const block of blocks) mark(block, window);
    const last = window.length - 1;
    open = blocks.filter((block) => block.last >= last);
    window = window.filter((_, at) => at === last || open.some((block) => block.first === at));
  }
  // The lexer saw only the first of each run of blank lines.
  for (const line of lines)
    if (isBlank(line) && lines[line.index - 1]?.text.trim() === "")
      line.isHidden = lines[line.index - 1]?.isHidden ?? false;
  return { bom, lines, closer: open[0] && closerOf(open[0].token) };
}

function mark({ token, first, last, depth }: Block, window: Line[]): void {
  const opening = window[first];
  if (!opening) return;
  if (closerOf(token)) for (const line of window.slice(first, last + 1)) line.isHidden = true;
  if (depth > 0) return;
  if (token.type === "heading") opening.heading = headingOf(opening.text.trim());
  if (token.type !== "list_item") return;
  // An unindented field below a list continues the item in Markdown, but its writer means a new field.
  const margin = BULLET.exec(token.raw)?.[0].length ?? 0;
  for (const line of window.slice(first + 1, last + 1)) {
    line.isNested = !isBlank(line) && indentOf(line.text).replaceAll("\t", "    ").length >= margin;
  }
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

function headingOf(content: string): { depth: number; text: string } {
  const depth = /^#+/.exec(content)?.[0].length ?? 0;
  const text = content.slice(depth).replace(/\s#+$/, "");
  return { depth, text: text.trim() };
}
