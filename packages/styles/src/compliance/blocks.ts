import { Lexer, type MarkedToken, type Token } from "marked";

export type Shape = "table" | "code block" | "list";

/** A piece of a reply, in reading order. `text` holds no code. */
export interface Block {
  kind: Shape | "heading" | "line";
  text: string;
}

const MAX_LINE = 2000;
const MAX_RUN = 100;
const NESTING = /^(?:[ \t>]|[-*+][ \t]|\d{1,9}[.)][ \t]){1,2000}/;

/** Never throws: a reply that marked cannot read gives `undefined`. */
export function blocksOf(reply: string): Block[] | undefined {
  try {
    // Block level only: marked's inline pass is slow on unclosed emphasis and links.
    return flatten(new Lexer({ gfm: true }).blockTokens(tame(reply), []));
  } catch {
    return undefined;
  }
}

/** marked's cost grows faster than nesting, line length and paragraph length, so each is capped. */
function tame(reply: string): string {
  const lines: string[] = [];
  let run = 0;
  for (const raw of reply.split(/\r\n?|\n/)) {
    const line = raw
      .replace(/^(?: {0,3}> ?){1,2000}/, "")
      .replace(NESTING, (prefix) => (prefix.length > 16 ? "    " : prefix.replaceAll(">", "")))
      .replace(/[ \t]{17,}/g, " ")
      .replace(/^( {0,3})</, "$1");
    run = line.trim() === "" ? 0 : run + 1;
    if (run > 0 && run % MAX_RUN === 0) lines.push("");
    lines.push(line.slice(0, MAX_LINE));
    for (let at = MAX_LINE; at < line.length; at += MAX_LINE) lines.push(line.slice(at, at + MAX_LINE));
  }
  return lines.join("\n");
}

function flatten(tokens: Token[]): Block[] {
  return (tokens as MarkedToken[]).flatMap((token): Block[] => {
    switch (token.type) {
      case "code":
        return [{ kind: "code block", text: "" }];
      case "heading":
        return [{ kind: "heading", text: withoutCode(token.text) }];
      case "table":
        return [{ kind: "table", text: withoutCode(token.raw) }];
      case "list":
        return token.items.flatMap((item): Block[] => [{ kind: "list", text: "" }, ...flatten(item.tokens)]);
      case "paragraph":
      case "text":
        return token.text.split("\n").map((line) => ({ kind: "line", text: withoutCode(line).trim() }));
      default:
        return [];
    }
  });
}

function withoutCode(text: string): string {
  return text.replace(/(`{1,3})[^`\n]+\1/g, " ");
}
