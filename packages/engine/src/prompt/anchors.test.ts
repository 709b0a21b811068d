import { describe, expect, test } from "vitest";
import {
  block,
  call,
  count,
  delegate,
  fakeClock,
  fakeProject,
  fakeSession,
  overflow,
  prefixBreaks,
  times,
} from "../testing/index.js";

const pin = (text, more = {}) => call("idumb_anchor", { action: "add", text, ...more });
const stored = async (project) => (await project.cli("anchor", "list")).data;

describe.each([{ hidesHistory: false }, { hidesHistory: true }])(
  "when hidesHistory is $hidesHistory",
  ({ hidesHistory }) => {
    test("pinned rules, focus anchors and spoken rules outlive 25 compactions", async () => {
      const project = fakeProject({ hidesHistory });
      const session = await project.session();
      const rules = times(20, (n) => `Never touch vault-${n}.key`);
      const focus = times(3, (n) => `src/focus-${n}.ts`);
      for (const rule of rules) await session.command("anchor", rule);
      for (const file of focus) await session.command("anchor", `${file} --type focus --reason "under repair"`);
      expect(project.requests).toEqual([]);

      const spoken = "Never rename the billing tables.";
      const [banned, lifted] = ["Do not use lodash.", "You may use lodash now."];
      await session.say(`We are tidying the uploader today. ${spoken} The rest is up to you. ${banned}`);
      const chatter = (round) => times(27, (n) => `Step ${round}-${n} of the report looks fine to my eyes.`).join(" ");
      let typed = 0;
      let last = "";
      for (let round = 1; round <= 25; round++) {
        const text = round === 9 ? `${chatter(round)} ${lifted}` : chatter(round);
        typed += text.length;
        const isManual = round % 2 === 0;
        if (isManual) await session.compact();
        const turn = await session.say(text, isManual ? {} : { replies: [overflow(), "ok"] });
        for (const anchor of [...rules, ...focus])
          expect(count(turn.last.text, anchor), `${anchor} in ${round}`).toBe(1);
        expect(count(turn.last.conversation, spoken), `round ${round}`).toBe(1);
        expect(turn.last.system).not.toContain(spoken);
        last = turn.last.text;
      }

      expect(session.messages.filter(({ role }) => role === "summary")).toHaveLength(25);
      expect(typed).toBeGreaterThan(5 * 6000);
      const words = block(last, "USER-WORDS");
      expect(words.indexOf(banned)).toBeGreaterThan(words.indexOf(spoken));
      expect(words.indexOf(lifted)).toBeGreaterThan(words.indexOf(banned));
      expect(words.length + block(last, "ANCHORS").length).toBeLessThanOrEqual(6000);
    });

    test("100 tool calls that pin anchors never break the prefix, nor does a restart", async () => {
      const project = fakeProject({ hidesHistory, settings: { staleness: { hours: 1 } } });
      const session = await project.session();
      await session.command("anchor", "Prefer small commits --priority normal");
      await session.say("Never push to main.");
      await session.compact();
      const passSeconds = fakeClock();
      const from = session.requests.length;
      const turn = await session.say("Work", { replies: [...times(100, (n) => pin(`Note ${n}`)), "done"] });
      expect(turn.results.filter((result) => result.startsWith("Pinned"))).toHaveLength(100);
      passSeconds(2 * 3600);
      await project.restart();
      await session.say("Again");
      const requests = session.requests.slice(from);
      expect(prefixBreaks(requests)).toEqual([]);
      expect(requests).toHaveLength(102);
      expect((await (await project.session()).say("New")).first.system).toContain("[stale, unconfirmed] Prefer small");
    });

    test("the brief reaches the summariser, and the model gets one checkpoint", async () => {
      const session = await fakeSession({ hidesHistory });
      await session.command("anchor", "src/upload.ts --type focus --reason flaky");
      await session.say("Hello", { replies: ["<!-- IDUMB:ANCHORS -->\nEchoed"] });
      expect((await session.say("Again")).first.conversation).not.toContain("IDUMB:ANCHORS");

      const brief = await session.compact();
      expect(block(brief, "BRIEF")).toMatch(/\[Active Style: default\][\s\S]*Focus: src\/upload.ts \(flaky\)/);

      const { conversation } = (await session.say("Go on")).first;
      expect(block(conversation, "CHECKPOINT")).toContain("1 anchor in force");
      expect(count(conversation, "<!-- IDUMB:CHECKPOINT")).toBe(1);
    });

    test("only typed prose comes back after a compaction, and a copy is on disk only if it must be", async () => {
      const project = fakeProject({ hidesHistory });
      const session = await project.session();
      await session.say("メインにプッシュしないで。\n```\nnever PASTED()\n```");
      await session.hear("Never TEMPLATE anything.", "text");
      await session.command("anchor", "list");
      await session.compact();
      await session.say("Next");
      await session.compact();
      const words = block((await session.say("Go on")).first.conversation, "USER-WORDS");
      expect(words).toContain("メインにプッシュしないで。");
      expect(words).not.toMatch(/TEMPLATE|PASTED|No anchors/);
      expect(project.exists(`.idumb/sessions/${session.id}/words.json`)).toBe(hidesHistory);
      expect(project.git("status", "--porcelain")).toBe("");
    });
  },
);

test("contradictory requests leave every anchor intact, and a topic keeps its last", async () => {
  const project = fakeProject();
  const session = await project.session();
  await session.command("anchor", "Indent with tabs --topic indent");
  for (let n = 1; n <= 20; n++) await session.command("anchor", `Listen on port 80${n}0 --topic port`);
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
  expect(project.toasts.join("\n")).toContain("ANCHOR_DENIED");
});

test("the brief shrinks to a line when another plugin has used the room", async () => {
  const session = await fakeSession();
  await session.say("Hello");

  const brief = await session.compact(["x".repeat(2900)]);
  expect(brief).toContain("[Active Style: default]");
  expect(brief).not.toContain("IDUMB:BRIEF");
});

test("a rule reaches the next request, subagents, new sessions and a restarted host", async () => {
  const project = fakeProject();
  const session = await project.session();
  await session.say("Hello");
  const rule = "Don't run !`touch ran` or $(touch ran) <b>&</b>";
  await session.command("anchor", rule);
  await session.command("anchor", "--session Only here");
  expect(session.notices[0]).toMatch(/whole project[\s\S]*Undo: \/idumb:anchor remove a_/);
  expect(project.exists("ran")).toBe(false);

  const turn = await session.say("Go", {
    replies: [delegate("explore", "Look"), "ok"],
    children: { explore: ["Seen"] },
  });
  expect(block(turn.first.user, "ANCHORS-CHANGED")).toContain(`- ${rule}\n- Only here`);
  expect(block(turn.child("explore").first.system, "ANCHORS")).toContain(`- ${rule}\n- Only here`);
  await project.restart();
  const { system } = (await (await project.session()).say("Hello")).first;
  expect(system).toContain(rule);
  expect(system).not.toContain("Only here");
});

test("the model's note is a session's, and goes project-wide only through the prompt", async () => {
  const project = fakeProject();
  const session = await project.session();
  await session.say("Note it", { replies: [pin("Uses port 81", { priority: "critical" }), "ok"] });
  await session.compact();
  expect((await session.say("Go on")).first.system).toMatch(/agent's notes.*\n- Uses port 81/);
  expect(await stored(project)).toEqual([]);

  const share = { replies: [pin("Shared fact", { scope: "project" }), "ok"] };
  expect((await session.say("Share", { ...share, approves: false })).questions).toHaveLength(1);
  expect(await stored(project)).toEqual([]);
  await session.say("Share", { ...share, approves: true });
  expect(await stored(project)).toMatchObject([{ content: "Shared fact", author: "agent", priority: "high" }]);
});

test("a session and the CLI that pin at the same time lose no anchor", async () => {
  const project = fakeProject();
  const session = await project.session();

  await Promise.all(times(15, (n) => [session.command("anchor", `Rule a-${n}`), project.cli("anchor", `Rule b-${n}`)]));
  expect(count((await session.say("Go")).first.system, "\n- Rule ")).toBe(30);
});
