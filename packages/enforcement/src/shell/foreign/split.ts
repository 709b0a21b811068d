import type { ForeignShell } from "../types.js";

/** The words between two separators, with their quotes still on. */
export interface Statement {
  words: string[];
  /** The files that its output is redirected to. */
  outputs: string[];
  /** Those of them that are added to. */
  appended: string[];
  /** The separator before it, such as `|`. */
  after: string;
}

interface Syntax {
  token: RegExp;
  /** A word that means just what it says: no variable, escape or substitution, and nothing after a closing quote. */
  plainWord: RegExp;
}

const REDIRECTION = /[\d*&]?>>?(?:&\d)?/;
const PLAIN_SEPARATOR = /^(\|\|?|&&|[;\n])$/;
const NO_FILE = /^(\$null|nul|\/dev\/null)$/i;

function tokenOf(skipped: RegExp, separator: RegExp, word: RegExp): RegExp {
  const groups = { skipped, redirection: REDIRECTION, separator, word };
  const named = Object.entries(groups).map(([name, { source }]) => `(?<${name}>${source})`);

  return new RegExp(`${named.join("|")}|\\S`, "g");
}

const SYNTAX: Record<ForeignShell, Syntax> = {
  powershell: {
    token: tokenOf(
      /#.*|`\r?\n|,/,
      /&&|\|\||[;|&\n(){}]/,
      /@'[\s\S]*?(?:\n'@|$)|@"[\s\S]*?(?:\n"@|$)|(?:'[^']*'?|"(?:`[\s\S]|[^`"])*"?|[^\s;|&(){}<>,'"])+/,
    ),
    // PowerShell also takes typographic quotes for quotes.
    plainWord: /^[\p{L}\p{N}_./\\:*?=+~^-]*('[^'"\u2018-\u201E]*(?<!\\)'|"[^"$`\u2018-\u201E]*(?<!\\)")?$/u,
  },
  cmd: {
    token: tokenOf(/\^\r?\n/, /&&|\|\||[|&\n()]/, /(?:"[^"\n]*"?|[^\s|&()<>"])+/),
    plainWord: /^[\p{L}\p{N}_./\\:*?=+~,-]*("[^"%!]*(?<!\\)")?$/u,
  },
  other: {
    token: tokenOf(/#.*|\\\n/, /&&|\|\||[;|&\n(){}]/, /(?:'[^']*'?|"(?:\\[\s\S]|[^\\"])*"?|[^\s;|&(){}<>'"])+/),
    plainWord: /^[\p{L}\p{N}_./:*?=+~,-]*('[^'\\!\n]*'|"[^"\\$`!\n]*")?$/u,
  },
};

/**
 * Splits a line at its separators and brackets, which is no parse. The line `isPlain` when it holds only plain words,
 * pipes and lists, so that the statements are all there is to it.
 */
export function splitStatements(code: string, shell: ForeignShell): { statements: Statement[]; isPlain: boolean } {
  const { token, plainWord } = SYNTAX[shell];

  let current: Statement = { words: [], outputs: [], appended: [], after: "" };
  const statements = [current];
  let isPlain = true;
  let awaitsFile = false;
  let appends = false;

  for (const { groups = {} } of code.matchAll(token)) {
    const { skipped, redirection, separator, word } = groups;

    if (separator) {
      current = { words: [], outputs: [], appended: [], after: separator };
      statements.push(current);
      isPlain &&= PLAIN_SEPARATOR.test(separator);
    } else if (word && awaitsFile) {
      if (!NO_FILE.test(word)) current.outputs.push(word);
      if (appends) current.appended.push(word);
      isPlain &&= NO_FILE.test(word) || plainWord.test(word);
    } else if (word) {
      current.words.push(word);
      isPlain &&= plainWord.test(word);
    } else if (!redirection) {
      // Shells differ on where a comment starts and a line goes on.
      isPlain &&= skipped === ",";
    }
    awaitsFile = redirection !== undefined && !/&\d$/.test(redirection);
    appends = redirection?.endsWith(">>") === true;
  }
  return { statements, isPlain };
}
