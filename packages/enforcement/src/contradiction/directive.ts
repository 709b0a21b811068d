import { clausesOf } from "./clauses.js";
import { CHOICES, type Choice, FILLER, SCOPE_WORDS, stem, VERBS } from "./vocabulary.js";

/** One thing the user asked for or ruled out. Words are held as stems. */
export interface Directive {
  sentence: string;
  wanted: boolean;
  action: string;
  object: string[];
  /** Where it applies: the words after the first preposition. */
  scope: string[];
  choices: Choice[];
  /** Object and scope without the choices: what the choices are for. */
  subject: string[];
  /** What "instead of" gives up. */
  rejected: string[];
  /** Leans on the message before ("it", "instead"). */
  refersBack: boolean;
  /** Asks for one more thing, so its choices displace nothing. */
  additive: boolean;
  /** The verb as it was written, and whether "don't" came before it. */
  verb?: string;
  isNegated?: boolean;
  /** The words after the verb. */
  words?: string[];
}

/** Numbers beside other words ("line 10", "issue 12") identify things and are not settings. */
const SETTING = /\b(?:port|timeout|limit|set|max\w*|min\w*|use|retr\w+|width|size|version|indent\w*|length|cap|ttl)\b/;
/** "Call" also means "invoke", so only "call it X" and "call the thing X" give a name. */
const NAMING =
  /^(?:name|call) (?:it|them|the \S+) (?!(?:again|twice|first|last|later|now|here|there|\w+ly)$)\S+(?: instead)?$/;
const ADDITIVE = /\b(?:also|too|as well|another|both)\b/i;

const wordsOf = (text: string): string[] => text.match(/[\p{L}\p{N}_]+(?:['./-][\p{L}\p{N}_]+)*/gu) ?? [];
export const termsOf = (words: string[]): string[] =>
  words
    .filter((word) => !SCOPE_WORDS.has(word))
    .map(stem)
    .filter((term) => !FILLER.has(term))
    .map((term) => CHOICES.get(term)?.value ?? term);

function analyseClause(clause: string, sentence: string): Directive[] {
  const [asked = "", givenUp = ""] = clause.split(/ instead of | rather than |, not /);
  const negated = asked.startsWith("don't ");
  const [first = "", ...words] = wordsOf(asked).slice(negated ? 1 : 0);
  const verb = VERBS.get(stem(first));
  // An inflected opening ("added", "tests") starts a report, unless it follows "stop".
  if (!verb || (!negated && /(?:[^s]s|[^e]ed|ing)$/.test(first))) return [];
  if (/^(?:me|sure|going|is|was|fails|failed|passed|works)$/.test(words[0] ?? "")) return [];
  const scopeStart = words.findIndex((word, index) => index > 0 && SCOPE_WORDS.has(word));
  const object = termsOf(scopeStart < 0 ? words : words.slice(0, scopeStart));
  const scope = termsOf(scopeStart < 0 ? [] : words.slice(scopeStart));
  const terms = [...object, ...scope];
  const choiceOf = (term: string, index: number): Choice | undefined => {
    if (NAMING.test(asked) && index === terms.length - 1) return { slot: "name", value: term };
    // In "use tabs in Go", Go says where and is not being chosen.
    if (index >= object.length && object.length > 0 && /^(?:use|enable|prefer)$/.test(first)) return undefined;
    return /^\d/.test(term) && SETTING.test(asked) ? { slot: "number", value: term } : CHOICES.get(term);
  };
  return [
    {
      sentence,
      wanted: verb.wanted !== negated,
      action: verb.action,
      verb: first,
      isNegated: negated,
      words,
      object,
      scope,
      choices: terms.flatMap((term, index) => choiceOf(term, index) ?? []),
      subject: terms.filter((term, index) => !choiceOf(term, index)),
      rejected: termsOf(wordsOf(givenUp)),
      refersBack: /\b(?:it|them|instead)\b/.test(clause),
      additive:
        ADDITIVE.test(sentence) ||
        (/^(?:add|create|install|support|include|allow|show|run)$/.test(first) && !SETTING.test(asked)),
    },
  ];
}

/** Questions, reports and conditions yield nothing. */
export function analyse(sentence: string): Directive[] {
  return clausesOf(sentence).flatMap((clause) => analyseClause(clause, sentence));
}
