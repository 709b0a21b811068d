// Splits code into tokens without its comments, and pairs its brackets. Four full parsers would not fit the bundle.

import type { Language } from "./types.js";

export interface Token {
  kind: "word" | "string" | "number" | "sign";
  /** Of a string, what is between its quotes. */
  value: string;
  /** As written, but empty for a string, so that no string is taken for code. */
  text: string;
  /** Set on the first token of a line. */
  indent?: number;
  /** Of an opening bracket, the index of the closing one. */
  close?: number;
}

/** The tokens from `start` up to, but not including, `end`. */
export interface Span {
  start: number;
  end: number;
}

const SLASH_COMMENT = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/y;
const COMMENTS: Record<Language, RegExp> = {
  javascript: SLASH_COMMENT,
  python: /#.*|\\\n/y,
  go: SLASH_COMMENT,
  rust: SLASH_COMMENT,
};
const STRINGS: Record<Language, RegExp> = {
  javascript: /"((?:[^"\\\n]|\\[\s\S])*)"|'((?:[^'\\\n]|\\[\s\S])*)'/y,
  python:
    /[rbfu]{0,2}(?:"""((?:[^\\]|\\[\s\S])*?)"""|'''((?:[^\\]|\\[\s\S])*?)'''|"((?:[^"\\\n]|\\[\s\S])*)"|'((?:[^'\\\n]|\\[\s\S])*)')/iy,
  go: /"((?:[^"\\\n]|\\.)*)"|`([^`]*)`|'((?:[^'\\\n]|\\.)*)'/y,
  rust: /b?r(#{0,9})"([\s\S]*?)(?:"\1|$)|b?"((?:[^"\\]|\\[\s\S])*)"|b?'([^'\\\n]|\\.[^'\n]{0,8})'/uy,
};
const WORD = /[\p{L}_$][\p{L}\p{N}_$]*/uy;
const NUMBER = /\d\w*(?:\.\d\w*)?/y;
const SIGN = /=>|[=!]==?|\|\||&&|::|\\?[\s\S]/y;
const REGEX = /\/((?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.){0,100}\]){1,400})\/[a-z]*/y;
const BEFORE_REGEX = /^([(,=:[!?{;]|=>|&&|\|\||[=!]==?|return)$/;
const OPENER_OF: Record<string, string> = { ")": "(", "]": "[", "}": "{" };
const MAX_DEPTH = 100;

/** Undefined if a bracket is never closed, or they nest too deeply. */
export function tokenize(source: string, language: Language): Token[] | undefined {
  const tokens: Token[] = [];
  const open: Token[] = [];
  let lineStart: number | undefined = 0;

  for (let at = 0; at < source.length; ) {
    const char = source.charAt(at);
    if (char === "\n") lineStart = at + 1;

    const skipped = char <= " " ? char : matchAt(COMMENTS[language], source, at)?.[0];
    if (skipped) {
      at += skipped.length;
      continue;
    }

    const { token, length } = readToken(source, at, language, tokens.at(-1));
    if (lineStart !== undefined) token.indent = at - lineStart;
    lineStart = undefined;
    at += length;

    if (/^[([{]$/.test(token.text)) open.push(token);
    if (open.length > MAX_DEPTH) return undefined;

    const innermost = open.at(-1);
    if (innermost && OPENER_OF[token.text] === innermost.text) {
      innermost.close = tokens.length;
      open.pop();
    }
    tokens.push(token);
  }
  return open.length === 0 ? tokens : undefined;
}

function readToken(source: string, at: number, language: Language, previous?: Token): { token: Token; length: number } {
  const isScript = language === "javascript";

  if (isScript && source[at] === "`") {
    const end = templateEnd(source, at);
    return { token: { kind: "string", value: source.slice(at + 1, end), text: "" }, length: end + 1 - at };
  }

  // A quote straight after a word is an apostrophe in the text of JSX.
  const isApostrophe = isScript && source[at] === "'" && previous?.kind === "word" && /\w/.test(source.charAt(at - 1));
  const mayBeRegex = isScript && BEFORE_REGEX.test(previous?.text ?? "(");
  const quoted = isApostrophe ? null : matchAt(STRINGS[language], source, at);
  const string = quoted ?? (mayBeRegex ? matchAt(REGEX, source, at) : null);
  if (string) {
    const value = string.findLast((group) => group !== undefined) ?? "";
    return { token: { kind: "string", value, text: "" }, length: string[0].length };
  }

  const word = matchAt(WORD, source, at);
  const number = word ? null : matchAt(NUMBER, source, at);
  const text = (word ?? number ?? matchAt(SIGN, source, at))?.[0] ?? source.charAt(at);
  return { token: { kind: word ? "word" : number ? "number" : "sign", value: text, text }, length: text.length };
}

/** The index of the backtick that ends a template, which may hold others. */
function templateEnd(source: string, start: number): number {
  const open = ["`"];

  for (let at = start + 1; at < source.length; at++) {
    const char = source.charAt(at);
    const isInText = open.at(-1) === "`";

    if (char === "\\") at++;
    else if (char === (isInText ? "`" : "}")) open.pop();
    else if (isInText && source.startsWith("${", at)) open.push(source.charAt(++at));
    else if (!isInText && /["'/]/.test(char)) at += literalLength(source, at) - 1;
    else if (!isInText && (char === "`" || char === "{")) open.push(char);

    if (open.length === 0) return at;
  }
  return source.length;
}

/** The length of a string, or of a pattern that is a first argument, inside a template's code. 1 if none starts here. */
function literalLength(source: string, at: number): number {
  const pattern = source.startsWith("(/", at - 1) ? REGEX : STRINGS.javascript;

  return matchAt(pattern, source, at)?.[0].length ?? 1;
}

function matchAt(pattern: RegExp, source: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(source);
}

export function textAt(tokens: readonly Token[], at: number): string {
  return tokens[at]?.text ?? "";
}

/** The index after the token, or after the whole of the brackets that it opens. */
export function after(tokens: readonly Token[], at: number): number {
  return (tokens[at]?.close ?? at) + 1;
}

/** The code of a span without spaces, and with `""` for each string. */
export function codeOf(tokens: readonly Token[], { start, end }: Span): string {
  return tokens
    .slice(start, end)
    .map(({ text }) => text || '""')
    .join("");
}

/** The braces of the function whose signature goes on at `from`. */
export function bodyAfter(tokens: readonly Token[], from: number): Span | undefined {
  const MAX_SIGNATURE_PARTS = 60;

  for (let at = from, parts = 0; parts < MAX_SIGNATURE_PARTS && textAt(tokens, at) !== ";"; parts++) {
    if (textAt(tokens, at) === "{") return { start: at, end: after(tokens, at) };
    at = after(tokens, at);
  }
  return undefined;
}
