// The tests of a Python file: pytest and unittest.

import { routineOf } from "./assertions.js";
import type { Found } from "./found.js";
import { after, codeOf, type Span, type Token, textAt } from "./tokens.js";
import type { Mark } from "./types.js";

const SKIP_MARK = /(mark\.|unittest\.|@)skip|^__test__=False/;
const FAIL_MARK = /mark\.xfail|expectedFailure|@xfail|pytest\.xfail\(/;
const SKIP_CALL = /pytest\.(skip|importorskip)\(|\.skipTest\(|SkipTest/;

/** A logical line. */
interface Line extends Span {
  indent: number;
  code: string;
}

interface Scope {
  name: string;
  indent: number;
  marks: Mark[];
}

export function findInPython(tokens: readonly Token[]): Found {
  const found: Found = { tests: [], helpers: [], spans: [] };
  const lines = linesOf(tokens);
  const moduleMarks = lines.filter(
    ({ indent, code }) => indent === 0 && /^(pytestmark|pytest\.skip|__test__)/.test(code),
  );
  let scopes: Scope[] = [{ name: "", indent: -1, marks: moduleMarks.flatMap(({ code }) => marksIn(code)) }];
  let decorators: Line[] = [];

  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] as Line;
    if (line.code.startsWith("@")) {
      decorators.push(line);
      continue;
    }

    const marks = decorators.flatMap(({ code }) => marksIn(code));
    const start = decorators[0]?.start ?? line.start;
    const isFixture = decorators.some(({ code }) => code.includes("fixture"));
    decorators = [];
    scopes = scopes.filter(({ indent }) => indent < line.indent);

    const keyword = textAt(tokens, line.start) === "async" ? line.start + 1 : line.start;
    const name = textAt(tokens, keyword + 1);
    if (textAt(tokens, keyword) === "class") scopes.push({ name, indent: line.indent, marks });
    if (line.indent > 0 && /^(pytestmark|__test__)/.test(line.code)) scopes.at(-1)?.marks.push(...marksIn(line.code));
    if (textAt(tokens, keyword) !== "def") continue;

    const first = lines.slice(index + 1, index + 3).find(({ code }) => code !== '""');
    while ((lines[index + 1]?.indent ?? -1) > line.indent) index++;

    const body = { start: after(tokens, keyword + 2), end: lines[index]?.end ?? line.end };
    const routine = routineOf(name, tokens, body, { start, end: body.end }, "python");
    if (!name.startsWith("test") || isFixture) {
      found.helpers.push(routine);
      continue;
    }

    marks.push(...scopes.flatMap((scope) => scope.marks), ...marksIn(codeOf(tokens, body)));
    if (first?.code === "return") marks.push("skipped");

    const suite = scopes.flatMap((scope) => scope.name || []).join(" > ");
    found.tests.push({ ...routine, suite, marks });
    found.spans.push({ start, end: body.end });
  }
  return found;
}

function marksIn(code: string): Mark[] {
  if (FAIL_MARK.test(code)) return ["failing"];

  return SKIP_MARK.test(code) || SKIP_CALL.test(code) ? ["skipped"] : [];
}

function linesOf(tokens: readonly Token[]): Line[] {
  const lines: Line[] = [];

  for (let start = 0; start < tokens.length; ) {
    let end = after(tokens, start);
    while (end < tokens.length && tokens[end]?.indent === undefined) end = after(tokens, end);

    lines.push({ start, end, indent: tokens[start]?.indent ?? 0, code: codeOf(tokens, { start, end }) });
    start = end;
  }
  return lines;
}
