import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";

/** A paragraph, a list item, a row of a table or a line of a code block. */
export interface Block {
  kind: "prose" | "row" | "code";
  /** Where it starts, counted from 1. */
  line: number;
  /** As written, on one line, without its bullet. */
  text: string;
  /** What it stands under, outermost first: headings, then sentences that introduce it and parent bullets. */
  leads: readonly Lead[];
  /** A heading can be a rule in itself, but is no advice. */
  isHeading?: boolean;
  /** A row's cells, each with the title of its column. */
  cells?: readonly { title: string; text: string }[];
  /** A code block's language. */
  language?: string;
}

export interface Lead {
  text: string;
  isHeading: boolean;
  /** A heading's level. */
  depth?: number;
}

/** The lexer is handed pieces of about this many lines, as its cost grows faster than the length of one list. */
const PIECE_LINES = 400;
const LONGEST_LINE = 2000;
const DEEPEST_INDENT = 40;

export function blocksOf(markdown: string): Block[] {
  const reader = new BlockReader();
  for (const { text, line } of piecesOf(visibleLines(markdown))) {
    reader.read(new Lexer({ gfm: true }).blockTokens(text, []), line, []);
  }
  return reader.blocks;
}

/** Blanks what is not addressed to the reader, and keeps the numbers of the lines. */
function visibleLines(markdown: string): string[] {
  const lines = markdown.replace(/^\uFEFF/, "").split(/\r\n|\r|\n/);

  const hasFrontMatter = lines[0]?.trim() === "---" && /^[\w-]+:/.test(lines[1] ?? "");
  const frontMatterEnd = hasFrontMatter ? lines.findIndex((line, index) => index > 0 && line.trim() === "---") : -1;

  let inComment = false;
  return lines.map((written, index) => {
    if (index <= frontMatterEnd) return "";

    let line = "";
    for (const part of written.split(/((?<!`)<!--|-->)/)) {
      if (part === "<!--") inComment = true;
      else if (part === "-->" && inComment) inComment = false;
      else if (!inComment) line += part;
    }

    // What stands in <important if="…"> is read as under a heading with that condition, up to the closing tag.
    const condition = /^<important if="([^"]*)">$/.exec(line.trim())?.[1];
    if (condition) return `###### If ${condition}`;
    if (line.trim() === "</important>") return "######";

    // A line of one tag, such as <rules>, would turn the Markdown after it into HTML.
    if (line.length > LONGEST_LINE || /^<\/?[\w-]+(?: [^<>]*)?>$/.test(line.trim())) return "";

    const spaced = line.replaceAll("\t", "    ").replaceAll("\u00A0", " ").trimEnd();
    const isTooDeep = (/^[ >*+\d.-]*/.exec(spaced)?.[0].length ?? 0) > DEEPEST_INDENT && /\p{L}/u.test(spaced);
    return isTooDeep ? "" : spaced.replace(/^( *)• /, "$1- ");
  });
}

/** Cuts where a line starts at the margin. A code block that is cut is opened again in the next piece. */
function piecesOf(lines: readonly string[]): { text: string; line: number }[] {
  const pieces = [];
  let piece: string[] = [];
  let start = 1;
  let fence: string | undefined;

  for (const [index, line] of lines.entries()) {
    const isBreak = !fence && /^(?:#|[-*+] |\d+\. )/.test(line);
    if (piece.length >= PIECE_LINES * (isBreak ? 1 : 2)) {
      pieces.push({ text: piece.join("\n"), line: start });
      piece = fence ? [fence] : [];
      start = index + 1 - piece.length;
    }
    piece.push(line);

    const marks = /^ *(`{3,}(?!.*`)|~{3,})/.exec(line)?.[1];
    if (marks && !fence) fence = marks;
    else if (fence && marks?.startsWith(fence)) fence = undefined;
  }

  return [...pieces, { text: piece.join("\n"), line: start }];
}

class BlockReader {
  readonly blocks: Block[] = [];
  private headings: (Lead & { depth: number })[] = [];
  private introduction: Lead[] = [];

  read(tokens: readonly Token[], firstLine: number, parents: readonly Lead[], isNested = false): void {
    let line = firstLine;
    let introduction = isNested ? [] : this.introduction;

    for (const token of tokens as MarkedToken[]) {
      const above = [...parents, ...introduction];
      const leads = [...this.headings, ...above];

      if (token.type === "heading") this.enter(token, line);
      else if (token.type === "list") this.readList(token, line, above);
      else if (token.type === "blockquote") this.read(token.tokens, line, parents, true);
      else if (token.type === "table") this.readTable(token, line, leads);
      else if (token.type === "code") this.readCode(token, line, leads);

      if (token.type === "paragraph" || token.type === "text") {
        const last = this.readParagraph(token.raw, line, [...this.headings, ...parents]);
        introduction = [{ text: last, isHeading: false }];
      } else if (token.type !== "space" && !(token.type === "list" && token === tokens.at(-1))) {
        // A list that ends a piece goes on in the next, so it keeps its introduction.
        introduction = [];
      }

      line += lineBreaksIn(token.raw);
    }

    if (!isNested) this.introduction = introduction;
  }

  private enter({ text, depth }: Tokens.Heading, line: number): void {
    const isSentence = text.includes("`") || text.split(" ").length > 3;
    if (isSentence) this.blocks.push({ kind: "prose", line, text, leads: [], isHeading: true });

    this.headings = [...this.headings.filter((heading) => heading.depth < depth), { text, depth, isHeading: true }];
  }

  /** Joins wrapped lines, and parts those that stand alone. Returns the last part. */
  private readParagraph(raw: string, firstLine: number, leads: readonly Lead[]): string {
    let block: Block | undefined;
    let previous = "";

    for (const [offset, written] of raw.split("\n").entries()) {
      const text = written.trim();
      if (!text) continue;

      const startsAnew =
        /^(?:\p{Extended_Pictographic}|\*\*[A-Z]|[A-Z]\w+: |Never |NEVER |Do not |DO NOT |Don't )/u.test(text);
      const followsSentence = /[.!]\**$/.test(previous) && /^[A-Z]/.test(text) && offset > 20;
      if (block && !followsSentence && !(startsAnew && !/(?:[,:]|\b(?:and|or|the|to))$/.test(previous))) {
        block.text += ` ${text}`;
      } else {
        block = { kind: "prose", line: firstLine + offset, text, leads };
        this.blocks.push(block);
      }
      previous = text;
    }

    return block?.text ?? "";
  }

  private readList({ items }: Tokens.List, firstLine: number, parents: readonly Lead[]): void {
    let line = firstLine;
    for (const item of items) {
      const content = item.tokens.filter((token) => token.type !== "checkbox");
      this.read(content, line, parents, true);
      line += lineBreaksIn(item.raw);
    }
  }

  private readTable({ raw, header, rows }: Tokens.Table, firstLine: number, leads: readonly Lead[]): void {
    const written = raw.split("\n").slice(2);
    for (const [index, row] of rows.entries()) {
      const cells = row.map(({ text }, column) => ({ title: header[column]?.text ?? "", text }));
      this.blocks.push({ kind: "row", line: firstLine + 2 + index, text: written[index]?.trim() ?? "", leads, cells });
    }
  }

  /** A comment on a line of its own introduces the lines after it, up to a blank line. So does a `cd`, to the end. */
  private readCode(code: Tokens.Code, firstLine: number, leads: readonly Lead[]): void {
    const start = firstLine + (code.codeBlockStyle === "indented" ? 0 : 1);
    const language = code.lang?.split(" ")[0]?.toLowerCase() ?? "";
    let comment: Lead[] = [];
    let folder: Lead[] = [];
    let isContinued = false;

    for (const [offset, written] of code.text.split("\n").entries()) {
      const text = written.trim();
      const remark = /^(?:#+|\/\/) *(.*)/.exec(text)?.[1];

      if (!text) comment = [];
      else if (remark !== undefined) comment = [{ text: remark, isHeading: false }];
      else if (!isContinued)
        this.blocks.push({
          kind: "code",
          line: start + offset,
          text,
          leads: [...leads, ...folder, ...comment],
          language,
        });

      if (/^cd \w[^()]*$/.test(text)) folder = [{ text: "In one folder:", isHeading: false }];
      isContinued = text.endsWith("\\");
    }
  }
}

function lineBreaksIn(text: string): number {
  return text.split("\n").length - 1;
}
