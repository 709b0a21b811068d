import { expect, test } from "vitest";
import { delegate, fakeClock, fakeProject, hang, overflow, shell, times, until, write } from "../testing/index.js";

const ENDLESS = "Let me check that again. ".repeat(400);

async function open(settings = {}) {
  const project = fakeProject({ settings });
  const session = await project.session();
  const log = async () => (await project.cli("log", session.id)).text;

  return { project, session, log };
}

/** A turn whose model has gone quiet, with 5 s of silence allowed. */
async function quietTurn(settings = {}) {
  const { project, session, log } = await open({ turn: { idleSeconds: 5 }, ...settings });
  const passSeconds = fakeClock();

  const done = session.say("Go", { replies: [hang("So far")] });
  await until(() => JSON.stringify(session.messages).includes("So far"));

  const endsWithin = async (seconds) => {
    const { signal } = session.turn.stopping;
    passSeconds(seconds);
    await project.engine.faults.settle();
    return signal.aborted;
  };
  return { project, session, log, done, endsWithin, turns: project.engine.turns, id: session.id };
}

test("a silent model's turn is ended, the user is told once, and the next turn works", async () => {
  const { project, session, log, done, endsWithin } = await quietTurn();

  expect(await endsWithin(4)).toBe(false);
  expect(await endsWithin(9)).toBe(true);
  await done;

  expect(session.notices).toEqual([expect.stringMatching(/^STALLED: .*5 s.*turn\.idleSeconds/)]);
  expect(await log()).toContain("STALLED");
  expect((await session.say("Again", { replies: [shell("echo fine"), "ok"] })).results[0]).toContain("fine");
  expect(project.memory.turns.size).toBe(0);
});

test.each([
  ["a provider's retry", (turns, id) => turns.providerRetries(id, Date.now() + 60_000), () => {}],
  ["a question", (turns, id) => turns.userAsked(id, "q", true), (turns, id) => turns.userAsked(id, "q", false)],
  [
    "a call's arguments",
    (turns, id) => turns.argumentsStreaming(id, "a", true),
    (turns, id) => turns.argumentsStreaming(id, "a", false),
  ],
])("%s is not silence, but what follows is", async (_, begin, end) => {
  const { turns, id, endsWithin } = await quietTurn();

  begin(turns, id);
  expect(await endsWithin(60)).toBe(false);
  end(turns, id);
  expect(await endsWithin(6)).toBe(true);
});

test("iDumb's own check is not silence", async () => {
  const { turns, id, endsWithin } = await quietTurn();

  expect(await turns.duringOwnWork(id, () => endsWithin(60))).toBe(false);
  expect(await endsWithin(6)).toBe(true);
});

test("slow reasoning is not silence", async () => {
  const { turns, id, endsWithin } = await quietTurn();

  for (let n = 0; n < 10; n++) {
    turns.modelWrote(id, "reasoning", "Hm. ");
    expect(await endsWithin(4)).toBe(false);
  }
});

test("arguments that never end are a stall in the end", async () => {
  const { project, turns, id, endsWithin } = await quietTurn();

  turns.argumentsStreaming(id, "a", true);
  expect(await endsWithin(122)).toBe(true);
  expect(project.toasts.join()).toContain("left a tool call unfinished");
});

test("a night's sleep is not silence", async () => {
  const { project, id, endsWithin } = await quietTurn();

  project.memory.turns.get(id).tickedAt -= 8 * 3_600_000;
  expect(await endsWithin(1)).toBe(false);
});

test("the clock goes on across a reload", async () => {
  const { project, endsWithin } = await quietTurn();

  await project.reload();
  expect(await endsWithin(6)).toBe(true);
});

test("a running subagent is not its caller's silence", async () => {
  const { project, session } = await open({ turn: { idleSeconds: 5 }, delegation: { idleSeconds: 30 } });
  const passSeconds = fakeClock();

  const done = session.say("Go", { replies: [delegate("general", "Job"), "ok"], children: { Job: [hang("Hm")] } });
  await until(() => project.requests.length === 2);
  passSeconds(33);

  expect((await done).results[0]).toContain("30 s of silence");
  expect(project.toasts.join()).not.toContain("STALLED");
});

test("0 turns the limit off, and `observe` only records", async () => {
  const observed = await quietTurn({ governance: { level: "observe" } });
  expect(await observed.endsWithin(60)).toBe(false);
  expect((await observed.log()).match(/STALLED/g)).toHaveLength(1);

  const off = await quietTurn({ turn: { idleSeconds: 0 } });
  expect(await off.endsWithin(700)).toBe(false);
});

test("an endless reply ends the turn", async () => {
  const { session, log } = await open();

  await session.say("Go", { replies: [hang(ENDLESS)] });
  expect(session.notices).toEqual([expect.stringMatching(/^LOOP_DETECTED: .*"Let me check that again\."/)]);
  expect(await log()).toContain("LOOP_DETECTED");
});

test("a subagent's endless reply ends only the subagent", async () => {
  const { project, session } = await open();

  const turn = await session.say("Go", {
    replies: [delegate("general", "Job"), "ok"],
    children: { Job: [hang(ENDLESS)] },
  });
  expect(turn.results[0]).toContain("LOOP_DETECTED");
  expect(await project.delegations()).toMatchObject([{ status: "partial", code: "LOOP_DETECTED" }]);
});

test.each([
  ["nothing", () => overflow()],
  ["one command", () => overflow(shell("true"))],
  ["the same edit", () => overflow(write("a.txt"))],
])("three compactions with %s between them end the turn", async (_, replies) => {
  const { session } = await open();

  expect((await session.say("Go", { replies })).requests).toHaveLength(3);
  expect(session.notices).toContainEqual(expect.stringMatching(/^STALLED: .*compacted 3 times/));
  expect((await session.say("Again", { replies: [overflow(), overflow(), "ok"] })).requests).toHaveLength(3);
});

test.each([
  ["a step that fitted", times(5, (n) => [overflow(), shell(`echo ${n}`)]), {}],
  ["a new edit", times(5, (n) => overflow(write(`${n}.txt`))), {}],
  ["the guard off", times(5, () => overflow()), { turn: { stopLoops: false } }],
])("compactions go on with %s", async (_, replies, settings) => {
  const { session } = await open(settings);

  expect((await session.say("Go", { replies })).requests).toHaveLength(replies.length + 1);
});

test("the user's own compactions do not count, between turns or in one", async () => {
  const { project, session } = await open();
  const compact = () => {
    project.engine.turns.userCompacts(session.id);
    return overflow();
  };

  for (let n = 0; n < 4; n++) await session.compact();
  expect((await session.say("Go", { replies: times(4, () => compact) })).requests).toHaveLength(5);
});
