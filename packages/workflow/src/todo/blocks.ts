import { Lexer, type Token, Tokenizer } from "marked";

/** A block and its first and last line, counted from 0. */
export interface Block {
  token: Token;
  first: number;
  last: number;
  /** How many list items hold it. */
  depth: number;
}

const MAX_DEPTH = 6;
const MAX_LINE = 160;
const VERBATIM_HTML = /^ {0,3}<(?:!--|(pre|script|style|textarea)(?:[\s>]|$))/i;
const CLOSERS = [/`/, /-->/, /<\/(?:pre|script|style|textarea)>/i];

/** Leaves as paragraphs the blocks that mean nothing in a task file. */
function taskTokenizer(): Tokenizer {
  const tokenizer = new Tokenizer();
  const html = tokenizer.html.bind(tokenizer);
  const none = (): undefined => undefined;
  return Object.assign(tokenizer, {
    // A Status line directly above `---` is not a heading.
    lheading: none,
    def: none,
    table: none,
    blockquote: none,
    // A tag such as `<details>` must not swallow the heading below it.
    html: (source: string) => (VERBATIM_HTML.test(source) ? html(source) : undefined),
  });
}

/** marked recurses into list items; the depth limit keeps it from overflowing the stack. */
function shallowLexer(): Lexer {
  const lexer = new Lexer({ gfm: true, tokenizer: taskTokenizer() });
  const blockTokens = lexer.blockTokens.bind(lexer);
  let depth = 0;
  lexer.blockTokens = (source: string, tokens: Token[] = []) => {
    if (depth++ <= MAX_DEPTH) blockTokens(source, tokens);
    depth--;
    return tokens as Lexer["tokens"];
  };
  return lexer;
}

/** A short line with the same block meaning. Pasted text brings no-break spaces, which look like any other. */
export function abridge(text: string): string {
  const head = text.slice(0, MAX_LINE).replace(/[^\S\t]/g, " ");
  const tail = text.slice(MAX_LINE);
  if (tail.trim() === "") return head.trimEnd();
  return `${head}…${CLOSERS.map((closer) => closer.exec(text.slice(MAX_LINE - 10))?.[0] ?? "").join("")}`;
}

/** In file order, a list item before the blocks that it holds. Inline text is not lexed. */
export function blocksIn(lines: string[]): Block[] {
  return place(shallowLexer().blockTokens(`${lines.join("\n")}\n`), 0, 0, []);
}

function place(tokens: Token[], start: number, depth: number, blocks: Block[]): Block[] {
  let first = start;
  for (const token of tokens) {
    if (token.type === "list") place(token.items, first, depth, blocks);
    else if (token.type !== "space" && token.type !== "checkbox") {
      blocks.push({ token, first, last: first + breaksIn(token.raw.trimEnd()), depth });
      if (token.type === "list_item") place(token.tokens ?? [], first, depth + 1, blocks);
    }
    first += breaksIn(token.raw);
  }
  return blocks;
}

function breaksIn(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

/** What ends a fence, a comment or verbatim HTML; nothing for other blocks. */
export function closerOf({ type, raw }: Token): string | undefined {
  if (type === "code") return /^ {0,3}(`{3,}|~{3,})/.exec(raw)?.[1];
  if (type !== "html") return undefined;
  const tag = VERBATIM_HTML.exec(raw)?.[1];
  return tag ? `</${tag.toLowerCase()}>` : "-->";
}
