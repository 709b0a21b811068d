import type { SyntaxNode } from "unbash";

/** Text in which no operator counts: an escape, a string, a comment or a here-document's body. */
const INERT = [
  /\\[\s\S]/,
  /\$'(?:\\[\s\S]|[^\\'])*'?/,
  /'[^']*'?/,
  /"(?:\\[\s\S]|[^\\"])*"?/,
  /(?<!\S)#.*/,
  /<<<|&&/,
  /<<-?[ \t]*['"\\]?(?<end>\w{1,64})\b['"]?(?<restOfLine>.*)\n(?:[\s\S]*?\n)??(?:\t*\k<end>(?![^\n])|$)/,
];

/** The qualifiers that only filter or sort. `e` and `+` run code, and a `:` modifier changes the path. */
const QUALIFIER = /[./@=p*%rwxAIERWXsStFNDMTUGn^,-]|[amcL][MwhmskKgG]?[+-]?\d+|[oO][nLlamcd]|Y\d+|\[-?\d+(?:,-?\d+)?\]/;

const ZSH_ONLY = [
  /(?<redirection>&>>?[!|]|>>?&[!|]|>>?[!|]|>>&)/,
  /(?<disown>&[!|])/,
  /(?<temporaryFile>(?<!\S)=\()/,
  /(?<numbers><\d*-\d*>)/,
  /\$(?<flagged>[=~^]\w+)/,
  /(?<=[\w./*-])\((?<choices>[\w.*-]+(?:\|[\w.*-]+)+)\)/,
  new RegExp(
    String.raw`(?<lastName>(?<![^\s/])\*[\w.*-]*|(?<=[\w.*?/\]}]))\((?<qualifiers>(?:${QUALIFIER.source}){1,12})\)(?![^\s;&|)])`,
  ),
];

const TOKEN = new RegExp([...INERT, ...ZSH_ONLY].map(({ source }) => source).join("|"), "g");

type Groups = Record<string, string | undefined>;

/** Respells zsh's own syntax as the Bash that reads and writes the same files, or more. What is left does not parse. */
export function zshAsBash(code: string): string {
  return code.replace(TOKEN, (text: string, ...rest: unknown[]) => respell(text, rest.at(-1) as Groups));
}

function respell(text: string, groups: Groups): string {
  const {
    restOfLine,
    redirection,
    disown,
    temporaryFile,
    numbers,
    flagged,
    choices,
    lastName = "",
    qualifiers,
  } = groups;

  // The line that opens a here-document is still code. A second opener on it has no body there, so this ends.
  if (restOfLine) return text.replace(`${restOfLine}\n`, () => `${zshAsBash(restOfLine)}\n`);

  if (redirection) return `${redirection.includes("&") ? "&" : ""}${redirection.includes(">>") ? ">>" : ">"}`;
  if (disown) return "&";
  if (temporaryFile) return "<(";
  if (numbers) return "[0-9]*";
  if (flagged) return `\${${flagged}}`;
  if (choices) return `{${choices.replaceAll("|", ",")}}`;
  if (qualifiers) return lastName && qualifiers.includes("D") ? `{,.}${lastName}` : lastName;
  return text;
}

/** Whether zsh may run code where Bash sees only a pattern or a variable: `*(e:…:)`, `${(e)x}` or `${~x}`. */
export function runsCodeInZsh(node: SyntaxNode): boolean {
  if (node.type === "ExtendedGlob") return true;

  return node.type === "ParameterExpansion" && /^\$\{(\([^)]*[e%]|(\([^)]*\))?[=^]*~)/.test(node.text);
}
