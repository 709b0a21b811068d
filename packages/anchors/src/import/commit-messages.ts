import type { Rule } from "@idumb/core";
import { isSoft } from "./conditions.js";
import { pattern, spansIn, type Wording } from "./sentences.js";

const TYPES = ["feat", "fix", "docs", "style", "refactor", "perf", "test", "build", "ci", "chore", "revert"];
const TEMPLATE = /^<?type>?\[?(?:\(<?[a-z ]+>?\))?\]?!?: \S/;
const LEADING_TYPE = /^[-*+|\s`]*([a-z][a-z\d]{1,11})(?:\([\w -]+\))?(?:[:`*]| [-–—|])/;
const LIMIT = pattern`(?:under|below|at most|max(?:imum)?(?: of)?|within|than|exceed|to|≤|<=?) ?(\d{2,3}) ?(?:char|col)
  |\b(\d{2,3}) char\w* (?:at most|or (?:less|fewer)|max)`;
const NOT_ALWAYS = /\b(?:if|unless|either|mostly|often|loose(?:ly)?|mix\w*|some|sometimes|occasional\w*)\b/;
/** What a project may put before the type. */
const OTHER_PREFIX = /emoji|gitmoji|ticket|jira/;
const REJECTS_TYPES = /\b(?:not|never|don['’]t|no|avoid)\W{1,4}(?:(?:use|using|follow)\W{1,4})?conventional[ -]commit/i;
const PLACEHOLDER = /message|descri|type|[<$]|\.\.\.|^\S*$/i;

/** The types of commit that a file shows, which may go beyond the usual ones. A file that rejects them has none. */
export function commitTypesIn(lines: readonly string[]): string[] {
  if (lines.some((line) => REJECTS_TYPES.test(line))) return [];

  const shown = lines.flatMap((line) => {
    const prefixes = [...line.matchAll(/(?:`|-m ")([a-z][a-z\d]{1,11})(?:\([\w -]+\))?!?:(?=[ `])/g)];
    const isList = /\bfeat\b(?!\/)/.test(line) && /\bfix\b/.test(line);
    const listed = isList ? [...line.matchAll(/(?<=[`|]|, )([a-z][a-z\d]{1,11})(?=[`,|]|\.?$)/g)] : [];
    return [...(isList || /commit/i.test(line) ? prefixes : []), ...listed].map((match) => match[1] ?? "");
  });

  return [...new Set([...TYPES, ...shown, ...typesListedIn(lines)])]
    .filter((type) => type !== "type" && type !== "etc")
    .slice(0, 30);
}

/** The types of a list or a table that gives each a line of its own. It is known by its line for `feat`. */
function typesListedIn(lines: readonly string[]): string[] {
  const leads = lines.map((line) => LEADING_TYPE.exec(line)?.[1] ?? "\n");
  const lists = leads.join(" ").split("\n");

  return lists.map((list) => list.trim().split(" ")).flatMap((types) => (types.includes("feat") ? types : []));
}

/** `topic` is the nearest heading or label, in lower case. */
export function commitRulesOf(wording: Wording, topic: string, types: readonly string[]): Rule[] {
  const sentences = new Map<number, string>();
  for (const { sentence, text, asides } of wording.clauses) {
    sentences.set(sentence, [sentences.get(sentence), text, ...asides].join(" ").trim());
  }

  return [...sentences.values()].flatMap((text): Rule[] => {
    const rest = text.replace(/conventional[ -]commits?/g, "");
    const isAboutOther =
      /\b(?:prs?|pull requests?|titles?|changesets?|changelogs?|branch\w*)\b/.test(rest) &&
      !/\bcommit|messages and/.test(rest);
    const isWish = isSoft(text.replace(/optional(?:ly)? (?:a )?scoped?|scopes? (?:is |are )?optional/, ""));
    if (isAboutOther || isWish || NOT_ALWAYS.test(text)) return [];

    const isAboutCommits = /\bcommit/.test(`${text} ${topic}`);
    const spans = spansIn(text, wording);
    const hasPrefixes = /\b(?:start|begin|prefix)/.test(text) && spans.includes("feat:") && spans.includes("fix:");
    const hasTemplate = isAboutCommits && (spans.some((span) => TEMPLATE.test(span)) || hasPrefixes);
    const isConventional =
      (rest !== text || hasTemplate) &&
      !OTHER_PREFIX.test(text.replace(/\b(?:no|without) \w+/g, "")) &&
      !/\b(?:not|no|never|avoid|without)\b/.test(text.split(/conventional|§/)[0] ?? "") &&
      !/\bnot (?:required|used|enforced)/.test(text);

    const limit =
      isAboutCommits && /subject|first line|summary|header|commit messages?/.test(text) && !/\bbody\b/.test(text)
        ? LIMIT.exec(text)
        : null;
    const needsSignOff =
      isAboutCommits &&
      /\bdco\b|signed-off|commit (?:-s|--signoff)\b/.test(`${text} ${spans.join(" ").toLowerCase()}`) &&
      /\bsign/.test(text) &&
      /\b(?:must|always|required?|requires|every|all)\b/.test(text) &&
      !/\b(?:not|no|never|only|humans?|when)\b/.test(text);

    return [
      ...(needsSignOff ? [signOffRule()] : []),
      ...(isConventional ? conventionalRules(types) : []),
      ...(limit ? [lengthRule(text)] : []),
    ];
  });
}

/** Of the two numbers in "under 50 characters, 72 at most", the greater is the limit. */
function lengthRule(text: string): Rule {
  const numbers = text.match(/(?<![§\d])\d{2,3}(?!\d)/g) ?? [];
  return { commitMessage: `^.{1,${Math.max(...numbers.map(Number))}}$` };
}

/** The subject that an example of `git commit` gives, unless it only stands for one. */
export function subjectShownBy(command: string): string | undefined {
  const subject = /\bgit commit [^"]{0,20}m "([^"]+)"/.exec(command)?.[1];
  return subject && !PLACEHOLDER.test(subject) ? subject : undefined;
}

function signOffRule(): Rule {
  const signed = ["git commit -s", "git commit --signoff", "git commit*Signed-off-by*", "git commit --no-edit"];
  return { denyCommands: ["git commit"], except: signed, instead: "git commit -s" };
}

export function isCommitTemplate(line: string): boolean {
  return TEMPLATE.test(line);
}

/** Git words the subjects of merges, reverts and fixups itself. */
export function conventionalRules(types: readonly string[]): Rule[] {
  if (types.length === 0) return [];
  return [{ commitMessage: String.raw`^((${types.join("|")})(\(.+\))?!?: |Merge |Revert |fixup! )` }];
}
