import fc from "fast-check";
import { expect, test } from "vitest";
import { recallWords } from "./index.js";

const FILLER = [
  "continue",
  "OK.",
  "yes go ahead",
  "Thanks!",
  "ok ok okkk",
  "that’s great, thank you",
  "👍🏽",
  "...",
  "继续",
];
const chatter = Array.from({ length: 60 }, (_, i) => `Step ${i} of the report took a while.`);

test("filler changes nothing that comes back, at any budget", () => {
  const said = fc.constantFrom("Never push.", "no, tabs", "Build a parser.", "It rains.", "use v2");
  const message = fc.oneof(said, fc.constantFrom(...FILLER));

  fc.assert(
    fc.property(fc.array(message, { maxLength: 40, size: "max" }), fc.nat(700), (messages, budget) => {
      const meant = messages.filter((text) => !FILLER.includes(text));
      expect(recallWords(messages, budget)).toBe(recallWords(meant, budget));
    }),
    { seed: 22 },
  );
});

test.each([
  "no, tabs",
  "use v2",
  "no",
  "stop",
  "2",
  "-1",
  "Go",
  "Next is fine",
  "right",
  "yes, both",
  "ok, but in Rust",
  "don't continue",
  "not ok",
  "continue tomorrow",
  "--continue",
  "correct it",
  "👎",
  "不好",
])("%s says something", (message) => {
  expect(recallWords(["Build a parser.", "ok", message], 6000)).toContain(`> Build a parser.\n\n> ${message}\n`);
});

test("answers inside a longer message stay", () => {
  expect(recallWords(["1. yes\n2. no\n3. ok"], 6000)).toContain("> 1. yes\n> 2. no\n> 3. ok");
});

test("the opening request is the first that says something", () => {
  expect(recallWords(["ok", "Build a parser.", ...chatter], 320)).toContain("Build a parser.");
});

test.each([6000, 400])("a hold comes back with the go-ahead that ended it, in %d characters", (budget) => {
  const messages = ["Don't write code yet.", "thanks", ...chatter, "yes go ahead", "continue", ...chatter];
  const block = recallWords(messages, budget);

  expect(block).toMatch(/Don't write code yet.*yes go ahead/s);
  expect(block).not.toMatch(/thanks|continue/);
});

test("taking back a yes does not read as taking back the rule before it", () => {
  expect(recallWords(["Never push.", "yes", "Scratch that."], 6000)).toContain("> yes\n\n> Scratch that.");
});
