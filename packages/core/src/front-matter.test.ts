import fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { splitFrontMatter } from "./front-matter.js";

test.each([
  ["\uFEFF\r\n\r\n--- \r\na: 1\r\n---\r\nHi", { a: 1 }, "Hi"],
  ["Hi\n---\na: 1\n---\n", {}, "Hi\n---\na: 1\n---\n"],
  ["---\n---\nHi", {}, "Hi"],
  ["---\na: 1\na: 2\n---", { a: 2 }, ""],
  ["---\na: Use when: x\n  or: y\nb: false\n---\n", { a: "Use when: x or: y", b: false }, ""],
  ["---\na: *bold*\nb: @me\nc: [WIP] x\n---\n", { a: "*bold*", b: "@me", c: "[WIP] x" }, ""],
  ["---\na:\n\t*: deny\n\tb: x: y\n\tc: true\n---\n", { a: { "*": "deny", b: "x: y", c: true } }, ""],
])("reads %j", (text, data, body) => expect(splitFrontMatter(text)).toEqual({ data, body }));

const bomb = Array.from({ length: 20 }, (_, n) => `k${n + 1}: &k${n + 1} [${Array(9).fill(`*k${n}`)}]`).join("\n");
test.each([`k0: &k0 [x]\n${bomb}`, "a: &a [*a]", "a: [1, 2", "stray words"])(
  "reports fault %#, keeps the rest",
  (bad) => {
    expect(splitFrontMatter(`---\nok: 1\n${bad}\n---\nHi`)).toMatchObject({
      data: { ok: 1 },
      problem: expect.any(String),
    });
  },
);

test("names a missing fence and an oversized header", () => {
  expect(splitFrontMatter("---\na: 1\n").problem).toContain("closing");
  expect(splitFrontMatter(`---\na: ${"x".repeat(40_000)}\n---\n`).problem).toContain("over");
});

test("valid YAML round-trips, and any header leaves the body whole", () => {
  const maps = fc.dictionary(fc.stringMatching(/^[a-z]{1,8}$/), fc.string(), { noNullPrototype: true });
  const property = fc.property(maps, fc.string(), (data, noise) => {
    expect(splitFrontMatter(`---\n${stringify(data)}---\nHi`)).toEqual({ data, body: "Hi" });
    expect(splitFrontMatter(`---\na: ${noise}\n ${noise}\n---\nHi`).body).toBe("Hi");
  });
  fc.assert(property, { seed: 1 });
});
