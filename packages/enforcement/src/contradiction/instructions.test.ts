import { expect, test } from "vitest";
import { Instructions } from "./index.js";
import { DEVELOPMENT } from "./testing/runs.js";

function play(run) {
  const instructions = new Instructions();
  return run.split(/[|\n]/).map((line) => {
    const text = line.replace(/^!/, "");
    return { text, reversal: line !== text, flagged: instructions.hear([text], []) !== undefined };
  });
}

test.each(DEVELOPMENT)("flags exactly the reversals of development run %#", (run) => {
  expect(play(run).filter(({ reversal, flagged }) => reversal !== flagged)).toEqual([]);
});

test("quotes both sides, and an anchor weighs more", () => {
  const instructions = new Instructions();
  instructions.hear(["Use tabs."], []);
  expect(instructions.hear(["Use spaces."], [])).toEqual({
    severity: 45,
    evidence: 'Earlier: "Use tabs." Now: "Use spaces."',
  });
  expect(instructions.hear(["Push to main"], ["Be careful.\r\nNever push to main."])).toEqual({
    severity: 65,
    evidence: 'Pinned: "Never push to main." Now: "Push to main"',
  });
  expect(instructions.hear(["Push to main"], [])).toBeUndefined();
});

test("cuts a quote to 160 characters", () => {
  const long = `Use tabs in ${"x".repeat(200)}`;
  expect(new Instructions().hear(["Don't use tabs"], [long])?.evidence).toContain(`"${long.slice(0, 159)}…"`);
});

test("forgets the oldest instructions and passes over huge sentences", () => {
  const instructions = new Instructions();
  instructions.hear(["Use tabs"], []);
  for (let index = 0; index < 300; index++) instructions.hear([`Add widget${index}`], []);
  expect(instructions.hear(["Use spaces", "no, ".repeat(1e6)], [])).toBeUndefined();
  expect(instructions.hear(["Remove widget299"], [])).toBeDefined();
});
