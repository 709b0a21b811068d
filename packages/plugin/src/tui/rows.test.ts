import { expect, test } from "vitest";
import { noticeRows, rowsOf } from "./rows.js";

const now = new Date("2026-01-01T10:00:00Z");
const empty = { style: undefined, anchors: [], task: undefined, delegations: [], refusal: undefined };
const running = { status: "running", session: "top", depth: 1, description: "", deadline: "2026-01-01T10:30:00Z" };
const lines = (snapshot) => rowsOf({ ...empty, ...snapshot }, now).map(({ text, aside }) => `${text}|${aside ?? ""}`);

test("what is empty gets no row", () => {
  expect(lines({})).toEqual([]);
  expect(lines({ anchors: [{ isStale: true }, { isStale: false }] })).toEqual(["Anchors: 2 (1 stale)|"]);
});

test("a receipt gives the files, the check and the warnings", () => {
  const receipt = {
    at: now.toISOString(),
    changed: { count: 1, first: ["a\u001b.js"] },
    uncertain: { count: 0, first: [] },
    check: { command: "npm test", result: "failed", changedAfter: 0 },
    warnings: [{ code: "TESTS_WEAKENED", message: "A test was skipped." }],
  };
  expect(lines({ receipt })).toEqual([
    expect.stringMatching(/^Receipt\|\d\d:\d\d$/),
    "Changed 1 file: a .js.|",
    "Last check: npm test failed; nothing changed after it.|",
    "TESTS_WEAKENED: A test was skipped.|",
  ]);
});

test("running delegations form a tree, and finished ones leave it", () => {
  const delegations = [
    { ...running, target: "done", status: "success" },
    { ...running, target: "first", childSession: "a" },
    { ...running, target: "second" },
    { ...running, target: "nested", session: "a", depth: 2, deadline: "2026-01-01T10:00:45Z" },
  ];
  expect(lines({ delegations })).toEqual(["└ first|30 min left", "  └ nested|45 s left", "└ second|30 min left"]);
});

test("a wide, deep tree keeps to the sidebar", () => {
  const long = "x".repeat(200);
  const delegations = Array.from({ length: 9 }, () => ({ ...running, depth: 20, target: long, description: long }));
  const shown = lines({ delegations });
  expect(shown.at(-1)).toBe("and 3 more running|");
  expect(shown.filter((line) => line.length > 37)).toEqual([]);
});

test("control characters are stripped from every field", () => {
  const text = "a\u001b[31m\u202eb\r\n\u0007c";
  const shown = lines({
    style: text,
    task: { number: 1, title: text },
    delegations: [{ ...running, target: text, description: text }],
    refusal: { at: now.toISOString(), type: "refusal", code: text, message: text },
  });
  expect(shown).toEqual(Array(6).fill(expect.stringContaining("ab c|")));
});

test("a refusal stands near the prompt until the next message", () => {
  const refusal = { at: now.toISOString(), code: "ROLE_DENIED", message: "The reason." };

  expect(noticeRows(refusal, now.getTime() - 1).map(({ text }) => text)).toEqual([
    "Refused: ROLE_DENIED",
    "The reason.",
  ]);
  expect(noticeRows(refusal, now.getTime() + 1)).toEqual([]);
  expect(noticeRows(undefined, 0)).toEqual([]);
});
