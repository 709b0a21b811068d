import { utimesSync } from "node:fs";
import { join } from "node:path";
import { SessionUsage } from "@idumb/core";
import { expect, test } from "vitest";
import { delegate, fakeProject, fakeSession, shell, write } from "../../testing/index.js";

const SECRET = "Zq81-made-up-Lk40x7Tw";
const files = { "a.js": "good", "old.js": "x", ".gitignore": ".env\n", "package.json": { scripts: { test: "true" } } };

test("the report has the whole session in each format, and the log has the refused command", async () => {
  const session = await fakeSession({ files });
  const { project } = session;
  project.write(".env", `DB_PASSWORD=${SECRET}\n`);
  project.write("a.js", "the user's work");
  await session.command("anchor", 'Never deploy --deny-command "deploy*"');

  const work = [shell("git checkout a.js"), shell("rm old.js"), shell("npm test"), shell(`deploy ${SECRET}`)];
  await session.say(`Ship it with ${SECRET}`, {
    replies: [...work, delegate("general", "Add b"), "Done."],
    children: { general: [write("b.js"), "Added."] },
    approves: true,
  });
  const usage = { input: 1200, output: 30, reasoning: 0, cacheRead: 4, cacheWrite: 0, cost: 0.25 };
  await new SessionUsage(project.engine.workspace.storage, session.id).add({ id: "r", at: 1, session: "s", ...usage });

  const { text, data } = await project.cli("report");
  expect(data).toMatchObject({
    files: [{ path: "a.js" }, { path: "b.js", change: "added" }, { path: "old.js", change: "removed" }],
    checks: [{ command: "npm test", result: "passed" }],
    changedAfterCheck: ["b.js"],
    refusals: [{ code: "ANCHOR_DENIED", command: expect.stringMatching(/^deploy /) }],
    copies: [{ id: expect.stringMatching(/^[0-9a-f]{8}$/) }],
    delegations: [{ target: "general", status: "success", files: ["b.js"] }],
    receipts: [{ check: { changedAfter: 1 } }],
    tokens: { total: 1234, input: 1200 },
    cost: 0.25,
  });

  const markdown = (await project.cli("report", "--format markdown")).text;
  const log = (await project.cli("log")).text;
  const list = (await project.cli("sessions")).text;
  expect(text).toMatch(/Last receipt:\n {2}Changed .*Ran npm test: passed.*Tokens: 1,234.*Cost: \$0\.2500/s);
  expect(markdown).toMatch(/- Added `b\.js`.*- ANCHOR_DENIED for `deploy .*### Saved copies.*From build to general/s);
  expect(log).toMatch(/ANCHOR_DENIED: .* Call: deploy /);
  expect(list).toContain("Ship it with");

  const stored = ["journal.jsonl", "session.json"].map((file) => project.read(`.idumb/sessions/${session.id}/${file}`));
  expect([text, JSON.stringify(data), markdown, log, list, ...stored].join()).not.toContain(SECRET);
});

test("in Markdown, names and messages stay text", async () => {
  const session = await fakeSession();
  await session.say("Go", { replies: [write("`a`<b>.js"), "Done."] });
  const message = "x\n# Title <img src=x> [a](b) @team fixes #1";
  await session.project.engine.workspace.note(session.id, { type: "warning", code: "# <b>", message });

  const { text } = await session.project.cli("report", "--format markdown");
  expect(text).toContain("- Added `` `a`<b>.js ``\n");
  expect(text).toContain("- Warning: x \\# Title \\<img src=x\\> \\[a\\](b) \\@team fixes \\#1");
});

test("the slash commands mean their own session, and the list is newest first without subagents", async () => {
  const project = fakeProject();
  const first = await project.session();
  await first.say("Fix the login", { replies: [delegate("general", "Do it")], children: { general: [write("a.js")] } });
  await first.say("Thanks");
  const second = await project.session();
  await second.say("Explain the cache");
  utimesSync(join(project.root, ".idumb/sessions", second.id, "session.json"), new Date(), Date.now() / 1000 + 5);

  expect((await project.cli("sessions")).data).toMatchObject([
    { id: second.id, title: "Explain the cache", files: 0 },
    { id: first.id, title: "Fix the login", files: 1 },
  ]);
  expect((await project.cli("sessions", "--limit 1")).text).toContain("1 older session not shown");

  await first.command("report");
  await first.command("log");
  expect(first.notices).toEqual([expect.stringContaining("Added a.js"), expect.stringContaining(first.id)]);
  await expect(project.cli("report", "ses_none")).rejects.toThrow('There is no session "ses_none"');
});

test("a session from before receipts, titles and usage has a report and a name", async () => {
  const project = fakeProject();
  const at = "2026-01-01T10:00:00.000Z";
  const refusal = { at, type: "refusal", code: "ROLE_DENIED", agent: "plan", message: "It may only read." };
  const change = {
    at: Date.parse(at),
    session: "old",
    files: [{ path: "a.js", before: "1", after: "2", isCertain: true }],
  };
  project.write(".idumb/sessions/old/journal.jsonl", `${JSON.stringify(refusal)}\r\n{"torn`);
  project.write(".idumb/sessions/old/changes.jsonl", `${JSON.stringify(change)}\n`);

  const { text, data } = await project.cli("report");
  expect(data).toMatchObject({ checks: [], refusals: [{ code: "ROLE_DENIED" }], tokens: null, cost: null });
  expect(text).toContain("Changed 1 file: a.js. No check ran.");
  expect((await project.cli("sessions")).data).toMatchObject([{ id: "old", title: "Changed a.js" }]);
});
