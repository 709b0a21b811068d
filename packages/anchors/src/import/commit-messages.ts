import type { Rule } from "@idumb/core";
import { GIT_SUBJECTS, prefixFormatOf, prefixFormatShownIn } from "./commit-prefixes.js";
import { isSoft } from "./conditions.js";
import { anyOf, pattern, spansIn, type Wording } from "./sentences.js";
import { requiredTrailerOf } from "./trailers.js";

const TYPES = ["feat", "fix", "docs", "style", "refactor", "perf", "test", "build", "ci", "chore", "revert"];
const TEMPLATE = /^<?type>?\[?(?:\(<?[a-z ]+>?\)|optional scope)?\]?!?: \S/;
const LEADING_TYPE = /^[-*+|\s`]*([a-z][a-z\d]{1,11})(?:\([\w -]+\))?(?:[:`*]| [-–—|])/;
const LIMIT = pattern`(?:under|below|at most|max(?:imum)?(?: of)?|within|than|exceed|to|≤|<=?) ?(\d{2,3}) ?(?:char|col)
  |\b(\d{2,3}) char\w* (?:at most|or (?:less|fewer)|max)`;
const NOT_ALWAYS = pattern`\b${anyOf(`
  if unless either mostly often loose(?:ly)? mix\\w* some sometimes occasional\\w* welcome fine acceptable suggested not-strict\\w*`)}\b`;
/** A rough length or a least one, neither of which is a limit. */
const NO_LIMIT = /\b(?:about|around|roughly|at least|(?<!\b(?:no|not|never) (?:be )?)(?:longer|more) than) \d/;
/** What a project may put before the type. */
const OTHER_PREFIX = /emoji|gitmoji|ticket|jira/;
const REJECTS_TYPES = /\b(?:not|never|don['’]t|no|avoid)\W{1,4}(?:(?:use|using|follow)\W{1,4})?conventional[ -]commit/i;
const CLOSED_LIST = pattern`\b(?:allowed|valid|permitted|accepted|only (?:these|the following)) (?:commit )?(?:types|prefixes)
  |\btypes?\W{0,3} (?:must be|is) one of`;
const CAPITALISED_TYPES = /\b[Tt]ypes?\W{1,6}`(?:Add|Feat|Fix)\b/;
const ANY_TYPE = "[a-z][a-z0-9-]*";
const OTHER_TOPIC = /\b(?:prs?|pull requests?|titles?|changesets?|changelogs?|branch\w*)\b/;
const NAMES_FORMAT =
  /(?:conventional|semantic|angular)[ -]commits?|(?<=^commit(?:s| messages?| style) )conventional\b/g;
const FORMAT_TOPIC = /commit (?:message )?(?:format|convention|prefix)/;
const NO_PERIOD = pattern`\b(?:no|without(?: an?)?) (?:(?:trailing|final|ending) (?:period|full stop|dot|punctuation)|period at the end)
  |\b(?:not|never) end (?:[a-z]+ ){0,4}(?:with|in) a (?:period|full stop|dot)`;
const OTHER_FORMAT = /conventional[ -]commits?(?: style| format)?,? (?:or|plus) /;

/** Any lower-case type will do, unless the file calls its list complete. A file that rejects types has none. */
export function commitTypesIn(lines: readonly string[]): string[] {
  if (lines.some((line) => REJECTS_TYPES.test(line) || CAPITALISED_TYPES.test(line))) return [];
  if (!lines.some((line) => CLOSED_LIST.test(line.toLowerCase()))) return [ANY_TYPE];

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

  // A label at the start of the line, as in "Commit messages: …", holds for all of its sentences.
  const [label] = wording.clauses;
  const about = label?.introduces && /^commit/.test(label.text) ? `${topic} commit` : topic;

  return [...sentences.values()].flatMap((text) => sentenceRulesOf(text, spansIn(text, wording), about, types));
}

function sentenceRulesOf(text: string, spans: readonly string[], topic: string, types: readonly string[]): Rule[] {
  const rest = text.replace(NAMES_FORMAT, "");
  const isAboutOther = OTHER_TOPIC.test(rest) && !/\bcommit|messages and/.test(rest);
  const isUnderOther =
    /\b(?:prs?|pull requests?|releas\w+)\b/.test(topic) && !/\bcommit|\bgit\b|workflow/.test(`${topic} ${rest}`);
  const isWish = isSoft(text.replace(/optional(?:ly)? (?:a )?scoped?|scopes? (?:is |are )?optional/, ""));
  if (isAboutOther || isUnderOther || isWish || NOT_ALWAYS.test(text) || OTHER_FORMAT.test(text)) return [];

  const isAboutCommits = /\bcommit/.test(`${text} ${topic}`);
  const hasTypes = rest !== text || (isAboutCommits && showsTypes(text, spans, topic));
  const conventional = hasTypes && !rejectsTypes(text) ? conventionalRules(types) : [];
  if (!isAboutCommits) return conventional;

  const [subject = ""] = text.split(/(?:,| and) (?:wrap |keep |the )*body\b/);
  const isAboutSubject =
    /subject|first line|summary|header|commit messages?/.test(subject) && !/\bbody\b/.test(subject);
  const hasLimit = isAboutSubject && LIMIT.test(subject) && !NO_LIMIT.test(subject);
  const bansPeriod = NO_PERIOD.test(subject) && !/\b(?:body|bullets?|comments?)\b/.test(subject);
  const prefix = hasTypes || isSoft(topic) ? undefined : prefixFormatOf(text, spans);

  return [
    ...requiredTrailerOf(text, spans),
    ...conventional,
    ...(prefix ? [{ commitMessage: prefix }] : []),
    ...(hasLimit ? [lengthRule(subject)] : []),
    ...(bansPeriod ? [{ commitMessage: "[^.]$" }] : []),
  ];
}

/** Does the sentence show the format without naming it: by a template, by its types, or as the list's line for `feat`? */
function showsTypes(text: string, spans: readonly string[], topic: string): boolean {
  const named = [...spans, ...text.split(/,? /)];
  const listsTypes = /\b(?:start|begin|prefix)|^commit(?:s| messages?| format) §/.test(text);
  const isTypeLine = text.startsWith("§0") && spans[0] === "feat:" && FORMAT_TOPIC.test(topic) && !isSoft(topic);

  return (
    spans.some(isCommitTemplate) || (listsTypes && named.includes("feat:") && named.includes("fix:")) || isTypeLine
  );
}

function rejectsTypes(text: string): boolean {
  // In "no emojis, conventional commits" the "no" ends at the comma.
  const [opening = ""] = text.replace(/\bno [a-z]+, (?=conventional)/, "").split(/conventional|semantic|angular|§/);

  return (
    OTHER_PREFIX.test(text.replace(/\b(?:no|without) \w+/g, "")) ||
    /\b(?:not|no|never|avoid|without)\b/.test(opening) ||
    /\bnot (?:required|used|enforced)/.test(text)
  );
}

/** Of the two numbers in "under 50 characters, 72 at most", the greater is the limit. */
function lengthRule(text: string): Rule {
  const numbers = text.match(/(?<![§\d])\d{2,3}(?!\d)/g) ?? [];
  return { commitMessage: `^.{1,${Math.max(...numbers.map(Number))}}$` };
}

/** A limit grows to fit the file's own examples. A format that they break was misread, or is not for every commit. */
export function fittedTo(subjects: readonly string[], format: string): Rule[] {
  const expression = new RegExp(format);
  const broken = subjects.filter((subject) => !expression.test(subject));
  if (broken.length === 0) return [{ commitMessage: format }];

  const longest = Math.max(...broken.map((subject) => subject.length));
  return format.startsWith("^.{") ? [{ commitMessage: `^.{1,${longest}}$` }] : [];
}

/** Reads a line of a code block under a heading about commits. */
export function templateRulesOf(line: string, topic: string, types: readonly string[]): Rule[] {
  if (isCommitTemplate(line)) return conventionalRules(types);

  const prefix = isSoft(topic) ? undefined : prefixFormatShownIn(line);
  return prefix ? [{ commitMessage: prefix }] : [];
}

function isCommitTemplate(line: string): boolean {
  return TEMPLATE.test(line);
}

function conventionalRules(types: readonly string[]): Rule[] {
  if (types.length === 0) return [];
  return [{ commitMessage: String.raw`^((${types.join("|")})(\(.+\))?!?: |${GIT_SUBJECTS})` }];
}
