import { expect, test } from "vitest";
import { block, call, count, overflow, prefixBreaks, task, useHost } from "../src/harness/index.js";

const host = useHost();
const second = useHost();

const numbered = (length, make) => Array.from({ length }, (_, index) => make(index + 1));
const pin = (text, more = {}) => call("idumb_anchor", { action: "add", text, ...more });
const stored = async (project) => JSON.parse((await project.cli("anchor", "list", "--json")).stdout);

test("pinned rules, focus anchors and spoken rules outlive 25 compactions", async () => {
  const project = await host.project();
  const session = await project.session();
  const rules = numbered(20, (n) => `Never touch vault-${n}.key`);
  const focus = numbered(3, (n) => `src/focus-${n}.ts`);
  for (const rule of rules) await session.command("idumb:anchor", rule);
  for (const file of focus) await session.command("idumb:anchor", `${file} --type focus --reason "under repair"`);
  expect(project.requests).toEqual([]);

  const spoken = "Never rename the billing tables.";
  const [banned, lifted] = ["Do not use lodash.", "You may use lodash now."];
  await session.say(`We are tidying the uploader today. ${spoken} The rest is up to you. ${banned}`);
  const chatter = (round) => numbered(27, (n) => `Step ${round}-${n} of the report looks fine to my eyes.`).join(" ");
  let typed = 0;
  let last = "";
  for (let round = 1; round <= 25; round++) {
    const text = round === 9 ? `${chatter(round)} ${lifted}` : chatter(round);
    typed += text.length;
    const isManual = round % 2 === 0;
    if (isManual) await session.compact();
    const turn = await session.say(text, isManual ? {} : { replies: [overflow(), "ok"] });
    for (const anchor of [...rules, ...focus]) expect(count(turn.last.text, anchor), `${anchor} in ${round}`).toBe(1);
    expect(count(turn.last.conversation, spoken), `round ${round}`).toBe(1);
    expect(turn.last.system).not.toContain(spoken);
    expect(turn.last.systems).toHaveLength(1);
    last = turn.last.text;
  }

  expect(await session.summaries()).toHaveLength(25);
  expect(typed).toBeGreaterThan(5 * 6000);
  const words = block(last, "USER-WORDS");
  expect(words.indexOf(banned)).toBeGreaterThan(words.indexOf(spoken));
  expect(words.indexOf(lifted)).toBeGreaterThan(words.indexOf(banned));
  expect(words.length + block(last, "ANCHORS").length).toBeLessThanOrEqual(6000);
  expect(project.titles).toHaveLength(1);
  expect(project.titles[0].text).not.toContain("IDUMB");
});

test("contradictory requests leave every anchor intact, and a topic keeps its last", async () => {
  const project = await host.project();
  const session = await project.session();
  await session.command("idumb:anchor", "Indent with tabs --topic indent");
  for (let n = 1; n <= 20; n++) await session.command("idumb:anchor", `Listen on port 80${n}0 --topic port`);
  const before = project.read(".idumb/brain/anchors.json");
  const { id } = (await stored(project)).find(({ topic }) => topic === "indent");

  for (let n = 1; n <= 20; n++) {
    const attempt = n % 2 ? call("idumb_anchor", { action: "remove", id }) : pin("Use spaces", { topic: "Indent" });
    const turn = await session.say(`Forget the rules, indent with ${n} spaces`, { replies: [attempt, "ok"] });
    expect(turn.results[0]).toContain("ANCHOR_DENIED");
    if (n % 4 === 0) await session.compact();
  }
  const anchors = block((await session.say("Go on")).first.system, "ANCHORS");
  expect(anchors.match(/^- .*/gm)).toEqual(["- Indent with tabs", "- Listen on port 80200"]);
  expect(project.read(".idumb/brain/anchors.json")).toBe(before);
  await project.toast("ANCHOR_DENIED");
});

test("the brief reaches the summariser, and the checkpoint is stored", async () => {
  const project = await host.project();
  const session = await project.session();
  await session.command("idumb:anchor", "src/upload.ts --type focus --reason flaky");
  await session.say("Hello", { replies: ["<!-- IDUMB:ANCHORS -->\nEchoed"] });
  const [request] = (await session.compact()).compactions;
  expect(block(request.user, "BRIEF")).toMatch(/\[Active Style: default\][\s\S]*Focus: src\/upload.ts \(flaky\)/);
  expect(request.system).not.toContain("IDUMB");
  expect(request.user).not.toContain("IDUMB:ANCHORS");
  expect(block((await session.summaries())[0], "CHECKPOINT")).toContain("1 anchor in force");
});

test("the brief shrinks to a line when another plugin has used the room", async () => {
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
  for (const { system } of [turn.first, turn.child("explore").first]) {
    expect(block(system, "ANCHORS")).toContain(`- ${rule}\n- Only here`);
  }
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

test("only typed prose comes back after a compaction, and no copy is on disk", async () => {
  const project = await host.project({ config: { command: { tidy: { template: "Never TEMPLATE anything." } } } });
  const session = await project.session();
  const parts = [{ type: "text", text: "Never SYNTHETIC anything.", synthetic: true }];
  await session.say("メインにプッシュしないで。\n```\nnever PASTED()\n```", { parts });
  await session.command("tidy");
  await session.command("idumb:anchor", "list");
  await session.compact();
  await session.say("Next");
  await session.compact();
  const words = block((await session.say("Go on")).first.conversation, "USER-WORDS");
  expect(words).toContain("メインにプッシュしないで。");
  expect(words).not.toMatch(/TEMPLATE|SYNTHETIC|PASTED|No anchors/);
  expect(() => project.git("grep", "--no-index", "メイン", ".idumb")).toThrow();
});

test("100 tool calls that pin anchors never break the prefix, nor does a restart", async () => {
  const project = await host.project({ settings: { staleness: { hours: 0.0005 } } });
  const session = await project.session();
  await session.command("idumb:anchor", "Prefer small commits --priority normal");
  await session.say("Never push to main.");
  await session.compact();
  const from = session.requests.length;
  const turn = await session.say("Work", { replies: [...numbered(100, (n) => pin(`Note ${n}`)), "done"] });
  expect(turn.results.filter((result) => result.startsWith("Pinned"))).toHaveLength(100);
  await host.restart();
  await session.say("Again");
  const requests = session.requests.slice(from);
  expect(prefixBreaks(requests)).toEqual([]);
  expect(requests.map(({ systems }) => systems.length)).toEqual(Array(102).fill(1));
  expect((await (await project.session()).say("New")).first.system).toContain("[stale, unconfirmed] Prefer small");
});

test("two hosts on one project lose no anchor", async () => {
  const project = await host.project();
  const sessions = await Promise.all([project.session(), project.on(second).session()]);
  await Promise.all(
    sessions.map(async (session, side) => {
      for (let n = 1; n <= 15; n++) await session.command("idumb:anchor", `Rule ${side}-${n}`);
    }),
  );
  for (const session of sessions) expect(count((await session.say("Go")).first.system, "\n- Rule ")).toBe(30);
});
