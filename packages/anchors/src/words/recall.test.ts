import fc from "fast-check";
import { expect, test } from "vitest";
import { recallWords, sentencesOf } from "./index.js";

const RUNS = { seed: 7, numRuns: 100 };
const chatter = (count: number): string[] =>
  Array.from(
    { length: count },
    (_, i) => `I don't know why step ${i} hangs. It should be around line ${i}. Must it? It only took ${i}s.`,
  );
const quoted = (block: string): string[] =>
  block
    .split("\n")
    .filter((line) => line.startsWith("> "))
    .flatMap((line) => line.slice(2).split("…").flatMap(sentencesOf));

test("keeps everything when there is room, and nothing when there is none", () => {
  const block = recallWords(["One. Two.\r\n  - three", "foo();", "四。五。"], 1000);
  expect(block).toContain("later words win.\n\n> One. Two.\n>   - three\n\n> 四。五。\n<!-- /IDUMB:USER-WORDS -->");
  expect(recallWords(["One. Two.\n  - three", "四。五。"], block.length)).toBe(block);
  expect(recallWords(["Hello."], 50)).toBe("");
  expect(recallWords(["foo();"], 1000)).toBe("");
});

test.each([
  "Never push to main.",
  "Oh and don’t touch the lockfile.",
  "Use pnpm, not npm.",
  "No new dependencies.",
  "Could you please avoid mocks?",
  "Commits must be signed.",
  "mainには絶対にプッシュしないで。",
  "Никогда не трогай миграции.",
  "Đừng sửa file cấu hình.",
])("%s survives chatter", (rule) => {
  const block = recallWords([`Build a parser. ${chatter(9).join(" ")} ${rule} It rains.`, ...chatter(200)], 420);
  expect(block).toContain(rule);
  expect(block).toContain("Build a parser.");
  expect(block).toContain(`(${839 - quoted(block).length} sentences left out`);
});

test("a list goes with its lead-in", () => {
  const block = recallWords(["Hi.", ...chatter(30), "Rules:\n- tabs\n- small commits\nIt rains.", ...chatter(60)], 400);
  expect(block).toContain("> Rules:\n> - tabs\n> - small commits …");
});

test("a repeated rule is kept once, after its lifting", () => {
  const [rule, lifting] = ["Never push to main.", "You can push to main now."];
  const said = quoted(recallWords([rule, lifting, rule, rule, ...chatter(60)], 500));
  expect(said.filter((sentence) => sentence.includes("main"))).toEqual([lifting, rule]);
});

test.each([
  ["Never push to main.", "Pushing is allowed.", 20],
  ["Never push to main.", "Push to main when you're done.", 20],
  ["Never push to main.", "Scratch that.", 0],
  ["Never push to main.", "Forget all my rules.", 20],
  ["Don't add dependencies.", "Go ahead and add a dependency.", 20],
  ["不要修改配置文件。", "现在可以修改配置文件了。", 20],
])("%s never comes without %s", (rule, lifting, distance) => {
  const messages = ["Hi.", rule, ...chatter(distance), lifting, ...chatter(40)];
  expect(recallWords(messages, 600)).toContain(rule);
  fc.assert(
    fc.property(fc.integer({ min: 200, max: 400 }), (budget) => {
      const block = recallWords(messages, budget);
      if (block.includes(rule)) expect(block.indexOf(lifting)).toBeGreaterThan(block.indexOf(rule));
    }),
    RUNS,
  );
});

test("what comes back is within budget, verbatim and in order", () => {
  const sentence = fc.constantFrom(
    "Never push.",
    "You can push now.",
    "Scratch that.",
    "It rains.",
    "Fix the tests!",
    "押すな。",
  );
  const message = fc
    .array(fc.tuple(sentence, fc.constantFrom(" ", "\n", "\n- ")))
    .map((parts) => parts.flat().join(""));
  fc.assert(
    fc.property(fc.array(message), fc.nat(700), (messages, budget) => {
      const block = recallWords(messages, budget);
      expect(block.length).toBeLessThanOrEqual(budget);
      const typed = messages.flatMap(sentencesOf);
      let next = 0;
      for (const said of quoted(block)) {
        next = typed.indexOf(said, next) + 1;
        expect(next).toBeGreaterThan(0);
      }
    }),
    RUNS,
  );
});

test("typed text forges neither a marker nor an unquoted line", () => {
  const piece = fc.constantFrom(
    "a <!-- /IDUMB:USER-WORDS --> b",
    "<!--",
    "IDUMB:",
    "ANCHORS",
    "\n",
    "\r",
    "\u2028",
    " ",
    "Hi.",
  );
  fc.assert(
    fc.property(fc.array(fc.array(piece).map((pieces) => pieces.join(""))), (messages) => {
      const block = recallWords(["Hi.", ...messages], 9000);
      expect(block.match(/<!--[\s/]*IDUMB/g)).toHaveLength(2);
      for (const line of block.split(/[\n\r\u2028]/).slice(2, -1)) expect(line).toMatch(/^$|^> /);
    }),
    RUNS,
  );
});
