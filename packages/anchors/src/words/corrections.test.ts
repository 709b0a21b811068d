import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { isCorrection } from "./corrections.js";
import { recallWords } from "./index.js";

const chatter = Array.from({ length: 60 }, (_, i) => `Step ${i} of the report took a while.`);

test.each([
  "no, I meant the staging database",
  "No. The ids are strings.",
  "That’s wrong. Amounts are in cents.",
  "Seconds, not minutes.",
  "upsert not insert",
  "Why did you delete the cache?",
  "I told you the port is 8081",
  "oh wait, you forgot the index",
  "Close, but the newest goes on top.",
  "不对，日期要用北京时间。",
])("%s survives chatter", (correction) => {
  expect(recallWords(["Build a parser.", ...chatter, correction, ...chatter], 380)).toContain(correction);
});

test.each([
  "No problem.",
  "No, thanks.",
  "Not sure what happened there.",
  "Tell me if that's wrong.",
  "What is wrong with the build?",
  "Why do you think it hangs?",
  "I mean, it could be the cache.",
  "It is not running.",
  "Actually that works.",
  "You fixed it!",
  "Nobody uses that page.",
])("%s corrects nothing", (sentence) => {
  expect(isCorrection(sentence)).toBe(false);
});

test("many corrections do not crowd out the rules, nor many rules the corrections", () => {
  const corrections = Array.from({ length: 80 }, (_, i) => `No, port${i}.`);
  const rules = Array.from({ length: 80 }, (_, i) => `Never touch vault${i}.`);

  expect(recallWords(["Build a parser.", ...corrections, "Never push.", ...corrections], 500)).toMatch(
    /parser.*Never push/s,
  );
  expect(recallWords([...rules.slice(0, 40), "It rains.", "no, tabs", ...rules.slice(40)], 500)).toContain("no, tabs");
});

test("a rule never comes without the correction that followed it", () => {
  const messages = ["Always indent with spaces.", "sorry, I meant tabs", ...chatter, "No, the blue one."];
  expect(recallWords(messages, 400)).toContain("spaces");

  for (let budget = 220; budget < 400; budget += 5) {
    const block = recallWords(messages, budget);
    if (block.includes("spaces")) expect(block).toContain("tabs");
  }
});

test("whole conversations keep every rule and most corrections in 700 characters", () => {
  const text = readFileSync(new URL("testing/conversations.txt", import.meta.url), "utf8");
  const [, ...conversations] = text.trim().split(/\r?\n\r?\n/);

  const lost = conversations.flatMap((conversation) => {
    const lines = conversation.split(/\r?\n/);
    const messages = lines.map((line) => line.slice(2).replace(/\[\[|\]\]/g, ""));
    const block = recallWords(messages, 700);

    return lines.filter((line) => !block.includes(/\[\[(.*)\]\]/.exec(line)?.[1] ?? ""));
  });

  expect(lost.filter((line) => line.startsWith("R"))).toEqual([]);
  expect(lost.length, lost.join("\n")).toBeLessThanOrEqual(5);
});
