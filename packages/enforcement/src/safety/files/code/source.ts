export type Language = "python" | "javascript" | "perl" | "ruby" | "php";

/** A program with its strings and comments taken out, so that a mention in them is no call. */
export interface Source {
  language: Language;
  /** Each string is `§` and its number. */
  code: string;
  strings: Literal[];
}

export interface Literal {
  text: string;
  quote: string;
  /** Letters before the quote, such as Python's `f`. */
  prefix: string;
}

const QUOTED = String.raw`'(?:\\[^]|[^\\'\n])*'|"(?:\\[^]|[^\\"\n])*"`;
const BACKTICKS = "`(?:\\\\[^]|[^\\\\`])*`";

const TOKENS: Record<Language, RegExp> = {
  python: new RegExp(
    String.raw`#.*|(?<prefix>\b[rbfRBF]{1,2})?(?<string>'''[^]*?(?:'''|$)|"""[^]*?(?:"""|$)|${QUOTED})`,
    "g",
  ),
  javascript: new RegExp(
    String.raw`//.*|/\*[^]*?(?:\*/|$)|(?<=[(,=] ?)/(?:\\.|[^\\/\n])+/|(?<string>${QUOTED}|${BACKTICKS})`,
    "g",
  ),
  perl: new RegExp(
    String.raw`(?<!\S)#.*|\bs/(?:\\.|[^\\/\n])*/(?:\\.|[^\\/\n])*/|/\w+/|(?<prefix>\bq[qxw]?)?(?<string>${QUOTED}|${BACKTICKS}|<[\w./]*\*[\w./*]*>|(?<=\bq[qxw]?)(?:\([^)\n]*\)|\{[^}\n]*\}))`,
    "g",
  ),
  ruby: new RegExp(`#.*|(?<string>${QUOTED}|${BACKTICKS})`, "g"),
  php: new RegExp(`#.*|//.*|(?<string>${QUOTED}|${BACKTICKS})`, "g"),
};

export function readSource(text: string, language: Language): Source {
  const strings: Literal[] = [];

  const code = text.replaceAll("§", "").replace(TOKENS[language], (...match) => {
    const { prefix = "", string } = match.at(-1) as Record<string, string | undefined>;
    if (string === undefined) return " ";

    const width = /^('''|""")/.test(string) ? 3 : 1;
    const inner = string.slice(width, -width).replace(/\\(["'\\])/g, "$1");
    return `§${strings.push({ text: inner, quote: string.charAt(0), prefix }) - 1}`;
  });
  return { language, code, strings };
}

const MAX_EXPRESSION = 2000;

/** The text from `start` up to the bracket that closes around it, or up to a sign of `ends` outside all brackets. */
export function readUntil(code: string, start: number, ends = ""): string {
  let depth = 0;
  let at = start;

  for (; at < Math.min(code.length, start + MAX_EXPRESSION); at++) {
    const sign = code.charAt(at);
    if ("([{".includes(sign)) depth++;
    else if (")]}".includes(sign) && depth-- === 0) break;
    else if (depth === 0 && ends.includes(sign)) break;
  }
  return code.slice(start, at);
}

/** Splits at a sign, where it lies outside all brackets. */
export function splitAt(text: string, sign: string): string[] {
  const pieces: string[] = [];

  for (let at = 0; at < text.length; ) {
    const piece = readUntil(text, at, sign);
    pieces.push(piece.trim());
    at += piece.length + 1;
  }
  return pieces.filter(Boolean);
}

/** The chain of names, calls and brackets that ends at `end`: what a method there is called on. */
export function receiverBefore(code: string, end: number): string {
  let depth = 0;
  let at = end;

  for (; at > Math.max(0, end - MAX_EXPRESSION); at--) {
    const sign = code.charAt(at - 1);
    if (")]".includes(sign)) depth++;
    else if ("([".includes(sign) && depth-- === 0) break;
    else if (depth === 0 && !/[\w.$§:([]/.test(sign)) break;
  }
  return code.slice(at, end).replace(/^\w*:(?!:)/, "");
}
