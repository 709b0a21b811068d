import { type Token, tokensOf } from "./tokens.js";

export interface Sorry {
  /** With `/`, relative to the root. */
  file: string;
  line: number;
  /** The name with its namespaces, or the start of the statement when it has no name. */
  declaration: string;
}

const HOLES = new Set(["sorry", "admit", "sorryAx", "_root_.sorryAx"]);
const DECLARATIONS = new Set(
  "theorem lemma def abbrev instance example opaque axiom structure class inductive irreducible_def".split(" "),
);
const MAX_HEADER_TOKENS = 60;
const MAX_NAMESPACES = 30;

export function sorriesIn(file: string, source: string): Sorry[] {
  const tokens = [...tokensOf(source)];
  const found: Sorry[] = [];
  const scopes: string[] = [];
  let declaration = "(top level)";
  let line = 1;
  let counted = 0;
  for (const [index, { text, offset }] of tokens.entries()) {
    // A field, a constructor or a quoted name may be spelled like a keyword.
    if (source[offset - 1] === "`" || (source[offset - 1] === "." && tokens[index - 1]?.text === ".")) continue;
    if (text === "namespace") scopes.push(`${tokens[index + 1]?.text}.`);
    else if (text === "section" || text === "mutual") scopes.push("");
    else if (text === "end") scopes.pop();
    else if (DECLARATIONS.has(text)) {
      const header = tokens.slice(index + 1, index + MAX_HEADER_TOKENS);
      declaration = scopes.slice(-MAX_NAMESPACES).join("") + nameOf(text, header);
    } else if (HOLES.has(text)) {
      for (; counted < offset; counted++) if (source[counted] === "\n") line++;
      found.push({ file, line, declaration });
    }
  }
  return found;
}

function nameOf(keyword: string, header: Token[]): string {
  const words = header.map(({ text }) => text);
  if (keyword !== "example" && words[0] && /^[\p{L}_«]/u.test(words[0])) return words[0];
  const end = words.findIndex(
    (word, at) => word === "where" || word === "|" || (word === ":" && words[at + 1] === "="),
  );
  return [keyword, ...(end < 0 ? words : words.slice(0, end))].join(" ");
}
