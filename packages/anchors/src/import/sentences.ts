/** A line in plain lower-case words, in which `§0`, `§1`… stand for its code spans. */
export interface Wording {
  spans: readonly string[];
  clauses: readonly Clause[];
}

export interface Clause {
  /** Without its brackets and its final stop. */
  text: string;
  /** What it says in brackets. */
  asides: readonly string[];
  /** The number of its sentence within the line. */
  sentence: number;
  /** It ends in a colon, so it labels or introduces what follows. */
  introduces: boolean;
  endsInSemicolon: boolean;
}

/** A clause that is longer than this is prose, and reading it would cost more than its length. */
const LONGEST_CLAUSE = 400;

const CODE_SPAN = /``(.{1,300}?)``|`([^`]{1,300})`/g;
const UNQUOTED_SPAN =
  /(?<=^|[\s(*"])(?:--[a-z][\w-]*|\.?[\w-]+\/[\w./*-]*[\w/*]|\.?[\w-]+\/|\.?[\w-]*\.[a-zA-Z][\w.-]*\w)(?=$|[\s),;:.*"])/g;
const LOOKS_LIKE_NAME =
  /^--|^\.\w|\/$|^(?!(?:p?npm|yarn|pip)\/)[^/]*\/.*[./*]|\.(?:json|ya?ml|toml|lock|md|rst|txt|sum|mod)$/;
/** Commands that read as nothing else, even without backticks. */
const UNQUOTED_COMMAND = new RegExp(
  pattern`(?<=\b(?:[Rr]un|[Uu]se|or|and) |\b(?:run [\w:-]{1,30}), )['"]?((?:
    git (?:[a-z]+(?= --?[a-zA-Z])|(?<=(?:[Rr]un|[Uu]se) ['"]?git )(?:push|commit|rebase|reset|clean))
    |(?:npm|pnpm|yarn|bun) (?:run [a-z][\w:-]*\w|test|ci|lint|build|dev|install)
    |(?:cargo|make) (?:test|lint|check|fmt|clippy|build)
  )(?: --?[a-zA-Z][\w-]*)*)(?![\w:-]*\w)['"]?`,
  "g",
);
/** The "Ada" of "unless Ada asks". */
const NAMED_PERSON =
  /(?<=\b(?:when|if|unless|until) )[A-Z][a-z]+(?= (?:explicitly )?(?:says so|asks|approves|tells you))/g;
const CLAUSE_END =
  /(;|:(?= |$)| [-–—]+ |—| (?:→|->|=>) |,? (?:and|but|so) (?=(?:you )?(?:never|do not|always|must not|should not) )|, (?=never |do not |always |and if ))/;

export function wordingOf(line: string): Wording {
  const spans: string[] = [];
  const mask = (span: string): string => `§${spans.push(span.trim()) - 1}`;

  const masked = line
    .replaceAll("§", "")
    .replace(CODE_SPAN, (_, double?: string, single?: string) => mask(double ?? single ?? ""))
    .replace(/\[([^[\]]{1,200})\]\([^()]{0,300}\)/g, "$1")
    .replace(/\*\*(?!\/)|__/g, "")
    .replace(UNQUOTED_COMMAND, (_, command: string) => mask(command))
    .replace(UNQUOTED_SPAN, (word) => (LOOKS_LIKE_NAME.test(word) ? mask(word) : word));

  // A bracket's own stops must not end the sentence around it.
  const asides: string[] = [];
  const flat = plainWords(masked).replace(/ ?\(([^()]*)\)/g, (_, aside: string) => `¤${asides.push(aside) - 1}¤`);

  // A question, as in "Tests failing? Do not commit", is the condition of its answer.
  const sentences = flat.replace(/^([^.!?]+)\? /, "if $1: ").split(/[.!?]+(?: |$)/);
  const clauses = sentences.flatMap((sentence, number) => clausesOf(sentence, number, asides));
  return { spans, clauses };
}

function plainWords(text: string): string {
  return text
    .replace(NAMED_PERSON, "the user")
    .toLowerCase()
    .replace(/[‘’]/g, "'")
    .replace(/[❌🚫⛔✗✘]/gu, " ✗ ")
    .replace(/[✅✓✔]/gu, " ✓ ")
    .replace(/(?!✗|✓)\p{Extended_Pictographic}|\uFE0F|[*"“”¤]|\b_|_\b|\[!\w+\]/gu, "")
    .replace(/\bdon'?t\b(?!s)/g, "do not")
    .replace(/\b(?:do not|never) forget to /g, "")
    .replace(/\bexplicit, /g, "explicit ")
    .replace(/\bci\/cd\b/g, "ci")
    .replace(/\b(must|should)n't\b/g, "$1 not")
    .replace(/\b(?:e\.g|i\.e)\.?,?/g, "such as")
    .replace(/,? etc\b\.?(?! [a-z])/g, "")
    .replace(/\s+/g, " ")
    .trim();
}

function clausesOf(sentence: string, number: number, asides: readonly string[]): Clause[] {
  const parts = sentence.split(CLAUSE_END);
  const clauses: Clause[] = [];

  for (let index = 0; index < parts.length; index += 2) {
    const part = parts[index] ?? "";
    const text = part.replace(/¤\d+¤/g, "").trim();
    const own = [...part.matchAll(/¤(\d+)¤/g)].map((match) => asides[Number(match[1])]?.trim() ?? "");

    if ((!text && own.length === 0) || text.length > LONGEST_CLAUSE) continue;
    clauses.push({
      text,
      asides: own.filter((aside) => aside.length <= LONGEST_CLAUSE),
      sentence: number,
      introduces: parts[index + 1] === ":",
      endsInSemicolon: parts[index + 1] === ";",
    });
  }

  return clauses;
}

/** The code spans that a piece of a clause refers to. */
export function spansIn(text: string, { spans }: Wording): string[] {
  return [...text.matchAll(/§(\d+)/g)].map((match) => spans[Number(match[1])] ?? "");
}

/** Builds a pattern from a template, so that long ones can share their parts and span lines. */
export function pattern(template: TemplateStringsArray, ...parts: string[]): RegExp {
  return new RegExp(String.raw(template, ...parts).replace(/\n\s*/g, ""));
}

/** `a b-c` as a group of alternatives. A hyphen stands for a hyphen or a space. */
export function anyOf(words: string): string {
  return `(?:${words.trim().split(/\s+/).join("|").replaceAll("-", "[ -]")})`;
}
