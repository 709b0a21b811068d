/** Reads the formats of a commit's subject other than Conventional Commits. Each rule checks only the shape. */

import { anyOf, pattern } from "./sentences.js";

const AREA = anyOf("area scope component package pkg module subsystem crate dir directory category topic section");
const AREA_TEMPLATE = new RegExp(`^[<{]?${AREA}[^:]{0,20}: \\S`, "i");
const TAG_TEMPLATE = new RegExp(`^\\[<?${AREA}>?\\] \\S`, "i");
const NAMES_AREA = pattern`\b${AREA}s?\b`;
const NAMES_TICKET = /\b(?:ticket|jira|issue (?:key|id))/;
const SAYS_PREFIX = /\b(?:prefix|start|begin)/;
const SAYS_FORMAT =
  /\b(?:format|form|style|pattern|convention|follows?|use)\b|^(?:commit )?(?:messages?|subjects?|commits) §/;
/** Any other word before the format, such as "breaking" or "recent", may keep it to some commits. */
const PLAIN_WORD = pattern`^(?:${AREA}|${anyOf(`
  a an the all each every always must should we your this of in with by and then is are be as such like for example
  git commit message subject line first title summary pr prefix(?:ed)? start begin format form style pattern convention follow(?:ed|ing)? use write
  short concise imperative mood lowercase name affected changed? primary colon ticket jira issue key id number square bracket`)})s?$`;
const NOT_FOR_ALL = /\b(?:not|never|avoid|no prefix|without|when|where|may|can|for|or|only|to|footer|body)\b/;

/** Git words the subjects of merges, reverts and fixups itself. */
export const GIT_SUBJECTS = "Merge |Revert |fixup! ";

const AREA_FORMAT = `^([^:]+: |${GIT_SUBJECTS})`;
const TAG_FORMAT = String.raw`^(\[.+\]|${GIT_SUBJECTS})`;
const TICKET_FORMAT = String.raw`^(\[?[A-Z][A-Z0-9]*-[0-9]+|${GIT_SUBJECTS})`;

/** `text` is a sentence about commits, and `spans` are the code spans in it. */
export function prefixFormatOf(text: string, spans: readonly string[]): string | undefined {
  const saysPrefix = SAYS_PREFIX.test(text);
  const main = text.replace(/ for (?:example|(?:all )?commit\w*)| such as .*/g, "");
  const opening = text.split("§")[0]?.match(/[a-z]+/g) ?? [];

  const isForAll = opening.every((word) => PLAIN_WORD.test(word)) && !NOT_FOR_ALL.test(main);
  if (!isForAll || !(saysPrefix || SAYS_FORMAT.test(text))) return undefined;

  const [first = ""] = spans;
  const isArea = AREA_TEMPLATE.test(first) || (saysPrefix && NAMES_AREA.test(text) && /^[\w/.-]+:/.test(first));
  const isTicket = /^\[?[A-Z]+-\d/.test(first) && (NAMES_TICKET.test(text) || first.includes(" "));
  const isTag = /^\[[^\]]+\]/.test(first) && (saysPrefix || first.includes("] ")) && !/type|optional/i.test(first);
  const format = isTicket ? TICKET_FORMAT : isTag ? TAG_FORMAT : isArea ? AREA_FORMAT : undefined;

  // A subject of another shape in the same sentence shows that there is a choice.
  const subjects = spans.filter((span) => span.includes(" "));
  return format && subjects.every((subject) => new RegExp(format).test(subject)) ? format : undefined;
}

/** A line of a code block that is a subject with placeholders. */
export function prefixFormatShownIn(line: string): string | undefined {
  if (!/(?:summary|description|subject|message)>?$/i.test(line)) return undefined;
  if (AREA_TEMPLATE.test(line)) return AREA_FORMAT;

  return TAG_TEMPLATE.test(line) ? TAG_FORMAT : undefined;
}

/** A tag or a ticket comes before a type, so a file that asks for two prefixes may be met by no subject. */
export function prefixesClash(formats: readonly string[]): boolean {
  const prefixes = new Set(formats.filter((format) => format.includes(GIT_SUBJECTS)));
  return prefixes.size > 1 && (prefixes.has(TAG_FORMAT) || prefixes.has(TICKET_FORMAT));
}
