/** Longer sentences are prose or data; skipping them also bounds the cost of every pattern here. */
const LONGEST_SENTENCE = 400;

const OPENING =
  /^(?:(?:actually|wait|hmm+|ok|okay|oh|sorry|please|instead|now|so|then|and|but|just|also|always|yes|never ?mind|on second thoughts?|scratch that|i changed my mind|from now on|go ahead and|let's|lets|remember to|make sure to|(?:can|could|would|will) you|i(?:'d| would)? (?:want|need|like) you to|i'd rather|(?:we|you)(?:'ll| should| must| will| can| need to| have to)?|i(?= (?:want|need|prefer|don't)))\b(?!')[\s,:.!–—-]*|no\s*[,:.!–—-]+\s*|no (?=don't|wait)|[-*•]\s+)+/;
const QUOTATION = /^\s*[>"“]/;
const REQUEST = /\b(?:can|could|would|will) you\b/;
const TENTATIVE = /\b(?:if|unless|maybe|perhaps|might|whether|yet|until|once|for now|temporarily|except)\b/;

/** Each rewrite brings one way of asking to the form "[don't] verb object". */
const REWRITES: readonly [RegExp, string][] = [
  [/^(?:do not|dont|never|not|stop|quit|no longer|no need to|shouldn't|mustn't)\b/, "don't"],
  [/^don't forget(?: to)? /, ""],
  [/^no more /, "remove "],
  [/^no (.+) (?:please|anymore|allowed)$/, "remove $1"],
  [/^(don't )?(?:get rid of|leave out|take out|turn off|switch off) /, "$1remove "],
  [/^(don't )?(?:turn on|switch on|bring back|stick with|stick to|go with) /, "$1use "],
  [/^(?:turn|switch|leave|take) (.+) (?:off|out)$/, "remove $1"],
  [/^(?:turn|switch) (.+) on$/, "use $1"],
  [/^leave (.+) (?:alone|untouched|unchanged|as is)$/, "don't edit $1"],
  [/^(?:switch|move|migrate) from (.+) to (.+)/, "use $2 instead of $1"],
  [/^(?:(?:switch|revert|change)(?: back)?|go back) to (.+)/, "use $1 instead"],
  [/^(?:switch|change|move) (.+ to .+)/, "set $1"],
  [/^(?:replace|swap) (.+) (?:with|for) (.+)/, "use $2 instead of $1"],
  [/^((?:\S+ ){1,4}?)(?:shouldn't|mustn't|(?:should|must) (?:not|never)) (?:be|use|have) /, "don't make $1"],
  [/^((?:\S+ ){1,4}?)(?:should|must|has to|needs to)(?: always)? (?:be|use|have|stay) /, "make $1"],
  [/^(don't )?using /, "$1use "],
  [/^(don't )?(?:ever|only|directly) /, "$1"],
  [/^(don't )?force[- ]push\b/, "$1push force"],
  [/^(don't )?push(.*?)(?: with)? `?--force`?(?!-)/, "$1push force$2"],
  [/^(don't )?indent (?:with|using) (\w+)/, "$1use $2 for indentation"],
];

const CLAUSE_BREAK = /; |,? but |(?:,| and) (?=don't |do not |never (?!mind)|use |keep |remove |make )/i;
const NEXT_STEP =
  /(?:,? and then|,? and|,? then|,| so| [-–—]) (?=(?:please |just )?(?:commit|push|force[- ]push|merge|deploy|publish|delete|edit|update|add|run|install|skip)\b)/i;
/** After one of these, "and push" continues a ban, a report or a description, and asks for nothing. */
const GOVERNS_NEXT_STEP =
  /\b(?:not|never|no|avoid|stop|how|why|what|that|which|who|when|to|i|we|they|will|can|should)\b|n't\b|:/i;
const ANY_CASE_OPENING = new RegExp(OPENING.source, "i");

/** The parts of a sentence that may be instructions, as they were typed, without openings such as "please". */
export function requestsOf(sentence: string): string[] {
  if (sentence.length > LONGEST_SENTENCE || QUOTATION.test(sentence)) return [];

  const text = sentence.replace(/’/g, "'").replace(/\s+/g, " ").trim();
  const lower = text.toLowerCase();
  if (TENTATIVE.test(lower) || (text.endsWith("?") && !REQUEST.test(lower))) return [];

  const withoutOpening = (part: string): string => part.replace(ANY_CASE_OPENING, "");
  const parts = text.replace(/[.!?]+$/, "").split(CLAUSE_BREAK);
  return parts.map(withoutOpening).flatMap(stepsOf).map(withoutOpening);
}

function stepsOf(part: string): string[] {
  const next = NEXT_STEP.exec(part);
  if (!next) return [part];

  const first = part.slice(0, next.index);
  return GOVERNS_NEXT_STEP.test(first) ? [part] : [first, ...stepsOf(part.slice(next.index + next[0].length))];
}

/** The same parts, in lower case and plain imperative form. */
export function clausesOf(sentence: string): string[] {
  return requestsOf(sentence).map((part) =>
    REWRITES.reduce((clause, [form, plain]) => clause.replace(form, plain), part.toLowerCase()),
  );
}
