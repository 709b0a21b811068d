// The tests of a Rust file, in a module beside the code or under tests/.

import { routineOf } from "./assertions.js";
import type { Found, SourceFile } from "./found.js";
import { after, bodyAfter, codeOf, type Token, textAt } from "./tokens.js";
import type { Mark } from "./types.js";

const TEST_ATTRIBUTE = /^\[(\w+::)*(test|rstest|test_case|quickcheck|wasm_bindgen_test)\b/;
const SKIP_ATTRIBUTE = /^\[(ignore\b|cfg_attr\(.*,ignore\b|cfg\((any\(\)|false|FALSE|never|not\(test\))\))/;
const QUALIFIER = /^(pub|async|unsafe|const|\()$/;

export function findInRust(tokens: readonly Token[], { path }: SourceFile): Found {
  const found: Found = { tests: [], helpers: [], spans: [] };
  let modules: { name: string; end: number; marks: Mark[] }[] = [];
  let attributes: string[] = [];
  let start = 0;

  for (let at = 0; at < tokens.length; at++) {
    const word = textAt(tokens, at);
    if (attributes.length === 0) start = at;

    if (word === "#" && textAt(tokens, at + 1) === "[") {
      const end = after(tokens, at + 1);
      attributes.push(codeOf(tokens, { start: at + 1, end }));
      at = end - 1;
      continue;
    }
    if (attributes.length > 0 && QUALIFIER.test(word)) {
      at = after(tokens, at) - 1;
      continue;
    }

    const isTest = attributes.some((code) => TEST_ATTRIBUTE.test(code));
    const marks = attributes.flatMap(marksIn);
    attributes = [];

    const body = word === "fn" || word === "mod" || word === "macro_rules" ? bodyAfter(tokens, at + 1) : undefined;
    if (!body) continue;

    const name = textAt(tokens, at + (word === "macro_rules" ? 2 : 1));
    modules = modules.filter(({ end }) => end > at);
    if (word === "mod") {
      modules.push({ name, end: body.end, marks });
      continue;
    }

    const whole = { start, end: body.end };
    const routine = routineOf(name, tokens, body, whole, "rust");
    at = body.end - 1;
    if (!isTest) {
      // An `assert!` in the code under test is no part of a test.
      if (modules.length > 0 || /(^|\/)test/.test(path)) found.helpers.push(routine);
      continue;
    }

    marks.push(...modules.flatMap((module) => module.marks));
    if (/^\{return(;|Ok\(\(\)\))/.test(codeOf(tokens, body))) marks.push("skipped");

    found.tests.push({ ...routine, suite: modules.map((module) => module.name).join("::"), marks });
    found.spans.push(whole);
  }
  return found;
}

function marksIn(attribute: string): Mark[] {
  if (attribute.startsWith("[should_panic")) return ["failing"];

  return SKIP_ATTRIBUTE.test(attribute) ? ["skipped"] : [];
}
