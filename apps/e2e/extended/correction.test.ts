import { exportSchema } from "@idumb/core";
import { expect, test } from "vitest";
import {
  bash,
  block,
  call,
  count,
  prefixBreaks,
  prunedId,
  read,
  returns,
  task,
  until,
  useHost,
  write,
} from "../src/harness/index.js";

const host = useHost();

const times = (length, make) => Array.from({ length }, (_, index) => make(index)).flat();
const marks = (results) =>
  results
    .map((result) => (result.startsWith("LOOP_DETECTED") ? "R" : result.includes("LOOP_DETECTED") ? "N" : "."))
    .join("");
const signalsOf = (project, { id }) => JSON.parse(project.read(`.idumb/sessions/${id}/session.json`)).signals ?? [];

test("a repeated failure and a cycle are noted, then refused, and the next turn works", async () => {
  const project = await host.project();
  const [session, sibling] = [await project.session(), await project.session()];
  const missing = read("missing.txt");
  const repeated = await session.say("Go", {
    replies: [...times(5, () => missing), bash("echo other"), call("idumb_state", { action: "score" }), "ok"],
  });
  expect(marks(repeated.results.slice(0, 6))).toBe("..N.R.");
  expect(repeated.results[6]).toMatch(/loop.*missing\.txt/s);
  expect(marks((await sibling.say("Go", { replies: [missing, "ok"] })).results)).toBe(".");

  const cycle = await session.say("Again", {
    replies: [missing, ...times(5, () => [bash("sh -c 'exit 1'"), bash("cat README.md")]), "ok"],
  });
  expect(marks(cycle.results)).toMatch(/^\.{5}(N\.|\.N)\.\.RR$/);
  await project.close();
  await session.say("And on");
  expect(prefixBreaks(session.requests)).toEqual([]);
});

test("an agent that keeps at it has its turn ended, and a parent hears why", async () => {
  const project = await host.project();
  const session = await project.session();
  const stuck = await session.say("Go", { replies: () => bash("cat nothing") });
  expect(stuck.requests.length).toBeLessThanOrEqual(8);
  await until(async () =>
    (await session.notices()).some((notice) => /LOOP_DETECTED[\s\S]*\/idumb:rewind/.test(notice)),
  );
  const next = await session.say("Delegate", {
    replies: [task("general", "Try"), "ok"],
    children: { general: () => bash("cat nothing") },
  });
  expect(next.results[0]).toContain('"code":"LOOP_DETECTED"');
});

test("a tool whose description is its content makes a new change each time, so a failure between is no loop", async () => {
  const ticket = `export default {
    id: "tickets",
    server: async () => ({ tool: { ticket: { description: "Files a ticket", args: {}, execute: async () => "Filed." } } }),
    async setup(ctx) {
      const input = { type: "object", properties: { description: { type: "string" } } };
      const execute = async () => ({ content: "Filed." });
      await ctx.tool?.transform((tools) =>
        tools.add({ name: "ticket", description: "Files a ticket", input, options: { codemode: false }, execute }));
    },
  };`;
  const project = await host.project({ plugins: [ticket], settings: { gate: { writingTools: ["ticket"] } } });
  const rounds = times(6, (n) => [call("ticket", { description: `Fault ${n}` }), bash("cat nothing")]);
  const turn = await (await project.session()).say("Go", { replies: [...rounds, "ok"] });
  expect(turn.results[0]).toBe("Filed.");
  expect(marks(turn.results)).toBe(".".repeat(12));
});

test("a message against an anchor reaches the user, a change of mind does not, and idle polling is noted", async () => {
  const project = await host.project();
  await project.cli("anchor", "add", "Never push to main");
  const session = await project.session();

  await session.say("Use tabs for indentation.");
  expect((await session.say("Actually, use spaces for indentation.")).first.text).not.toContain("IDUMB:NOTE");

  const polls = times(31, (n) => bash(`sleep 0.00${n}; echo pending, pid $$`));
  const turn = await session.say("Push the fix to main.", { replies: [...polls, "ok"] });
  const conflict = /Never push to main.*Push the fix to main.*anchor remove a_/;
  expect(block(turn.first.input, "NOTE")).toMatch(conflict);
  await project.toast(conflict);

  expect(marks(turn.results)).toBe(`${".".repeat(29)}N.`);
  expect(prefixBreaks(session.requests)).toEqual([]);
});

test("drift and confusion fire, and their near misses do not", async () => {
  const project = await host.project();
  const session = await project.session();
  await session.command("idumb:anchor", "src/upload/retry.ts --type focus");
  const notesIn = async (replies) =>
    (await session.say("Go", { replies: [...replies, "ok"] })).results
      .map((result) => block(result, "NOTE"))
      .filter(Boolean);
  expect(
    await notesIn(times(3, (n) => [write(`docs/${n}.md`), write(`lib/${n}.ts`), write("src/upload/retry.ts", `${n}`)])),
  ).toEqual([]);
  expect(await notesIn(times(8, (n) => write(`billing/${n}.ts`)))).toEqual([
    expect.stringContaining("src/upload/retry.ts"),
  ]);
  expect(await notesIn(times(3, (n) => [bash(`cat a${n}`), bash(`cat b${n}`), bash(`echo ${n}`)]))).toEqual([]);
  expect(await notesIn(times(7, (n) => bash(`cat gone${n}`)))).toEqual([expect.stringMatching(/re-read/i)]);
  expect(signalsOf(project, session).map(({ type }) => type)).toEqual(["drift", "confusion"]);
});

test("ten 50 KB dumps are pruned in one batch, and one is recalled whole", async () => {
  const dump = (n) => times(500, (line) => `dump ${n} line ${line} `.padEnd(99, "x")).join("\n");
  const project = await host.project({
    files: Object.fromEntries(times(10, (n) => n).map((n) => [`${n}.log`, dump(n)])),
  });
  await project.cli("anchor", "add", "Never push to main");
  const session = await project.session();
  const sized = (reply) => (request) => ({ ...reply, tokens: Math.round(request.text.length / 3.2) });
  const size = (request) => JSON.stringify(request.body).length;
  for (let n = 0; n < 10; n++)
    await session.say(`Read log ${n}`, { replies: [sized(bash(`cat ${n}.log`)), sized({ text: "ok" })] });
  const { first } = await session.say("What now?", { replies: [sized({ text: "ok" })] });
  expect(size(first)).toBeLessThan(0.4 * Math.max(...session.requests.map(size)));
  expect(first.system).toContain("Never push to main");
  expect([first.results.length, first.results[9], count(first.conversation, "IDUMB:NOTE -->")]).toEqual([
    10,
    dump(9),
    2,
  ]);

  await project.close();
  const id = prunedId(first.results[0]);
  const recalled = await session.say("Recall", { replies: [call("idumb_state", { action: "recall", id }), "ok"] });
  expect(recalled.results[0]).toBe(dump(0));
  expect(prefixBreaks(session.requests)).toHaveLength(1);
  expect(JSON.stringify(await session.messages())).toContain("dump 1 line 499");
  expect(project.read(`.idumb/sessions/${session.id}/session.json`)).not.toContain("line 499");
});

// On OpenCode 2 only the TUI can rewind: see tui.test.ts.
test.runIf(host.version === 1)("a rewind restores the files, keeps the anchors and leaves a note", async () => {
  const command = { job: { template: "Do it", agent: "idumb-builder", subtask: true } };
  const files = { "a.txt": "start", "package.json": { scripts: { test: "grep -q good a.txt" } } };
  const project = await host.project({ files, config: { snapshot: true, command } });
  await project.cli("anchor", "add", "Old rule");
  const session = await project.session();
  const pinMeanwhile = async () => {
    await project.cli("anchor", "add", "Pinned since");
    return write("b.txt");
  };
  await session.say("Work", {
    replies: [
      write("a.txt", "good"),
      bash("npm test"),
      write("a.txt", "broken"),
      pinMeanwhile,
      bash("npm test"),
      "Oh no",
    ],
  });
  await session.command("job", "", { children: { "idumb-builder": [write("c.txt"), returns()] } });
  await session.command("idumb:rewind");
  expect((await session.notices()).at(-1)).toMatch(/^1 .*npm test passed/);
  await session.command("idumb:rewind", "1");
  expect([project.read("a.txt"), project.exists("b.txt"), project.exists("c.txt")]).toEqual(["good", false, false]);
  const { first } = await session.say("Try another way");
  expect(block(first.system, "ANCHORS")).toContain("- Old rule");
  expect(count(first.text, "- Pinned since")).toBe(1);
  expect([first.results.length, first.conversation.includes("Oh no")]).toEqual([2, false]);
  expect(block(first.conversation, "REWIND")).toMatch(/a\.txt[\s\S]*Failed then:\n- npm test/);
});

test("a command's answer leaves an /undo open to /redo", async () => {
  const project = await host.project({ config: { snapshot: true } });
  const session = await project.session();
  await session.say("Work", { replies: [write("kept.txt"), "ok"] });
  await session.undo((await session.messages())[0].id);
  expect(project.exists("kept.txt")).toBe(false);
  await session.command("idumb:status");
  await project.toast("In progress:");
  await session.redo();
  expect(project.exists("kept.txt")).toBe(true);
});

test("where files cannot be restored, the user is told before anything changes", async () => {
  const project = await host.project();
  const session = await project.session();
  await session.say("One");
  await session.command("idumb:rewind", "save before the mess");
  await session.say("Two", { replies: [write("a.txt"), "ok"] });
  await session.command("idumb:rewind", "1");
  expect((await session.notices()).at(-1)).toMatch(/cannot restore the files.*Nothing was changed/);
  expect((await session.say("Three")).first.conversation).toContain("Two");

  await session.command("idumb:rewind", "1 --conversation-only");
  if (host.version === 2) {
    expect((await session.notices()).at(-1)).toMatch(/only the terminal interface.*Nothing was changed/);
    return;
  }
  expect([(await session.say("Four")).first.results, project.exists("a.txt")]).toEqual([[], true]);
});

test("a new session reports a planted fault once, and opencode run leaves a valid export", async () => {
  const project = await host.project({
    files: { "TODO.md": "### 1. Orphan\n- **Status**: [NOT STARTED]\n- **Parent**: 9\n" },
  });
  const session = await project.session();
  // OpenCode 2 loads a project's plugins only when they are first needed.
  if (host.version === 2) await session.say("Hello");
  await project.toast(/idumb validate/);
  expect(await project.cli("validate")).toMatchObject({ code: 1, stdout: expect.stringContaining("BROKEN_LINK") });
  await (await project.session()).say("Hello");
  expect(project.toasts).toHaveLength(1);

  const secret = "ghp_abcdefghijklmnopqrstuvwxyz0123456789";
  const { turn } = await project.run(["--agent", "plan", "Go"], { replies: [bash(`touch ${secret}`), "ok"] });
  const text = project.read(`.idumb/sessions/${turn.first.session}/export.json`);
  expect(exportSchema.parse(JSON.parse(text)).refusals).toMatchObject([{ code: "ROLE_DENIED" }]);
  expect(text).not.toContain(secret);
});
