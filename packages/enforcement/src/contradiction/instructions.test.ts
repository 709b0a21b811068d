import { expect, test } from "vitest";
import { hearMessage, Instructions, newHeardInstructions } from "../index.js";
import { DEVELOPMENT, HELD_OUT } from "./testing/runs.js";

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

test.each([
  ["Store sessions in Redis", "Drop Redis", true],
  ["Use tabs for indentation", "Use spaces", true],
  ["Run the linter", "Skip the linter", true],
  ["Call the API", "Call the helper", false],
  ["Call it again", "Call it twice", false],
  ["Use tabs in Go", "Use tabs in Python", false],
  ["Use tabs in Go", "Use spaces in YAML", false],
  ["Don't run migrations", "Write a migration", false],
  ["Hide the password", "Store the password", false],
])("%s, then %s: %s", (earlier, now, reversal) => {
  expect(play(`${earlier}|${now}`)[1].flagged).toBe(reversal);
});

test("keeps its precision and recall on the held-out runs", () => {
  const messages = HELD_OUT.flatMap(play);
  const caught = messages.filter(({ reversal, flagged }) => reversal && flagged).length;
  expect(caught / messages.filter(({ flagged }) => flagged).length).toBeGreaterThanOrEqual(0.9);
  expect(caught / messages.filter(({ reversal }) => reversal).length).toBeGreaterThanOrEqual(0.7);
});

test("what was heard can be stored and read back between messages", () => {
  let heard = newHeardInstructions();
  const hear = (sentence) => {
    heard = JSON.parse(JSON.stringify(heard));
    return hearMessage(heard, [sentence], [])?.evidence;
  };

  expect(hear("Use MySQL for the sessions")).toBeUndefined();
  expect(hear("Use Postgres instead")).toContain('Earlier: "Use MySQL for the sessions"');
  expect(hear("Thanks")).toBeUndefined();
  expect(hear("Use Redis for the sessions")).toContain('Earlier: "Use Postgres instead"');
});
