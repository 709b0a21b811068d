import fc from "fast-check";
import { expect, test } from "vitest";
import { matchesPattern, patternProblem, searchLines } from "./patterns.js";

test.each([
  String.raw`console\.log\(`,
  String.raw`:\s*any\b(?!\s*\/\/ ok)`,
  String.raw`(?<![\w.])print\(`,
  String.raw`^(feat|fix|docs)(\([\w-]+\))?!?: .{1,72}$`,
  String.raw`.*import.*from\s+['"]lodash['"].*`,
  String.raw`^(?!.*eslint-disable).*\bvar\s+\w+`,
  String.raw`(['"])http:.*\1`,
  String.raw`\s+$`,
  String.raw`^(\w+\.)+\w+$`,
  String.raw`\p{Emoji_Presentation}`,
  String.raw`\"a\-b\" C:\\Zoo`,
  "(?i)todo",
])("%s can be used", (source) => {
  expect(patternProblem(source)).toBeUndefined();
});

test.each([
  ["(a+)+$", "too slow"],
  ["^(a|aa)+$", "too slow"],
  ["(x+x+)+y", "too slow"],
  [String.raw`^(\w+\s?)*$`, "too slow"],
  [String.raw`^import\s+([a-z]+,?)*;`, "too slow"],
  ["(?=(a*)*b)", "too slow"],
  ["^(.*)*z$", "too slow"],
  ["a.*a.*a.*a.*b", "too slow"],
  ["console.log(", "unterminated group"],
  ["*.ts", "nothing to repeat"],
  ["[[:space:]]", "JavaScript's syntax"],
  [String.raw`\Afoo`, "JavaScript's syntax"],
  ["", "empty"],
  ["a".repeat(2001), "longer than"],
])("%s is refused", (source, problem) => {
  expect(patternProblem(source)).toContain(problem);
});

test("a slow pattern that nobody checked gives up on its line, and still judges the others", () => {
  const lines = [`${"a".repeat(5000)}!`, "b", "aaa"];

  expect(searchLines("^(a+)+$", lines)).toEqual({ matches: [2], isIncomplete: true });
  expect(matchesPattern("(", "(")).toBeUndefined();
  expect(matchesPattern("((){1000000}){1000000}", "a")).toBeUndefined();
});

test("a very long line, other case, emoji and backreferences", () => {
  expect(matchesPattern(String.raw`.*eval\(.*\)`, `${"x = 1; ".repeat(50_000)}eval(x)`)).toBe(true);
  expect(matchesPattern("(?i)Todo:", "// TODO: x")).toBe(true);
  expect(["a 😁", "é"].map((line) => matchesPattern("[😀-🙏]", line))).toEqual([true, false]);
  expect([`"a"`, `"a'`].map((line) => matchesPattern(String.raw`(['"])a\1`, line))).toEqual([true, false]);
});

test("it answers as the built-in engine does", () => {
  const { source } = fc.letrec<Record<"source" | "term", string>>((tie) => ({
    source: fc.array(tie("term"), { minLength: 1, maxLength: 3 }).map((terms) => terms.join("")),
    term: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom("a", "b", ".", "\\s", "[^a]", "a*", "b+?", ".*", "a{1,2}", "^", "$", "\\b", "\\B", "|"),
      fc
        .tuple(tie("source"), fc.constantFrom("", "*", "+", "?", "*?", "{2}"))
        .map(([inner, times]) => `(${inner})${times}`),
      fc.tuple(fc.constantFrom("=", "!", "<=", "<!"), tie("source")).map(([kind, inner]) => `(?${kind}${inner})`),
    ),
  }));
  const line = fc.string({ unit: fc.constantFrom("a", "b", " "), maxLength: 5 });

  fc.assert(
    fc.property(source, line, (pattern, text) => matchesPattern(pattern, text) === new RegExp(pattern).test(text)),
    { seed: 1, numRuns: 3000 },
  );
});
