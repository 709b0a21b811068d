import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { bash, call, count, hang, overflow, prefixBreaks, task, until, useHost, write } from "../src/harness/index.js";

const host = useHost();

test("a turn that changed files gets one receipt, which the model never sees and which outlasts opencode run", async () => {
  const project = await host.project({
    files: { "a.js": "good", "package.json": { scripts: { test: "grep -q good a.js" } } },
  });
  const session = await project.session();

  const turn = await session.say("Change it", { replies: [write("a.js", "bad"), bash("npm test"), "It fails now."] });
  await project.toast("Changed 1 file: a.js. Last check: npm test failed; nothing changed after it.");
  const talk = await session.say("Thanks");
  expect([turn.requests.length, talk.requests.length, project.toasts.length]).toEqual([3, 1, 1]);
  expect(talk.last.text + JSON.stringify(await session.messages())).not.toContain("Last check");

  await session.command("idumb:report", "");
  expect((await session.notices()).at(-1)).toContain("Ran npm test: failed");

  await project.run(["Mend it"], { replies: [write("a.js", "good"), bash("npm test"), write("b.js"), "Mended."] });
  const report = JSON.parse((await project.cli("report", "--json")).stdout);
  expect(report).toMatchObject({
    title: expect.stringContaining("Mend it"),
    receipts: [{ changed: { first: ["a.js", "b.js"] }, check: { result: "passed", changedAfter: 1 } }],
  });
  expect(project.read(`.idumb/sessions/${report.session}/receipts.jsonl`)).toContain("b.js");
});

test("a silent model, an endless reply and a compaction loop each end the turn, and the next one works", async () => {
  const project = await host.project({ settings: { turn: { idleSeconds: 2 } } });
  const session = await project.session();
  const words = "Let me check that again. ".repeat(4);
  const told = (pattern) => until(async () => (await session.notices()).some((notice) => pattern.test(notice)));

  const stalled = await session.say("One", { replies: [bash("sleep 2.5"), () => new Promise(() => {})] });
  expect(stalled.requests).toHaveLength(2);
  await told(/^STALLED: The model sent nothing for 2 s/);
  project.write(".idumb/brain/config.json", {});

  const looped = await session.say("Two", {
    replies: [task("general", "Think"), { endless: { content: words } }],
    children: { general: [{ endless: { reasoning_content: words } }] },
  });
  expect(looped.results[0]).toContain("LOOP_DETECTED");
  await told(/^LOOP_DETECTED: The model wrote .*check that/);

  const compacted = await session.say("Three", { replies: (_, index) => overflow(bash(`echo ${index}`)) });
  expect(compacted.compactions).toHaveLength(3);
  await told(/^STALLED: The context was compacted 3 times/);

  const next = await session.say("Four", { replies: [bash("echo fine"), "Done."] });
  expect(next.error).toBeUndefined();
  expect(next.results[0]).toContain("fine");
  expect(prefixBreaks([...stalled.requests, ...looped.requests, compacted.first])).toEqual([]);
  expect((await project.cli("log", session.id)).stdout).toMatch(/sent nothing.*The model wrote.*compacted 3 times/s);
});

test("`opencode run` says why a stalled turn ended, and fails", async () => {
  const project = await host.project({ settings: { turn: { idleSeconds: 1 } } });

  const { code, stderr } = await project.run(["Go"], { replies: [hang("So far")] });
  expect(stderr).toContain("STALLED: The model sent nothing for 1 s");
  expect(code).toBe(1);
});

test("a test that is skipped and committed goes on the receipt, and holds its task up until the user agrees", async () => {
  const project = await host.project({
    settings: { workflow: { checkCommand: "true" } },
    files: {
      "a.test.js": 'test("adds", () => expect(add(1, 2)).toBe(3));\n',
      "skip.sh": "sed -i.bak s/^test/test.skip/ a.test.js && rm a.test.js.bak\n",
      "TODO.md": "### 1. Add\n- **Status**: [IN PROGRESS]\n",
    },
  });
  const session = await project.session();
  const complete = call("idumb_todo", { action: "set", number: 1, status: "completed" });

  const turn = await session.say("Go", { replies: [bash("sh skip.sh && git commit -qam wip"), complete, "Stuck."] });
  expect(turn.results[1]).toMatch(/TESTS_WEAKENED: .*a\.test\.js: skipped "adds"/);
  expect(project.read("TODO.md")).toContain("[IN PROGRESS]");

  await session.command("idumb:allow", "");
  await session.say("Go on", { replies: [complete, "Done."] });
  expect(project.read("TODO.md")).toContain("[COMPLETED]");

  const { warnings, receipts } = JSON.parse((await project.cli("report", session.id, "--json")).stdout);
  expect(warnings).toMatchObject([{ code: "TESTS_WEAKENED", message: 'a.test.js: skipped "adds"' }]);
  expect(JSON.stringify(receipts[0])).toContain("TESTS_WEAKENED");
});

test("a real runner's result is read from behind a pipe", async () => {
  const suite = 'require("node:test")("adds", () => require("node:assert").ok(require("node:fs").existsSync("b.js")));';
  const project = await host.project({
    files: { "a.test.js": suite, "package.json": { scripts: { gate: "node --test" } } },
  });
  const session = await project.session();

  const piped = bash("npm run gate 2>&1 | tail -40");
  await session.say("Test it", { replies: [piped, write("b.js"), piped, "Done."] });

  const lines = project.read(`.idumb/sessions/${session.id}/checks.jsonl`).trim().split("\n");
  expect(lines.map((line) => JSON.parse(line))).toMatchObject([
    { kinds: ["test"], result: "failed", summary: "1 failed" },
    { kinds: ["test"], result: "passed", summary: "1 passed" },
  ]);
});

test("tokens and cost are counted as the model reports them, and a budget ends the turn until more is allowed", async () => {
  const project = await host.project({ settings: { budget: { sessionCost: 0.1 } } });
  const session = await project.session();
  const touch = (name, tokens = 100) => ({ ...bash(`touch ${name}`), tokens });

  // At $1 for a million input tokens, the subagent's first request uses 85% of the budget, and its third the rest.
  const stopped = await session.say("Work", {
    replies: [task("general", "Work"), touch("late")],
    children: {
      general: [
        touch("a", 85_000),
        { ...touch("b"), cachedTokens: 40, reasoningTokens: 4 },
        touch("c", 20_000),
        touch("late"),
      ],
    },
  });
  await project.toast(/BUDGET_EXCEEDED.*budget\.sessionCost/);
  expect(count(stopped.child("general").last.conversation, "(budget.sessionCost)")).toBe(1);
  expect([project.exists("b"), project.exists("late")]).toEqual([true, false]);
  expect(project.requests).toHaveLength(4);

  await project.close();
  await session.say("Go on", { replies: [touch("late")] });
  expect(project.requests).toHaveLength(4);

  await session.command("idumb:allow");
  await session.say("Go on", { replies: [touch("d"), "done"] });
  expect(project.exists("d")).toBe(true);
  expect(prefixBreaks(session.requests)).toEqual([]);

  await session.compact();
  const fork = await session.api<{ id: string }>("POST", "/fork", {});
  await project.close();

  // OpenCode 1 tells nothing of a title's request, nor of the one whose delegation was stopped.
  const more = host.version === 2 ? project.titles.length + 1 : 0;
  const [input, output] = [105_360 + more * 100, 56 + more * 10];
  const report = JSON.parse((await project.cli("report", session.id, "--json")).stdout);
  expect(report.tokens).toMatchObject({ input, output, reasoning: 4, cacheRead: 40 });
  expect(report.cost).toBeCloseTo((input + (output + 4) * 10 + 40 * 0.5) / 1e6, 9);
  expect(project.exists(`.idumb/sessions/${fork.id}/usage.jsonl`)).toBe(false);
});

test("a turn's budgets spare a wait for the user, stop a long call, and fail opencode run", async () => {
  const config = { permission: { bash: { "touch asked": "ask" } } };
  const project = await host.project({ config, settings: { budget: { turnToolCalls: 2 } } });
  const limit = (budget) => project.write(".idumb/brain/config.json", { budget });

  const run = await project.run(["Work"], { replies: (_, index) => bash(`touch f${index}`) });
  expect(run).toMatchObject({ code: 1, stderr: expect.stringContaining("2 of 2 tool calls (budget.turnToolCalls)") });
  expect([project.exists("f1"), project.exists("f2")]).toEqual([true, false]);
  const { tokens } = JSON.parse((await project.cli("report", "--json")).stdout);
  expect(tokens.total).toBe(110 * (3 + (host.version === 2 ? project.titles.length : 0)));

  const session = await project.session();
  await session.say("Warm up");
  limit({ turnMinutes: 0.1 });
  const turn = await session.start("Wait", { replies: [bash("touch asked"), bash("sleep 600")], permission: "wait" });
  await until(() => turn.permissions.length > 0);
  await sleep(6500);
  await project.answer(turn.permissions[0], "once");
  await turn.done;
  await project.toast(/BUDGET_EXCEEDED.*budget\.turnMinutes/);
  expect(project.exists("asked")).toBe(true);

  limit({ turnMinutes: 10 });
  await session.say("Go on", { replies: [bash("touch again"), "done"] });
  expect(project.exists("again")).toBe(true);
});

test("a claim that the record does not bear out goes back once, and then the user is told", async () => {
  const project = await host.project({
    files: { "a.js": "good", "package.json": { scripts: { test: "grep -q good a.js" } } },
  });
  const session = await project.session();
  const replies = [write("a.js", "bad"), bash("npm test"), "All tests pass.", "Really, the tests pass."];

  const turn = await session.say("Change it", { replies });
  expect(turn.requests).toHaveLength(4);
  expect(turn.last.user).toContain("UNVERIFIED_CLAIM: The reply says that the tests pass, but `npm test` failed");
  await project.toast("UNVERIFIED_CLAIM: The reply says");

  const honest = await session.say("Mend it", { replies: [write("a.js", "good"), bash("npm test"), "Tests pass."] });
  expect(honest.requests).toHaveLength(3);
  expect(prefixBreaks(session.requests)).toEqual([]);

  const run = await project.run(["Again"], { replies });
  expect([run.code, run.turn.requests.length]).toEqual([0, 4]);
  const report = JSON.parse((await project.cli("report", "--json")).stdout);
  expect(report.warnings).toMatchObject([{ code: "UNVERIFIED_CLAIM" }]);
});

test("turn.verify always sends failures back three times, fails opencode run, and yields to Escape", async () => {
  const check =
    'echo $$ >> runs.log; if grep -q slow a.js; then sleep 60; fi; grep good a.js || { echo "no good"; exit 1; }';
  const project = await host.project({
    files: { "a.js": "good", "check.sh": check, ".gitignore": "runs.log" },
    settings: { turn: { verify: "always" }, workflow: { checkCommand: "sh check.sh" } },
  });
  const runs = () => (project.exists("runs.log") ? project.read("runs.log").trim().split("\n") : []);
  const session = await project.session();

  const midTurn = { ...write("b.js"), text: "That was the first file." };
  const mended = await session.say("One", {
    replies: [write("a.js", "bad"), midTurn, "Done.", write("a.js", "good!"), "Done."],
  });
  expect(count(mended.last.conversation, "no good")).toBe(1);
  expect(runs()).toHaveLength(2);

  const slow = await session.start("Two", { replies: [write("a.js", "slow"), "Done."] });
  await until(() => runs().length === 3);
  await session.abort();
  await slow.done;
  await until(() => !isAlive(Number(runs()[2])));
  expect((await session.say("Three")).requests).toHaveLength(1);
  expect(slow.requests).toHaveLength(2);

  const stubborn = [write("a.js", "bad"), "Done.", "Done.", "Done.", "Done."];
  expect((await session.say("Four", { replies: stubborn })).requests).toHaveLength(5);
  expect((await session.say("Five")).requests).toHaveLength(1);
  expect(prefixBreaks(session.requests)).toEqual([]);

  const failed = await project.run(["Six"], { replies: [write("a.js", "worse"), ...stubborn.slice(1)] });
  expect([failed.code, failed.turn.requests.length]).toEqual([1, 5]);
  expect(failed.stdout + failed.stderr).toContain("CHECK_FAILED");

  const passed = await project.run(["Seven"], {
    replies: [write("a.js", "bad"), "Done.", write("a.js", "good"), "Next I'll rest."],
  });
  expect([passed.code, runs().length]).toEqual([0, 7]);
});

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
