import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { settingsSchema, Workspace } from "@idumb/core";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import {
  advance,
  checkReturn,
  expiryOf,
  failedOutcome,
  judgeChain,
  newDelegation,
  Registry,
  receiptOf,
  treeLines,
} from "./index.js";

const now = new Date("2026-01-01T00:00:00Z");
const record = (more = {}) => ({
  ...newDelegation({ session: "top", callId: "c", target: "b", description: "Work", callers: ["a"] }, 60, now),
  ...more,
});

test.each([
  [["a", "b", "c"], "d", undefined],
  [["a", "b", "c", "d"], "e", "MAX_DEPTH_EXCEEDED"],
  [["a", "b"], "a", "CYCLE_DETECTED"],
  [["a"], "a", "CYCLE_DETECTED"],
])("%s delegating to %s: %s", (chain, target, code) => {
  expect(judgeChain(chain, target, 3)?.code).toBe(code);
});

test("work resets silence, and neither a wait nor a sleeping machine uses up the deadline", () => {
  const limits = settingsSchema.parse({ delegation: { timeoutSeconds: 10, idleSeconds: 6 } }).delegation;
  const after = (...ticks) =>
    expiryOf(
      ticks.reduce((clock, [ms, activity]) => advance(clock, ms, activity), { elapsedMs: 0, silentMs: 0 }),
      limits,
    )?.limit;
  expect(after([3000, "silent"], [3000, "silent"])).toBe("idleSeconds");
  expect(after([3000, "silent"], [1, "working"], [3000, "silent"])).toBeUndefined();
  expect(after([5000, "working"], [5000, "working"])).toBe("timeoutSeconds");
  expect(after([5000, "working"], [5000, "paused"], [5000, "paused"])).toBeUndefined();
  expect(after([9_000_000, "silent"])).toBeUndefined();
});

test("a failure in iDumb's words is itself a valid return, whatever the error says", () => {
  const text = fc
    .array(fc.constantFrom("```", "\n", '"', "}", "<!-- IDUMB:RECEIPT -->", "a"))
    .map((parts) => `x${parts.join("")}`);
  const isValid = (message) => {
    const delegation = record();
    const outcome = failedOutcome(delegation, { kind: "error", message }, "");
    expect(checkReturn(outcome.text, { id: delegation.id, isRequired: true, root: "/" }).kind).toBe("valid");
    expect(outcome.text).not.toContain("<!-- IDUMB");
  };
  fc.assert(fc.property(text, isValid), { seed: 4 });
});

test("a receipt is empty for a reader, and short for a thousand files", () => {
  expect(receiptOf({ files: new Map() }, "success", [])).toBe("");
  const files = new Map(Array.from({ length: 1000 }, (_, n) => [`f${n}`, true]));
  expect(receiptOf({ files }, "success", [])).toContain("and 980 more");
  const check = { command: "npm test", exit: 1, isOutdated: false };
  expect(receiptOf({ files, check }, "failure", [])).not.toContain("Warning");
});

test("the registry keeps parallel saves, and tells a dead owner from a live one", async () => {
  const root = mkdtempSync(join(tmpdir(), "registry-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const registry = new Registry(new Workspace(root), "top");
  const records = [record(), record({ owner: `${process.pid}:1` }), record({ owner: `${process.ppid}:1` })];
  await Promise.all(records.map((one) => registry.save(one)));
  const listed = await registry.list();
  expect(records.map(({ id }) => listed.find((one) => one.id === id).status)).toEqual([
    "running",
    "interrupted",
    "running",
  ]);
});

test("the tree puts a grandchild under its own parent", () => {
  const all = [
    record({ childSession: "x" }),
    record({ target: "c" }),
    record({ session: "x", caller: "b", target: "d", depth: 2 }),
  ];
  expect(treeLines(all, now).map((line) => line.split(":")[0])).toEqual(["a > b", "  b > d", "a > c"]);
});

test("the hint on resuming is the caller's, and is given only for a child that has a session", () => {
  const textOf = (delegation, hint) => failedOutcome(delegation, { kind: "empty" }, "", hint).text;
  const started = record({ childSession: "ses_child" });

  expect(textOf(started)).toMatch(/task_id.*ses_child/);
  expect(textOf(started, "Resume it so.")).toMatch(/"Resume it so\."\]/);
  expect(textOf(record(), "Resume it so.")).not.toContain("Resume it so.");
});
