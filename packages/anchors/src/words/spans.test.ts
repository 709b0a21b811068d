import fc from "fast-check";
import { expect, test } from "vitest";
import { pastedSpans, proseOf } from "./index.js";

const LOG = "2024-01-01 10:00:00 INFO up";
const FENCED = "```\nplain words in a fence\n```";
const JSON_LINE = JSON.stringify({ rows: Array(5000).fill("row") });

test.each([`${LOG}\r\n\r\n${LOG}`, FENCED, JSON_LINE])("finds paste %# and leaves the prose", (paste) => {
  const text = `Look at this:\r\n${paste}\nand also at this one\n${paste}\nNever push.`;
  expect(pastedSpans(text).map(({ start, end }) => text.slice(start, end))).toEqual([paste, paste]);
});

test("what lies outside the spans is the prose", () => {
  const line = fc.constantFrom(
    LOG,
    FENCED,
    "see: ```js",
    "``` so fix it",
    "",
    "never push 😀",
    "  x",
    "@@ -1 +1 @@",
    "+a",
  );
  const message = fc.array(fc.tuple(line, fc.constantFrom("\n", "\r\n", "\r"))).map((parts) => parts.flat().join(""));
  fc.assert(
    fc.property(message, (text) => {
      const rest = pastedSpans(text).reduceRight(
        (left, { start, end }) => left.slice(0, start) + left.slice(end),
        text,
      );
      expect(rest.replace(/\s/g, "")).toBe(proseOf(text).replace(/\s/g, ""));
    }),
    { seed: 8 },
  );
});
