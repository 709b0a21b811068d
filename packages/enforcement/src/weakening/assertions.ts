// Finds the assertions in a function's body, and tells those that prove something from those that cannot fail.

import { after, codeOf, type Span, type Token, textAt } from "./tokens.js";
import type { Assertion, Language, Routine, Term } from "./types.js";

const STARTS: Record<Language, RegExp> = {
  javascript: /^(expect|expectTypeOf|assert|assertType|should|(deep|not)?[sS]trictEqual|deepEqual)$/,
  python: /^(assert|assert[A-Z_]\w*|raises|warns|fail)$/,
  go: /^(assert|require|Expect)$/,
  rust: /^((debug_|prop_)?assert\w*|panic|unreachable)$/,
};
/** Methods of a test's context, as `t.is` of AVA or `t.Fatalf` of Go. */
const METHODS: Partial<Record<Language, RegExp>> = {
  javascript: /^t\.(is|not|true|false|truthy|falsy|ok|notOk|equal|same|like|match|regex|throws|throwsAsync|snapshot)$/,
  go: /^(t|tb|b|f)\.(Error|Errorf|Fatal|Fatalf|Fail|FailNow)$|^(s|suite|is)\.(Equal|True|False|NoError|Nil|Len|Contains)$/,
};
/** Words that nearly every test has, so that sharing them says nothing. */
const COMMON =
  /^(expect|assert\w*|require|should|to[A-Z]\w*|to|be|not|is|ok|(deep|strict|deepStrict)?[eE]qual|t|self|const|let|var|mut|await|async|function|func|return|if|for|in|of|or|and|with|new|true|false|True|False|None|nil|null|undefined|(Error|Fatal)f?|pytest|testing|T)$/;
const FAILS_OUTRIGHT =
  /^(assert(False|0)\b|assert!?\(false|assert\.ok\(false|panic|unreachable|(\w+\.)?([fF]ail|Fatal|Error))|^expect\((true\)\.toBe\(false|false\)\.toBe\(true)/;
const ALWAYS_TRUE = /(\|\|true|orTrue)($|[,)])|^assert!?\(?(true\|\||Trueor)|^if(false|.*&&false$)/;
const WEAK =
  /(?<!not)\.(toBeDefined|toBeTruthy)\(|\.not\.toBe(Null|Undefined)\(|\(expect\.anything\(\)\)$|isnotNone($|,)|^assertIsNotNone|\.NotNil\(|\.is_(ok|some)\(\)\)$/;
/** These are never a helper of the project's, whatever their names say. */
const FRAMEWORK_CALL =
  /^(expect(TypeOf|_err)?|Expect|require|should|assert(ions|_eq|_ne|_(not_)?called\w*|(Not|Is|In|Equal|True|False|Raises|Almost|Greater|Less)\w*)?)$/;
const LOOPS = /^(for|while|forEach|each|every|all|parametrize|subTest|rstest|test_case|for_each)$/;
const EMPTY_HANDLER = /^catch(\(\w+\))?\{\}|^except((AssertionError|(Base)?Exception)(as\w+)?)?:pass/;
const MAX_LOOK_BACK = 80;

/** `whole` also holds what stands before the body, such as a table of cases. */
export function routineOf(
  name: string,
  tokens: readonly Token[],
  body: Span,
  whole: Span,
  language: Language,
): Routine {
  const assertions: Assertion[] = [];
  const calls = new Set<string>();

  for (let at = body.start, taken = at; at < body.end; at++) {
    const isCall = tokens[at]?.kind === "word" && /^[(!]$/.test(textAt(tokens, at + 1));
    if (isCall && !FRAMEWORK_CALL.test(textAt(tokens, at))) calls.add(textAt(tokens, at));

    taken = Math.max(taken, swallowedUntil(tokens, at));
    const span = at < taken ? undefined : assertionAt(tokens, at, language);
    if (!span) continue;

    taken = Math.max(span.end, at + 1);

    const code = codeOf(tokens, span);
    if (canFail(tokens, span, code))
      assertions.push({ terms: termsOf(tokens, span), ...(WEAK.test(code) && { isWeak: true }) });
  }

  const loops = tokens.slice(whole.start, whole.end).filter(({ text }) => LOOPS.test(text)).length;
  return { name, assertions, calls: [...calls], terms: [...new Set(termsOf(tokens, whole))], loops };
}

export function termsOf(tokens: readonly Token[], { start, end }: Span): Term[] {
  return tokens.slice(start, end).flatMap(({ kind, value, text }, index) => {
    if (kind === "sign" || COMMON.test(text)) return [];

    const isNegative = kind === "number" && textAt(tokens, start + index - 1) === "-";
    return hashOf(isNegative ? `-${value}` : value);
  });
}

function hashOf(text: string): Term {
  let hash = 0;
  for (let at = 0; at < text.length; at++) hash = (Math.imul(hash, 131) + text.charCodeAt(at)) & 0xffffff;

  return hash;
}

function assertionAt(tokens: readonly Token[], at: number, language: Language): Span | undefined {
  if (tokens[at]?.kind !== "word") return undefined;
  const word = textAt(tokens, at);
  const next = textAt(tokens, at + 1);

  if (language === "python" && word === "assert") return { start: at, end: statementEnd(tokens, at) };

  const isMethod = METHODS[language]?.test(`${word}${next}${textAt(tokens, at + 2)}`);
  if (isMethod && language === "go") return conditionBefore(tokens, at) ?? { start: at, end: chainEnd(tokens, at) };

  const isStart = STARTS[language].test(word) && (language === "rust" ? next === "!" : /^[(.<]$/.test(next));
  return isStart || isMethod ? { start: at, end: chainEnd(tokens, at) } : undefined;
}

/** Where a `try` block ends whose handler drops every failure. 0 for any other token. */
function swallowedUntil(tokens: readonly Token[], at: number): number {
  if (textAt(tokens, at) !== "try") return 0;

  let end = after(tokens, at + 1);
  if (textAt(tokens, at + 1) === ":") {
    const indent = tokens[at]?.indent ?? 0;
    while (end < tokens.length && (tokens[end]?.indent ?? indent + 1) > indent) end = after(tokens, end);
  }
  return EMPTY_HANDLER.test(codeOf(tokens, { start: end, end: end + 8 })) ? end : 0;
}

/** In Go, the `if` around a `t.Errorf` is what tests. */
function conditionBefore(tokens: readonly Token[], at: number): Span | undefined {
  if (textAt(tokens, at - 1) !== "{") return undefined;

  for (let start = at - 2; start > at - MAX_LOOK_BACK; start--) {
    if (textAt(tokens, start) === "if") return { start, end: at - 1 };
    if (tokens[start]?.indent !== undefined) break;
  }
  return undefined;
}

function statementEnd(tokens: readonly Token[], start: number): number {
  let at = start + 1;
  while (at < tokens.length && tokens[at]?.indent === undefined && textAt(tokens, at) !== ";") at = after(tokens, at);

  return at;
}

function chainEnd(tokens: readonly Token[], start: number): number {
  let at = start + 1;

  for (;;) {
    const text = textAt(tokens, at);
    if (text === ".") at += 2;
    else if (text === "(" || (text === "!" && at === start + 1)) at = after(tokens, at);
    else return at;
  }
}

function canFail(tokens: readonly Token[], span: Span, code: string): boolean {
  if (FAILS_OUTRIGHT.test(code)) return true;
  if (ALWAYS_TRUE.test(code) || /^expect\.(assertions|hasAssertions|extend)/.test(code)) return false;

  const parts = tokens.slice(span.start, span.end);
  const isOnValue = textAt(tokens, span.start - 1) === "." && !/^(self|t)$/.test(textAt(tokens, span.start - 2));
  const isVariable = (text: string, at: number): boolean => text === "ok" && textAt(parts, at - 1) !== ".";
  const namesSomething = parts.some(
    ({ kind, text }, at) => kind === "word" && (!COMMON.test(text) || isVariable(text, at)),
  );
  if (!namesSomething && !isOnValue && !/Assertion|Raises|expectTypeOf/.test(code)) return false;

  // An `expect` without a matcher asks nothing.
  const isBare = !isOnValue && parts[0]?.text === "expect" && parts[1]?.close === span.end - 1;
  return !isBare && !comparesWithItself(parts);
}

/** Only plain names count: two calls of one function may well differ. */
function comparesWithItself(parts: readonly Token[]): boolean {
  if (parts.length > 40) return false;
  const code = parts.map(({ value }) => value).join("");

  return (
    /^expect\(([\w.]+)\)\.to(Be|Equal|StrictEqual)\(\1\)$/.test(code) ||
    /^(assert|if)\(?([\w.]+)(===?|!=|is)\2\)?$/.test(code) ||
    /^(assert|require)[\w.]{0,12}(Equal|equal|_eq!)\((t,)?([\w.]+),\4\)$/.test(code)
  );
}
