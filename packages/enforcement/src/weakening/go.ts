// The tests of a Go file. A subtest counts as a part of its function.

import { routineOf } from "./assertions.js";
import type { Found, SourceFile } from "./found.js";
import { after, bodyAfter, codeOf, type Token, textAt } from "./tokens.js";
import type { Mark } from "./types.js";

const TEST_NAME = /^(Test(?!Main$)|Fuzz)(?![a-z])/;
const SKIP_CALL = /(t|tb|f|\.T\(\))\.Skip(f|Now)?\(/;
const NEVER_BUILT = /^\/\/(go:build| \+build) +(ignore|never|skip|disabled)\b/m;

export function findInGo(tokens: readonly Token[], { source }: SourceFile): Found {
  const found: Found = { tests: [], helpers: [], spans: [] };
  const isNeverBuilt = NEVER_BUILT.test(source);

  for (let at = 0; at < tokens.length; at = after(tokens, at)) {
    if (textAt(tokens, at) !== "func" || tokens[at]?.indent === undefined) continue;

    const nameAt = textAt(tokens, at + 1) === "(" ? after(tokens, at + 1) : at + 1;
    const name = textAt(tokens, nameAt);
    const body = bodyAfter(tokens, nameAt);
    if (!body) continue;

    const routine = routineOf(name, tokens, body, body, "go");
    if (!TEST_NAME.test(name)) {
      found.helpers.push(routine);
      continue;
    }

    const returnsAtOnce = textAt(tokens, body.start + 1) === "return";
    const marks: Mark[] = isNeverBuilt || returnsAtOnce || SKIP_CALL.test(codeOf(tokens, body)) ? ["skipped"] : [];
    found.tests.push({ ...routine, suite: "", marks });
    found.spans.push(body);
  }
  return found;
}
