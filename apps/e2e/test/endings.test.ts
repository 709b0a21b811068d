import { expect, test } from "vitest";
import { bash, call, hang, overflow, prefixBreaks, task, until, useHost, write } from "../src/harness/index.js";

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
