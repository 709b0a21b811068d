import { expect, test } from "vitest";
import { block, call, count, overflow, prefixBreaks, useHost } from "../src/harness/index.js";

const host = useHost();
const second = useHost();

const numbered = (length, make) => Array.from({ length }, (_, index) => make(index + 1));
const pin = (text) => call("idumb_anchor", { action: "add", text });

test("pinned rules, focus anchors, spoken rules and corrections outlive 25 compactions", async () => {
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
  const correction = "No, I meant the staging bucket.";
  await session.say("ok, continue");
  await session.say(correction);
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
    expect(count(turn.last.conversation, correction), `round ${round}`).toBe(1);
    expect(block(turn.last.conversation, "USER-WORDS")).not.toContain("ok, continue");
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
