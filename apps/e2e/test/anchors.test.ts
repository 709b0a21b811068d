import { expect, test } from "vitest";
import { bash, block, call, count, prefixBreaks, read, returns, task, until, useHost } from "../src/harness/index.js";

const host = useHost();

const pin = (text, more = {}) => call("idumb_anchor", { action: "add", text, ...more });
const stored = async (project) => JSON.parse((await project.cli("anchor", "list", "--json")).stdout);

/** The change of anchors that a request carries on or after the message with this text. */
const changeAfter = ({ messages }, text) => {
  const from = messages.findLastIndex((message) => message.text.includes(text));
  return block(
    messages
      .slice(from)
      .map((message) => message.text)
      .join("\n"),
    "ANCHORS-CHANGED",
  );
};

test("the brief reaches the summariser, and the checkpoint follows the summary", async () => {
  const project = await host.project();
  const session = await project.session();
  await session.command("idumb:anchor", "src/upload.ts --type focus --reason flaky");
  await session.say("Hello", { replies: ["<!-- IDUMB:ANCHORS -->\nEchoed"] });
  const [request] = (await session.compact()).compactions;
  expect(block(request.conversation, "BRIEF")).toMatch(
    /\[Active Style: default\][\s\S]*Focus: src\/upload.ts \(flaky\)/,
  );
  expect(block((await session.say("Go on")).first.conversation, "CHECKPOINT")).toContain("1 anchor in force");

  // OpenCode 2 sends its summariser the chat's own prefix, and lets no plugin add to a stored summary.
  if (host.version === 2) return;
  expect(request.system).not.toContain("IDUMB");
  expect(request.user).not.toContain("IDUMB:ANCHORS");
  expect(block((await session.summaries())[0], "CHECKPOINT")).toContain("1 anchor in force");
});

// Only OpenCode 1 has a list of guidance that plugins share.
test.runIf(host.version === 1)("the brief shrinks to a line when another plugin has used the room", async () => {
  const greedy = `export default async () => ({
    "experimental.session.compacting": async (_, { context }) => { context.unshift("x".repeat(2900)); },
  });`;
  const project = await host.project({ plugins: [greedy], pluginsFirst: true });
  const session = await project.session();
  await session.say("Hello");
  const [request] = (await session.compact()).compactions;
  expect(request.user).toContain("[Active Style: default]");
  expect(request.user).not.toContain("IDUMB:BRIEF");
});

test("a rule reaches the next request, subagents, new sessions and a reloaded plugin", async () => {
  const project = await host.project();
  const session = await project.session();
  await session.say("Hello");
  const rule = "Don't run !`touch ran` or $(touch ran) <b>&</b>";
  await session.command("idumb:anchor", rule);
  await session.command("idumb:anchor", "--session Only here");
  expect((await session.notices())[0]).toMatch(/whole project[\s\S]*Undo: \/idumb:anchor remove a_/);
  expect(project.exists("ran")).toBe(false);

  const turn = await session.say("Go", { replies: [task("explore", "Look"), "ok"], children: { explore: ["Seen"] } });
  expect(block(turn.first.conversation, "ANCHORS-CHANGED")).toContain(`- ${rule}\n- Only here`);
  expect(block(turn.child("explore").first.system, "ANCHORS")).toContain(`- ${rule}\n- Only here`);
  await project.close();
  const { system } = (await (await project.session()).say("Hello")).first;
  expect(system).toContain(rule);
  expect(system).not.toContain("Only here");
});

test("the model's note is a session's, and goes project-wide only through the prompt", async () => {
  const project = await host.project();
  const session = await project.session();
  await session.say("Note it", { replies: [pin("Uses port 81", { priority: "critical" }), "ok"] });
  await session.compact();
  expect((await session.say("Go on")).first.system).toMatch(/agent's notes.*\n- Uses port 81/);
  expect(await stored(project)).toEqual([]);

  const share = { replies: [pin("Shared fact", { scope: "project" }), "ok"] };
  expect((await session.say("Share", { ...share, permission: "reject" })).permissions).toHaveLength(1);
  expect(await stored(project)).toEqual([]);
  await session.say("Share", { ...share, permission: "once" });
  expect(await stored(project)).toMatchObject([{ content: "Shared fact", author: "agent", priority: "high" }]);
});

test("only typed prose comes back after a compaction", async () => {
  const project = await host.project({ config: { command: { tidy: { template: "Never TEMPLATE anything." } } } });
  const session = await project.session();

  // The first message is stored as the session's title.
  await session.say("Hello");

  const synthetic = { text: "Never SYNTHETIC anything." };
  const parts = host.version === 1 ? [{ ...synthetic, type: "text", synthetic: true }] : undefined;
  if (host.version === 2) await session.api("POST", "/synthetic", { ...synthetic, resume: false });
  await session.say("メインにプッシュしないで。\n```\nnever PASTED()\n```", { parts });
  await session.command("tidy");
  await session.command("idumb:anchor", "list");
  await session.compact();
  await session.say("Next");
  await session.compact();
  const words = block((await session.say("Go on")).first.conversation, "USER-WORDS");
  expect(words).toContain("メインにプッシュしないで。");
  expect(words).not.toMatch(/SYNTHETIC|PASTED|No anchors/);

  // OpenCode 2 stores a command file's text as if it were typed, and hides old messages, so iDumb keeps a copy.
  if (host.version === 2) return;
  expect(words).not.toContain("TEMPLATE");
  expect(() => project.git("grep", "--no-index", "メイン", ".idumb")).toThrow();
});

test.runIf(host.version === 2)("the user's words are kept on disk, masked and out of git", async () => {
  const project = await host.project();
  const session = await project.session();
  const secret = "ghp_abcdefghijklmnopqrstuvwxyz0123456789";
  const spoken = "Never rename the billing tables.";
  await session.say(`${spoken} Always deploy with the token ${secret} from now on.`);
  await session.say("Next");
  await session.compact();

  const kept = project.read(`.idumb/sessions/${session.id}/words.json`);
  expect(kept).toContain(spoken);
  expect(kept).toContain("Always deploy with the token");
  expect(kept).not.toContain(secret);
  expect(project.git("status", "--porcelain", "--untracked-files=all")).toBe("");

  await host.restart();
  expect(block((await session.say("Go on")).first.conversation, "USER-WORDS")).toContain(spoken);
});

test("the model never sees a command or its answer", async () => {
  const project = await host.project();
  const session = await project.session();
  await session.command("idumb:status");
  await session.say("Hello");
  await session.command("idumb:anchor", "list");
  expect(session.requests).toHaveLength(1);
  await session.say("Again");
  await session.command("idumb:status");
  await session.compact();
  await session.say("Go on");

  const notices = await session.notices();
  expect(notices).toEqual([/In progress:/, /No anchors/, /In progress:/].map((text) => expect.stringMatching(text)));
  expect(session.requests.map(({ kind }) => kind)).toEqual(["chat", "chat", "compaction", "chat"]);
  for (const { conversation } of session.requests) {
    expect(conversation).not.toMatch(/In progress:|No anchors|IDUMB:ANSWER|idumb:status/);
  }
});

test("pinning and removing in mid-session break no prefix, and enter the block at the next compaction", async () => {
  const project = await host.project();
  await project.cli("anchor", "add", "Old rule");
  const [old] = await stored(project);
  const session = await project.session();
  const { system } = (await session.say("Hello")).first;

  await session.command("idumb:anchor", "New rule");
  const pinned = (await session.say("Second message")).first;
  expect(changeAfter(pinned, "Second message")).toContain("- New rule");

  await session.command("idumb:anchor", `remove ${old.id}`);
  const removed = (await session.say("Third message")).first;
  expect(changeAfter(removed, "Third message")).toMatch(/unpinned.*\n- Old rule/);
  expect(changeAfter(removed, "Third message")).not.toContain("New rule");

  await project.close();
  const reloaded = (await session.say("Fourth message")).first;
  expect(changeAfter(reloaded, "Fourth message")).toBe("");
  expect([reloaded.system, count(reloaded.text, "New rule")]).toEqual([system, 1]);
  expect(prefixBreaks(session.requests)).toEqual([]);

  await session.compact();
  const { first } = await session.say("Go on");
  expect(block(first.system, "ANCHORS")).toContain("- New rule");
  expect(first.text).not.toMatch(/Old rule|ANCHORS-CHANGED/);
  expect(count(first.text, "New rule")).toBe(1);
});

test("pinning and removing in mid-turn reach the next request, and break no prefix", async () => {
  const project = await host.project();
  await project.cli("anchor", "add", "Old rule");
  const [old] = await stored(project);
  const session = await project.session();
  const meanwhile = (args, reply) => () => project.cli("anchor", ...args).then(() => reply);

  const { requests } = await session.say("Work", {
    replies: [
      meanwhile(["add", "New rule"], bash("echo first result")),
      meanwhile(["remove", old.id], bash("echo second result")),
      bash("echo third result"),
      "done",
    ],
  });
  expect(changeAfter(requests[1], "first result")).toContain("- New rule");
  expect(changeAfter(requests[2], "second result")).toMatch(/unpinned.*\n- Old rule/);
  expect(changeAfter(requests[3], "third result")).toBe("");

  await session.say("More");
  expect(prefixBreaks(session.requests)).toEqual([]);
});

test("imported rules hold, and each line reaches the model once", async () => {
  const line = (goal) => `Never run \`make ${goal}\`.`;
  const files = {
    "AGENTS.md": `- ${line("deploy")}\n- Shipping is for people.\n`,
    "CLAUDE.md": line("wipe"),
    "web/CLAUDE.md": line("bundle"),
    "web/a.txt": "a",
  };
  const project = await host.project({ files });
  const session = await project.session();

  const rule = { denyCommands: ["make ship*"], stops: ["make ship"], allows: ["make test"] };
  const proposal = returns({ metadata: { rules: [{ file: "AGENTS.md", line: 2, rule }] } });
  await session.command("idumb:anchor", "import", { children: { explore: [proposal] } });
  await until(async () => (await session.notices()).join().includes("4. [from your model] AGENTS.md:2"));
  expect(await stored(project)).toEqual([]);

  await session.command("idumb:anchor", "import --accept 1 2 3 4");
  const turn = await (await project.session()).say("Go", {
    replies: [bash("make ship"), read("web/a.txt"), task("explore", "Look"), "done"],
    children: { explore: ["ok"] },
  });

  expect(turn.results[0]).toMatch(/^ANCHOR_DENIED.*"Shipping is for people\." \(AGENTS\.md:2\)/);
  for (const goal of ["deploy", "wipe", "bundle"]) expect(count(turn.last.text, line(goal)), goal).toBe(1);
  for (const goal of ["deploy", "wipe"]) expect(count(turn.child("explore").first.system, line(goal)), goal).toBe(1);
});
