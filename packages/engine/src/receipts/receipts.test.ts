import { SessionChecks } from "@idumb/core";
import { describe, expect, test, vi } from "vitest";
import { recordWarning } from "../runtime.js";
import { delegate, fakeSession, prefixBreaks, returns, shell, write } from "../testing/index.js";
import { Toasts } from "../toasts.js";
import { composeReceipt } from "./compose.js";
import { receiptLines } from "./wording.js";

const files = { "a.js": "good", "package.json": { scripts: { test: "grep -q good a.js" } } };

describe("a turn's receipt", () => {
  test("names the files and the check once, and neither the model nor the history has it", async () => {
    const session = await fakeSession({ files });
    const { project } = session;

    const turn = await session.say("Go", { replies: [write("b.js"), shell("npm test"), write("c.js"), "Done."] });
    project.engine.turnEnded(session.id, Date.now());
    await project.engine.faults.settle();
    expect(project.toasts).toEqual([
      "Changed 2 files: b.js, c.js. Last check: npm test passed; 1 file changed after it.",
    ]);
    expect(turn.requests).toHaveLength(4);

    await session.say("Again", { replies: [write("a.js", "bad"), shell("npm test"), "It fails."] });
    expect(project.toasts[1]).toBe("Changed 1 file: a.js. Last check: npm test failed; nothing changed after it.");
    expect(JSON.stringify([session.messages, session.notices, session.requests])).not.toContain("Last check");
    expect(prefixBreaks(session.requests)).toEqual([]);
  });

  test("is not given for talk, reading, a check, the user's own edit or a file that came and went", async () => {
    const session = await fakeSession({ files });
    await session.say("Write", { replies: [write("b.js"), "Done."] });
    await session.project.restart();
    session.project.write("a.js", "good, by the user");

    await session.say("Hello");
    await session.say("Look", { replies: [shell("cat a.js"), shell("npm test"), "Seen."] });
    await session.say("Try", { replies: [write("scratch.js"), shell("rm scratch.js"), "Tried."] });
    expect((await session.project.cli("report")).data.receipts).toMatchObject([{ changed: { first: ["b.js"] } }]);
  });

  test("carries the warnings of its own turn only", async () => {
    const session = await fakeSession({ files });
    const warn = async () => {
      await recordWarning(session.project.engine.runtime, session.id, "TESTS_WEAKENED", "A test was skipped.");
      return "Done.";
    };

    await session.say("One", { replies: [write("b.js"), warn] });
    await session.say("Two", { replies: [write("c.js"), "Done."] });
    expect(session.project.toasts).toEqual([
      "Changed 1 file: b.js. No check ran.\nTESTS_WEAKENED: A test was skipped.",
    ]);
    expect((await session.project.cli("report")).data.receipts[1]).toMatchObject({ warnings: [] });
  });

  test("does not replace a refusal's toast, and is on record meanwhile", async () => {
    const session = await fakeSession({ files });
    await session.command("anchor", 'Keep locks --deny-path "*.lock"');

    await session.say("Go", { replies: [write("b.js"), write("a.lock"), "Done."] });
    expect(session.project.toasts).toEqual([expect.stringMatching(/^ANCHOR_DENIED/)]);
    expect(session.project.read(`.idumb/sessions/${session.id}/receipts.jsonl`)).toContain("b.js");
  });

  test("a command that ran two checks has the worse result", async () => {
    const session = await fakeSession({ files });
    const record = new SessionChecks(session.project.engine.workspace.storage, session.id);
    const run = { startedAt: 1, at: 2, session: session.id, command: "jest; eslint .", isNarrow: false };
    await record.add({ ...run, kinds: ["test"], result: "failed", summary: "1 failed" });
    await record.add({ ...run, kinds: ["lint"], result: "passed" });

    await session.say("Go", { replies: [write("b.js"), "Done."] });
    expect(session.project.toasts).toEqual([expect.stringContaining("jest; eslint . failed (1 failed); 1 file")]);
  });

  test("a later linter or single test does not hide a failed suite, and a full pass does", () => {
    const calls = [{ at: 1, session: "s", files: [{ path: "a", before: "1", after: "2", isCertain: true }] }];
    const failed = { at: 2, command: "npm test", kinds: ["test"], result: "failed" };
    const after = (check) => {
      const checks = [failed, { ...failed, at: 3, result: "passed", ...check }];
      return receiptLines(composeReceipt({ calls, checks, entries: [] }, 0, 9))[0];
    };

    expect(after({ command: "eslint .", kinds: ["lint"] })).toContain("Before it, npm test failed.");
    expect(after({ command: "vitest a", isNarrow: true })).toContain("Before it, npm test failed.");
    expect(after({ command: "vitest" })).not.toContain("failed");
  });
});

test("a toast that waits comes once each toast before it has had its time", ({ onTestFinished }) => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const shown = [];
  const toasts = new Toasts({ notify: (message) => shown.push(message) });

  toasts.host.notify("First", "warning");
  toasts.showWhenFree("Receipt", "info");
  vi.advanceTimersByTime(4000);
  toasts.host.notify("Second", "warning");
  vi.advanceTimersByTime(4999);
  expect(shown).toEqual(["First", "Second"]);

  vi.advanceTimersByTime(60_000);
  expect(shown).toEqual(["First", "Second", "Receipt"]);
});

test("a subagent's warnings reach the user, the status and the turn's receipt", async () => {
  const session = await fakeSession({ files });
  const { project } = session;
  const claim = returns({ artifacts: [{ type: "file", path: "package.json" }] });
  const children = { "idumb-builder": [write("a.js", "bad"), shell("npm test"), claim] };

  await session.say("Go", { replies: [delegate("idumb-builder", "Fix it"), "It is back."], children });

  expect(project.toasts.join("\n")).toMatch(
    /CHECK_FAILED: idumb-builder: .*npm test\nUNVERIFIED_CLAIM: .*package\.json/,
  );
  const { text } = await project.cli("status");
  expect(text).toMatch(/1 success with warnings\n.*\[success with warnings\]\n.*\n +CHECK_FAILED: /);

  const { data } = await project.cli("report");
  const codes = [{ code: "CHECK_FAILED" }, { code: "UNVERIFIED_CLAIM" }];
  expect(data).toMatchObject({ warnings: codes, delegations: [{ warnings: codes }], receipts: [{ warnings: codes }] });
});
