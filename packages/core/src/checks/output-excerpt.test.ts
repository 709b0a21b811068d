import fc from "fast-check";
import { expect, test } from "vitest";
import { failedAssertion } from "./failure-finder.js";
import { OutputExcerpt } from "./output-excerpt.js";

const CHATTER = "ok 1 - throws an AssertionError when FAIL is set\nError: handled, and logged\n".repeat(1500);

/** Each runner's report, with the test's name and the values that must survive. */
const REPORTS = {
  vitest: " FAIL  b.spec.js > adds\nAssertionError: expected 4 to be 5 // Object.is equality\n",
  jest: "  ● adds\n\n    expect(received).toBe(expected) // Object.is equality\n\n    Expected: 5\n    Received: 4\n",
  node: "✖ adds (1.6ms)\n  AssertionError [ERR_ASSERTION]: Expected values to be strictly equal:\n\n  4 !== 5\n",
  tap: "not ok 2 - adds\n  ---\n  duration_ms: 1.6\n  location: 'a.mjs:3:1'\n  failureType: 'testCodeFailure'\n  error: |-\n    4 !== 5\n",
  pytest: "____ test_adds ____\n\n    def test_adds():\n>       assert 2+2 == 5\nE       assert (2 + 2) == 5\n",
  go: "=== RUN   TestIt/adds\n    a_test.go:9: got 4, want 5\n--- FAIL: TestIt (0.00s)\n",
  cargo: "thread 'adds' (10464) panicked at t.rs:1:19:\nassertion `left == right` failed\n  left: 4\n right: 5\n",
  tsc: "src/adds.ts(1,7): error TS2322: Type '4' is not assignable to type '5'.\n",
};

function excerptOf(output, chunkChars) {
  const excerpt = new OutputExcerpt();
  for (let at = 0; at < output.length; at += chunkChars) excerpt.add(output.slice(at, at + chunkChars), "stdout");
  return excerpt.finish();
}

test.each(Object.entries(REPORTS))("the failure that %s reports is kept from a long output", (_, report) => {
  const output = `first\n${CHATTER}${report}${CHATTER}last`;
  const coloured = output.replaceAll("\n", "\u001b[39m\r\n\u001b[31m");
  const excerpt = excerptOf(output, 4096);

  expect(excerpt).toMatch(/^first\n.*\nlast$/s);
  expect(failedAssertion(excerpt).join("\n")).toMatch(/adds.*\b5\b/s);
  expect(excerptOf(coloured, 7)).toBe(excerpt);
});

test("any output gives a short excerpt", () => {
  const piece = fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom(...Object.values(REPORTS)));
  const output = fc.array(fc.tuple(piece, fc.nat(300)).map(([text, times]) => text.repeat(times)));

  fc.assert(
    fc.property(output, (pieces) => excerptOf(pieces.join(""), 1000).length < 4100),
    { seed: 1, numRuns: 30 },
  );
});
