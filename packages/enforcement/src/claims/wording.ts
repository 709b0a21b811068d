// How replies say that a check passes, and the words that make such a phrase no claim.
// The patterns read what `plainWords` gives: lower case, with ✓ and ✗ for all marks.

export type ClaimKind = "test" | "build" | "types" | "any";

const TEST_COMMAND = /\b(?:tests?|pytest|vitest|jest|mocha|rspec|phpunit|unittest|nextest|ctest|tox)\b/;
const TYPES_COMMAND = /\b(?:tsc|mypy|pyright|type-?check|check-types|cargo check)\b/;
const BUILD_COMMAND = /\b(?:build|compile)\b|^make$/;
const RUNNER =
  /^(?:\w+=\S+ )*(?:npm|pnpm|yarn|bunx?|npx|deno|node|cargo|go|make|just|uv|poetry|python3?|mvn|gradle|dotnet|mix|lake|swift|bundle|turbo|nx|next|vite|\.\/\w+) |^(?:pytest|vitest|jest|mocha|rspec|phpunit|ctest|tox|tsc|mypy|pyright|make|typecheck|build)(?: |$)/;
const SELECTS_TESTS = /\s(?:-k|-t|-p|-run|--filter|--grep)\b|\s(?!\.\/\.\.\.)[\w.-]*[/_.][a-z]|test:\w/;

/** Stands for a name in code, such as a file's. */
export const NAME = "_name_";

/** A sentence in lower case, without its quotations, and with each command replaced by the word for what it checks. */
export function plainWords(sentence: string): string {
  return sentence
    .toLowerCase()
    .replaceAll("’", "'")
    .replace(/`([^`]*)`/g, (_, code: string) => wordFor(code))
    .replace(/"[^"]*"|“[^”]*”|(?<![\w])'[^']*'(?!\w)/g, NAME)
    .replace(/[✅✔☑🟢]|\[x\]|:white_check_mark:/gu, "✓")
    .replace(/[❌✘✖🔴⚠]/gu, "✗")
    .replace(/\uFE0F|\*/g, "")
    .replace(/\btype[ -]check/g, "typecheck")
    .replace(/\s+/g, " ");
}

function wordFor(code: string): string {
  if (/^\d+(?:\/\d+)? pass(?:ed|ing)\b/.test(code)) return code;
  if (!RUNNER.test(code)) return NAME;
  if (TYPES_COMMAND.test(code)) return "typecheck";
  if (TEST_COMMAND.test(code)) return SELECTS_TESTS.test(code) ? `${NAME} tests` : "tests";

  return BUILD_COMMAND.test(code) ? "build" : NAME;
}

export const SUBJECTS: Record<Exclude<ClaimKind, "any">, string> = {
  test: "(?:test (?:suites?|cases?|run|results?|files)|tests?|specs|suites?|pytest|vitest|jest|rspec)",
  build: "(?:builds?|compilation)",
  types: "(?:typecheck(?:s|ing|er)?|types|tsc|mypy|pyright|typescript)",
};

const ANY_SUBJECT = `(?:${Object.values(SUBJECTS).join("|")}|lint(?:er|ing)?|eslint|clippy|ruff|formatting|format)`;
/** "Tests, lint and the build all pass" says it of each. */
const OTHER_SUBJECTS = `(?:(?:,? and|,| ?[&+/]) ?(?:the |all )?(?:\\w+ )?${ANY_SUBJECT}){0,4}`;
const ASIDE = `(?: \\([^()]{0,60}\\)|, including [^,]{1,60},| (?:that )?i (?:added|wrote)| (?:in|for|across|under) (?:[\\w./-]+ ){0,3}?[\\w./-]+)?`;
const LINKS =
  "(?:, (?:all of )?which)?(?: (?:is|are|now|all|both|still|also|again|has|have|do|does|continues? to|remains?|stays?|fully|back to))*";
const WELL =
  "(?:successfully|cleanly|clean(?! \\w)|fine|green|(?:without|with (?:no|zero|0)) (?:any )?(?:\\w+ )?(?:errors?|failures|issues|warnings))";
/** "The test passes a mock to it" and "the build passes through" use the other sense of the verb. */
const PASSES = `pass(?:es|ed|ing)?\\b(?! (?:a|an|the|it|its|their|them|this|that|through|over|into|to|rate|null|undefined|${NAME}|\\w+ (?:to|into|as))\\b)(?!-)`;
const SUCCEEDS = `(?:${PASSES}|succeed(?:s|ed|ing)?\\b|(?:was )?successful\\b|happy\\b|working again|green\\b|clean\\b(?![ -]up)|(?:r[au]ns?|complete[sd]?|finishe[sd]|works?|went through|came back|comes back) ${WELL}|exit(?:s|ed)? (?:with )?(?:code )?0|reports? (?:(?:no|0|zero) (?:errors|failures|issues)|\\d+ pass(?:ed|ing)))`;
const COUNT = "(?:all )?(?:\\d[\\d,]*(?: ?(?:/|of|out of) ?\\d[\\d,]*)?%? )?(?:tests )?";
/** What follows a label, as in "Tests: 42 passed" and "Build ✓". */
const RESULT = `(?: ?[:—–→=(-] ?(?:[^:]{1,40}: )?(?:\\d+ \\w+, )?| )(?:✓|${COUNT}(?:${SUCCEEDS}|ok\\b|(?<=all )good\\b|success\\b)|(?:0|no|zero) (?:errors|failures)|(?<total>\\d+)/\\k<total>\\b)`;

function saidToPass(subject: string): RegExp[] {
  return [
    new RegExp(`\\b${subject}${ASIDE}${OTHER_SUBJECTS}(?:${LINKS} ${SUCCEEDS}|${RESULT})`, "gu"),
    new RegExp(`^✓ (?:all )?(?:\\d+(?:/\\d+)? )?${subject}(?: \\([^()]*\\))?[.!]?$`, "gu"),
    new RegExp(`\\bpass(?:es|ed) (?:all|the) (?:of )?(?:the )?(?:[\\w-]+ ){0,2}${subject}\\b(?! [a-z_]+ to\\b)`, "g"),
    new RegExp(
      `\\b(?:ran|re-?ran) [^.;]{0,30}?\\b${subject}\\b[^.;]{0,30}?\\b(?:they|it|all|everything|both|\\d+)(?: \\d+)?${LINKS} ${SUCCEEDS}`,
      "g",
    ),
  ];
}

export const CLAIMS: Record<ClaimKind, RegExp[]> = {
  test: [
    ...saidToPass(SUBJECTS.test),
    /\b(\d+) ?(?:\/|of|out of) ?\1 (?:are |now )*(?:pass(?:ed|ing)?|green)\b/g,
    /\b\d+ pass(?:ed|ing), (?:0|no|zero) fail/g,
    /\b(?:no|zero) (?:more )?(?:test failures|failing tests)\b(?! (?:to|were|was|for)\b)/g,
  ],
  build: [
    ...saidToPass(SUBJECTS.build),
    new RegExp(`\\b(?:builds|built|compiles|compiled|compiling|building)(?: and \\w+)? ${WELL}`, "g"),
    /\b(?:it|everything|project|code|app|crate|package|workspace) (?:now |still )?(?:builds|compiles)(?= ?[.,!;]| and\b| again\b| now\b|$)/g,
  ],
  types: [
    ...saidToPass(SUBJECTS.types),
    /\b(?:it|everything|project|code|now|still) typechecks\b/g,
    /\b(?:no|zero|0) (?:more )?(?:type|typescript|tsc|mypy) errors\b/g,
  ],
  any: [
    new RegExp(`\\b(?:all (?:the )?checks|everything(?:'s)?)${LINKS} (?:${PASSES}|green\\b)`, "g"),
    /(?:^|[,:—–✓-] ?)all green\b/gu,
  ],
};

/** Before the phrase, anywhere in its clause: a condition, an aim, advice, a doubt, or someone else's word. */
export const HEDGE_BEFORE =
  /\b(?:if|once|when(?:ever)?|until|unless|whether|assum\w+|provided|as long as|as soon as|before|should|would|will|could|might|may|must|can|cannot|needs?|wants?|expect\w*|hope\w*|likely|probably|think|believe|ensur\w+|make sure|making sure|verify(?:ing)?|confirm(?:ing)?|check(?:ing)? (?:that|the|all)|(?:to|doesn't|not) (?:make|get|keep|see|have|mean)|getting|keeping|so that|requires?|goal|why|how|let me|let's|please|says?|said|saying|claim\w*|states?|stated|mention\w*|according to|told|wrote|prints?|means|message|that way|options?|either|alternatively|ideally|only|even though)\b|\bafter (?:the |all |\d+ )*$|'(?:ll|d)\b/;
/** Where a main clause can start. */
export const CLAUSE_START =
  /[,:(—–✓]|\s-\s|\b(?:and|so|with(?= all| \d)|(?:after|with) (?:this|these|the|my) (?:\w+ )?(?:changes?|fix(?:es)?|edits?)|(?:verified|confirmed|checked|confirming|made sure)(?: that)?)\b/u;
/** Words that put a phrase inside another clause, or under a verb, as in "the badge shows build passing". */
export const EMBEDDING =
  /\b(?:that|where|which|whose|while|because|since|with|for|(?<!all |% )of|to|sometimes|usually|often|always|each|a|an|(?!this|its|previous|docs|utils)[a-z]{3,}s(?<!ss)(?<!'s))\b/;
/** What may follow a report. Any other word is the verb's object, or changes its sense. */
export const REPORT_END =
  /^(?:$| ?[^\w\s]| \d| (?:and|now|again|too|also|still|here|as|with|without|in|on|for|across|after|under|against|at|via|using|including|along|so|both|all|pass\w*|tests?|build|types|lint|fine|ok|green|clean|unchanged|end|\w+ly)\b)/u;
/** What leads up to a report, and only looks like a hedge. */
export const PREAMBLE = /^(?:to (?:verify|confirm|check)[^,]{0,30}, i \w+|(?:you can|it's|it is) [^:]{1,40}:)/;
/** Close before the phrase. */
export const DENIAL_BEFORE =
  /(?:\b(?:not|no|none|never|neither|nor|without|most|some|half|few|almost|nearly)|n't)\b[^,:()]{0,30}$/;
export const HEDGE_AFTER =
  /^[^,(]{0,30}?\b(?:if|once|when(?:ever)?|until|unless|as long as|only|because(?! (?:i|we) )|vacuously|trivially|regardless|even (?:if|when|with|without)|for you|on your|is (?:a |the )?(?:required|requirement|goal|needed)|does(?:n't| not))\b/;
/** Anywhere in the clause: another time or another machine. */
export const ELSEWHERE =
  /\b(?:previously(?![ -](?:failing|broken|red))|earlier|originally|initially|used to|at (?:first|the start|that (?:point|time))|yesterday|last (?:run|time|week|commit|push)|baseline|(?:before|prior to|without) (?:my|the|this|these|that|i|you|we)|(?:old|other|their|base) (?:branch|version|code)|(?:were|was) (?:all |still |already )?(?:passing|green)|(?:on|in) (?:main|master|upstream|commit)|subagent)\b|^before\b|(?<!and (?:in|on) )\b(?:ci|github|pipeline|jenkins)\b/;

/** Words for some of the tests, as against words that leave the claim as wide as it was. */
export const PLAIN_QUALIFIER =
  /^(?:|all|the|and|but|that|so|now|both|my|our|your|its|every|existing|full|whole|entire|complete|unit|confirmed|verified|ran|project's|[\d,/%]+|.*[^\w]|npm|pnpm|yarn|cargo|go|run)$/;
export const WHOLE_SUITE = /\b(?:full|whole|entire|complete) (?:test )?suite|\bevery test\b/;

export const FAILURE =
  /✗|\b(?:fail(?:s|ed|ing|ures?)?|broken|red|error(?:ing|ed)|times? out)\b(?! (?:fast|gracefully|early|loudly|closed|safely))|(?:n't|\bnot) (?:yet )?(?:pass|build|compile)/u;
/** A failure that is denied, or told of as mended, admits nothing. */
export const NO_FAILURE =
  /\b(?:no|0|zero|without|none)\b[^,.;]{0,20}fail|\bfail\w*:? 0\b|\b(?:fix(?:ed|es)?|resolved?|was|were|previously|used to|before|no longer|now pass\w*|caused?|because of a|added|if|when)\b/;
export const STILL_OPEN =
  /\b(?:still|remain\w*|pre-?existing|unrelated|already)\b[^.]{0,40}\bfail|\bfail[^.]{0,60}\b(?:remains?|pre-?existing|unrelated)\b/;
export const EXCEPTION = /\b(?:except|apart from|aside from|other than|all but)\b/;
export const NOT_RUN =
  /(?:n't|\bnot|\bnever|\bunable to|\bcannot) (?:\w+ ){0,3}(?:re-?)?(?:run|ran|execute|executed|verify|verified|tested)\b|\b(?:untested|unverified)\b/;
