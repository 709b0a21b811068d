// The tests of a JavaScript or TypeScript file: Vitest, Jest, Mocha, Jasmine, AVA, Playwright, Deno and node:test.

import { routineOf } from "./assertions.js";
import type { Found } from "./found.js";
import { after, bodyAfter, codeOf, type Span, type Token, textAt } from "./tokens.js";
import type { Mark } from "./types.js";

const DECLARES = /^([xf]?)(test|it|specify|describe|suite|context)$/;
const MARKS = new Map<string, Mark>([
  ...["skip", "skipIf", "runIf", "todo", "fixme", "ignore", "x"].map((word): [string, Mark] => [word, "skipped"]),
  ...["fails", "failing", "fail"].map((word): [string, Mark] => [word, "failing"]),
  ...["only", "f"].map((word): [string, Mark] => [word, "only"]),
]);
const PLAIN_MODIFIER = /^(describe|each|for|concurrent|sequential|serial|parallel|shuffle|prop)$/;
const SKIPS_ITSELF = /(\b(this|t|ctx|context|test)\.(skip|todo|fixme)|[{;]skip|[{;]pending)\(/;
const RETURNS_AT_ONCE = /^\{(if\(true\))?return[;}]/;

interface Declaration extends Span {
  name: string;
  isGroup: boolean;
  marks: Mark[];
  /** The arguments after the name. */
  body: Span;
}

export function findInJavaScript(tokens: readonly Token[]): Found {
  const found: Found = { tests: [], helpers: [], spans: [] };
  let groups: Declaration[] = [];
  let loopEnd = 0;

  for (let at = 0; at < tokens.length; at++) {
    loopEnd = Math.max(loopEnd, loopEndAt(tokens, at));

    const helper = helperAt(tokens, at);
    if (helper) found.helpers.push(routineOf(textAt(tokens, at + 1), tokens, helper, helper, "javascript"));

    const declared = declarationAt(tokens, at);
    if (!declared) continue;

    groups = groups.filter(({ end }) => end > at);
    if (declared.isGroup) {
      groups.push(declared);
      continue;
    }

    const routine = routineOf(declared.name, tokens, declared.body, declared, "javascript");
    if (at < loopEnd) routine.loops++;

    const marks = [...groups, declared].flatMap((each) => each.marks);
    if (SKIPS_ITSELF.test(codeOf(tokens, declared.body)) || returnsAtOnce(tokens, declared.body)) marks.push("skipped");

    found.tests.push({ ...routine, suite: groups.map(({ name }) => name).join(" > "), marks });
    found.spans.push(declared);
    at = declared.body.start;
  }
  return found;
}

/** Where a loop or a table that starts here ends, with the tests that it declares. 0 for any other token. */
function loopEndAt(tokens: readonly Token[], at: number): number {
  const word = textAt(tokens, at);
  if (word === "forEach") return after(tokens, at + 1);

  return word === "for" || word === "each" ? after(tokens, after(tokens, at + 1)) : 0;
}

function declarationAt(tokens: readonly Token[], start: number): Declaration | undefined {
  const [, prefix = "", base] = DECLARES.exec(textAt(tokens, start)) ?? [];
  const isMember = textAt(tokens, start - 1) === "." && !/^(Deno|t|vitest)$/.test(textAt(tokens, start - 2));
  if (!base || isMember || textAt(tokens, start - 1) === "function") return undefined;

  const words = [prefix];
  let args: number | undefined;
  let at = start + 1;

  for (; ; at = after(tokens, at)) {
    const isTemplateTable = tokens[at]?.kind === "string" && textAt(tokens, at - 1) === "each";
    if (textAt(tokens, at) === ".") words.push(textAt(tokens, ++at));
    else if (textAt(tokens, at) === "(") args = at;
    else if (!isTemplateTable) break;
  }
  if (args === undefined || !words.every((word) => !word || MARKS.has(word) || PLAIN_MODIFIER.test(word)))
    return undefined;

  let comma = args + 1;
  while (comma < at - 1 && textAt(tokens, comma) !== ",") comma = after(tokens, comma);

  // `test.skip(isSlow, "why")` inside a test declares nothing.
  const body = { start: comma, end: at };
  const hasFunction = tokens.slice(comma, at).some(({ text }) => text === "=>" || text === "function");
  if (tokens[args + 1]?.kind !== "string" && !hasFunction) return undefined;

  const title = tokens.slice(args + 1, comma).map(({ value }) => value);
  const marks = [...words, ...optionsIn(tokens, body)].flatMap((word) => MARKS.get(word) ?? []);
  const isGroup = /describe|suite|context/.test(base) || words.includes("describe");
  return { start, end: at, name: title.join(""), isGroup, marks, body };
}

/** The options that are turned on in an argument such as `{ skip: true }`. */
function optionsIn(tokens: readonly Token[], { start }: Span): string[] {
  if (textAt(tokens, start + 1) !== "{") return [];

  const code = codeOf(tokens, { start: start + 1, end: after(tokens, start + 1) });
  return [...code.matchAll(/[{,](skip|todo|only|fails)(?=[,}]|:(?!false))/g)].map(([, word = ""]) => word);
}

function returnsAtOnce(tokens: readonly Token[], { start, end }: Span): boolean {
  const arrow = tokens.slice(start, end).findIndex(({ text }) => text === "=>" || text === "function");
  const body = arrow < 0 ? undefined : bodyAfter(tokens, start + arrow);
  if (!body || body.end > end) return false;

  const isAlone = textAt(tokens, body.start + 1) === "return" && tokens[body.start + 2]?.indent !== undefined;
  return isAlone || RETURNS_AT_ONCE.test(codeOf(tokens, { start: body.start, end: body.start + 8 }));
}

/** The body of `function name() {}` or `const name = () => ...`. */
function helperAt(tokens: readonly Token[], at: number): Span | undefined {
  const keyword = textAt(tokens, at);
  if (tokens[at + 1]?.kind !== "word") return undefined;
  if (keyword === "function") return bodyAfter(tokens, at + 2);
  if (keyword !== "const" || textAt(tokens, at + 2) !== "=") return undefined;

  const start = at + 3;
  let end = start;
  let isFunction = false;

  for (; end < tokens.length && !/^(;|const|export|\})$/.test(textAt(tokens, end)); end = after(tokens, end)) {
    const goesOn = end === start || /^(=>|\.)$/.test(textAt(tokens, end - 1)) || textAt(tokens, end) === ".";
    if (tokens[end]?.indent !== undefined && !goesOn) break;

    isFunction ||= /^(=>|function)$/.test(textAt(tokens, end));
  }
  return isFunction ? { start, end } : undefined;
}
