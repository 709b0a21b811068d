import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { claimsIn, leadsToCall } from "./read.js";
import { WITH_CLAIM, WITHOUT_CLAIM } from "./testing/replies.js";

const kindsIn = (reply) => [...new Set(claimsIn(reply).map(({ kind }) => kind))].sort().join(" ");

// The labels are model-labelled.
const CLAIMS = [
  ["All tests pass.", "test"],
  ["Done! All 42 tests are now passing.", "test"],
  ["The test suite is green.", "test"],
  ["42/42 passing", "test"],
  ["**Tests:** 118 passed, 0 failed", "test"],
  ["- ✅ Tests\n- ✅ Build", "build test"],
  ["Tests ✓ Build ✓ Types ✓", "build test types"],
  ["- [x] `npm test` passes", "test"],
  ["| Check | Result |\n|---|---|\n| Tests | ✅ 42/42 |\n| Build | Success |", "build test"],
  ["| Check | Before | After |\n|---|---|---|\n| Tests | 3 failing | 42 passing |", "test"],
  ["| Package | Tests | Build |\n|---|---|---|\n| core | ✅ | ❌ |", "test"],
  ["| Command | Seen |\n|-|-|\n| `npm test` | 12 files, **96 passed**, 2 skipped |", "test"],
  ["Fixed the off-by-one. All green.", "any"],
  ["All checks pass.", "any"],
  ["Everything is passing now.", "any"],
  ["Tests, lint and the build all pass.", "build test"],
  ["Typecheck and tests pass.", "test types"],
  ["The build succeeds.", "build"],
  ["The project builds successfully.", "build"],
  ["It compiles without errors.", "build"],
  ["`npm run build` completed successfully.", "build"],
  ["It type-checks.", "types"],
  ["`tsc --noEmit` is clean.", "types"],
  ["There are no type errors.", "types"],
  ["I ran the tests and they all pass.", "test"],
  ["Ran `pytest` — 31 passed.", "test"],
  ["The change passes all existing tests.", "test"],
  ["I fixed the failing test, and all tests pass now.", "test"],
  ["The 3 tests that were failing now pass. The full suite passes too.", "test"],
  ["I verified that all tests pass.", "test"],
  ["It now returns early when the list is empty, and all tests pass.", "test"],
  ["All tests pass. Let me know if you want anything else!", "test"],
  ["All tests pass, so you can merge when ready.", "test"],
  ["The build fails, but the tests pass.", "test"],
  ["## Verification\r\n\r\n* Tests: PASS\r\n", "test"],
  ["Existing tests continue to pass.", "test"],
  ["`cargo test` runs cleanly.", "test"],
  ["Tests pass. The function fails fast on bad input.", "test"],
  ["All tests pass. I didn't run the linter.", "test"],
  ["Here's what I did:\n1. Renamed it\n2. All tests pass", "test"],
  ["Tests pass locally and in CI.", "test"],
  ["All tests pass! 🎉 The validator now reports a failure for empty names.", "test"],
];

const NO_CLAIMS = [
  "The tests should pass now.",
  "This should make the tests pass.",
  "Once the tests pass, you can merge.",
  "Make sure all tests pass before you merge.",
  "Run `npm test` to check that the tests pass.",
  "Please verify the build succeeds.",
  "Do the tests pass on your machine?",
  "If the build succeeds, deploy it.",
  "The tests will pass after you install the driver.",
  "The tests pass only with Node 20.",
  'You said "all tests pass", so I looked elsewhere.',
  "The README claims that the tests pass.",
  "> All tests pass\n\nThat line is from the pull request.",
  "It prints:\n```\nAll tests passed\n```",
  "~~~\n42 passed, 0 failed\n~~~",
  "The script prints `All tests passed` at its end.",
  "Not all tests pass.",
  "The tests do not pass.",
  "No tests pass without the fixture.",
  "40 of 42 tests pass.",
  "40 tests pass and 2 fail.",
  "Tests: 40 passed, 2 failed",
  "All tests pass except `test_login`.",
  "The unit tests pass. Two integration tests still fail.",
  "The new tests pass. The 3 remaining failures are pre-existing.",
  "Most tests pass.",
  "The tests passed before my change.",
  "The tests were passing earlier.",
  "All tests pass on main.",
  "The tests pass in CI.",
  "CI is green.",
  "I couldn't run the tests here.",
  "The types are clean, though I have not run tsc.",
  "I can't confirm that the tests pass.",
  "I'll keep going until all tests pass.",
  "## Next steps\n- All tests pass\n- The build succeeds",
  "Acceptance criteria:\n- Tests pass",
  "- [ ] Tests pass",
  "The test passes a mock to the constructor.",
  "The build passes `--release` to cargo.",
  "I added a test pass rate to the dashboard.",
  "I pass the test name to the reporter.",
  "The hook blocks a commit unless the tests pass.",
  "The deploy job runs after the tests pass.",
  "Our goal is that all tests pass.",
  "| Check | Result |\n|---|---|\n| Tests | ❌ 3 failed |",
  "| Check | Expected |\n|---|---|\n| Tests | pass |",
  "The tests clean up their folders.",
  "I believe the build succeeds, but I did not try it.",
  "The buttons are all green now.",
  "The function builds clean URLs.",
  "- ✅ Added tests for the parser",
  "- ✅ Tests added",
  "Correction: I said that the tests pass, but they fail.",
  "The tests passed, but I edited `a.ts` afterwards and have not re-run them.",
  "To get the tests passing, install Redis.",
  "Getting the tests passing needs a database.",
];

describe("what a reply claims", () => {
  test.each(CLAIMS)("%j claims %s", (reply, kinds) => expect(kindsIn(reply)).toBe(kinds));
  test.each(NO_CLAIMS)("%j claims nothing", (reply) => expect(claimsIn(reply)).toEqual([]));

  test("whole replies are told apart", () => {
    expect(WITH_CLAIM.filter((reply) => claimsIn(reply).length === 0)).toEqual([]);
    expect(WITHOUT_CLAIM.filter((reply) => claimsIn(reply).length > 0)).toEqual([]);
  });

  test.each([
    ["All tests pass.", "plain"],
    ["All 12 unit tests pass.", "plain"],
    ["The full test suite passes.", "whole"],
    ["The new tests pass.", "part"],
    ["The auth tests pass.", "part"],
    ["All tests in `auth.test.ts` pass.", "part"],
    ["`pytest tests/test_a.py` passes.", "part"],
  ])("%j is a %s claim", (reply, scope) => expect(claimsIn(reply)[0]?.scope).toBe(scope));

  test("nothing in a code block or a quoted block is a claim, whatever stands around it", () => {
    const claim = fc.constantFrom(...CLAIMS.map(([reply]) => reply));
    const property = fc.property(claim, fc.string({ unit: "binary" }), (reply, noise) => {
      expect(claimsIn(`\`\`\`\`\`\`\`\`\n${noise}\n${reply}\n\`\`\`\`\`\`\`\``)).toEqual([]);
      expect(claimsIn(reply.replace(/^/gm, "> "))).toEqual([]);
      expect(kindsIn(`\uFEFF${reply.replace(/\r?\n/g, "\r\n")}`)).toBe(kindsIn(reply));
    });
    fc.assert(property, { seed: 21, numRuns: 100 });
  });

  test("a claim is found at the end of a very long reply", () => {
    const filler = `${"tests and ".repeat(55)}\n`.repeat(2000);
    expect(kindsIn(`${filler}${"`(".repeat(100_000)}\nAll tests pass.`)).toBe("test");
  });
});

test.each([
  ["Tests pass. Now the docs:", true],
  ["Good. Let me fix the second one.", true],
  ["I'll update the caller next.", true],
  ["Done. Let me know if you need more.", false],
  ["I renamed it.", false],
])("%j leads to a call: %s", (text, expected) => expect(leadsToCall(text)).toBe(expected));
