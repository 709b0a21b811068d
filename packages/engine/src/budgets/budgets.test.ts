import { SessionUsage } from "@idumb/core";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  codesOf,
  count,
  delegate,
  fakeClock,
  fakeProject,
  fakeSession,
  hang,
  parallel,
  prefixBreaks,
  shell,
  times,
  until,
  write,
} from "../testing/index.js";

const SETTINGS = ".idumb/brain/config.json";
const NOTHING = { input: 0, output: 0, reasoning: 0, cacheRead: 0, cacheWrite: 0, cost: 0 };

const withBudget = (budget, more = {}) => fakeSession({ settings: { budget, ...more } });
const totalOf = ({ project, id }) => new SessionUsage(project.engine.workspace.storage, id).total();
const endings = ({ notices }) => notices.filter((text) => text.startsWith("BUDGET_EXCEEDED"));
const writes = (length, prefix = "f") => times(length, (n) => write(`${prefix}${n}.txt`));
const filesMade = ({ project }, prefix = "f") => times(20, (n) => project.exists(`${prefix}${n}.txt`)).filter(Boolean);

/** Replies that each use this much, in the newest session. As on a real host, nobody waits for the report. */
function costing({ project }, usage, replies) {
  return replies.map((reply) => () => {
    const session = [...project.sessions.values()].findLast(({ turn }) => turn);
    void project.engine.budgets.modelUsed(session.id, project.nextId("req"), { ...NOTHING, ...usage });
    return reply;
  });
}

describe("usage", () => {
  test("is stored with no budget set, with that of subagents, and across a restart", async () => {
    const session = await fakeSession();
    const usage = { input: 1, output: 2, reasoning: 3, cacheRead: 4, cacheWrite: 5, cost: 0.5 };

    await session.say("Go", {
      replies: costing(session, usage, [delegate("general", "Look"), "done"]),
      children: { general: costing(session, usage, ["seen"]) },
    });
    await session.project.restart();
    await session.say("More", { replies: costing(session, usage, ["done"]) });

    expect(await totalOf(session)).toEqual({
      input: 4,
      output: 8,
      reasoning: 12,
      cacheRead: 16,
      cacheWrite: 20,
      cost: 2,
    });
  });

  test("counts the largest report of each id, however they repeat or lag, on disk and for the limit", async () => {
    const project = fakeProject({ settings: { budget: { sessionTokens: 1000 } } });
    const reports = fc.array(fc.tuple(fc.constantFrom("a", "b", "c"), fc.integer({ min: 0, max: 600 })));

    const holds = async (list) => {
      const session = project.newSession(null);
      await session.call("other");
      for (const [id, input] of list) void project.engine.budgets.modelUsed(session.id, id, { ...NOTHING, input });

      const largest = (id) => Math.max(0, ...list.filter(([other]) => other === id).map(([, input]) => input));
      const expected = largest("a") + largest("b") + largest("c");
      expect((await session.call("another")).kind).toBe(expected >= 1000 ? "deny" : "allow");
      expect((await totalOf(session)).input).toBe(expected);
    };
    await fc.assert(fc.asyncProperty(reports, holds), { seed: 1, numRuns: 15 });
  });
});

describe("tool calls", () => {
  test("the agent is told once at 80%, and the turn of one that keeps calling ends", async () => {
    const session = await withBudget({ turnToolCalls: 5 });
    const turn = await session.say("Go", { replies: writes(12) });

    expect(turn.results.slice(0, 5).map((text) => count(text, "budget.turnToolCalls"))).toEqual([0, 0, 0, 1, 0]);
    expect(filesMade(session)).toHaveLength(5);
    expect(endings(session)).toEqual([expect.stringContaining("5 of 5 tool calls (budget.turnToolCalls)")]);

    await session.say("Go on", { replies: writes(2, "g") });
    expect(filesMade(session, "g")).toHaveLength(2);
    expect(prefixBreaks(session.requests)).toEqual([]);
  });

  test("an agent that uses exactly its calls gives its reply", async () => {
    const session = await withBudget({ turnToolCalls: 2 });
    await session.say("Go", { replies: [...writes(2), "All done."] });

    expect(session.messages.at(-1).parts[0].text).toBe("All done.");
    expect(endings(session)).toEqual([]);
  });

  test("of parallel calls, those within the limit finish", async () => {
    const session = await withBudget({ turnToolCalls: 2 });
    await session.say("Go", { replies: [parallel(...times(4, (n) => shell(`sleep 0.1; touch f${n}.txt`)))] });

    const results = session.messages[1].parts.map(({ text }) => text);
    expect(codesOf(results)).toEqual(["ran", "ran", "BUDGET_EXCEEDED", "BUDGET_EXCEEDED"]);
    expect(filesMade(session)).toHaveLength(2);
  });

  test("a subagent's calls count, it is told too, and the whole turn ends", async () => {
    const session = await withBudget({ turnToolCalls: 5 });
    const turn = await session.say("Go", {
      replies: [delegate("general", "Work"), write("late.txt")],
      children: { general: writes(9) },
    });

    expect(turn.child("general").results[2]).toContain("4 of 5 tool calls");
    expect(filesMade(session)).toHaveLength(4);
    expect(session.project.exists("late.txt")).toBe(false);
    expect(endings(session)).toHaveLength(1);
  });

  test("a subagent in the background is stopped after its caller's turn", async () => {
    const session = await withBudget({ turnToolCalls: 3 });
    const { project } = session;
    const afterTurn = () => until(() => !session.turn).then(() => write("f1.txt"));

    await session.say("Go", {
      replies: [delegate("general", "Work", { background: true })],
      children: { general: [afterTurn, ...writes(9).slice(1)] },
    });
    await Promise.all(project.background);
    await project.engine.faults.settle();

    expect(filesMade(session)).toHaveLength(2);
    expect(project.toasts).toContainEqual(expect.stringContaining("iDumb ended the turn"));
    expect(await project.delegations()).toMatchObject([{ status: "interrupted" }]);
  });

  test("the count outlasts a compaction and a reload", async () => {
    const session = await withBudget({ turnToolCalls: 2 });
    const disturb = async () => {
      await session.compact();
      await session.project.reloadThroughJson();
      return write("f2.txt");
    };
    await session.say("Go", { replies: [write("f1.txt"), disturb, write("f3.txt")] });

    expect(filesMade(session)).toHaveLength(2);
  });

  test("observe records it once, and neither tells nor stops", async () => {
    const session = await withBudget({ turnToolCalls: 2 }, { governance: { level: "observe" } });
    const turn = await session.say("Go", { replies: writes(5) });

    const journal = await session.project.engine.workspace.session(session.id).journal.read();
    expect(journal.filter(({ code }) => code === "BUDGET_EXCEEDED")).toMatchObject([{ type: "observed" }]);
    expect(filesMade(session)).toHaveLength(5);
    expect(turn.last.conversation).not.toContain("budget.");
  });
});

describe("tokens and cost", () => {
  async function usedUp(budget = { sessionCost: 1 }) {
    const session = await withBudget(budget);
    await session.say("Go", { replies: costing(session, { input: 60, cacheRead: 40, cost: 0.1 }, writes(15)) });
    return session;
  }
  const goOn = (session, length) =>
    session.say("Go on", { replies: costing(session, { input: 100, cost: 0.1 }, writes(length, "g")) });

  test("ten dimes use up a dollar, also after a restart, until the setting is raised", async () => {
    const session = await usedUp();
    expect(filesMade(session)).toHaveLength(9);
    expect(count(session.requests.at(-1).conversation, "Wrap up now")).toBe(1);
    expect(endings(session)).toEqual([expect.stringContaining("$1 of $1 (budget.sessionCost)")]);

    await session.project.restart();
    await goOn(session, 2);
    expect(filesMade(session, "g")).toEqual([]);

    await session.command("status");
    expect(session.notices.at(-1)).not.toMatch(/^BUDGET_EXCEEDED/);

    session.project.write(SETTINGS, JSON.stringify({ budget: { sessionCost: 5 } }));
    await goOn(session, 2);
    expect(filesMade(session, "g")).toHaveLength(2);
  });

  test("another session has a budget of its own", async () => {
    const other = await (await usedUp()).project.session();

    expect((await other.shell("true")).kind).toBe("allow");
  });

  test("allow gives as much again of each budget that ran out, and outlasts a restart", async () => {
    const session = await usedUp({ sessionCost: 1, sessionTokens: 1000 });
    await session.command("allow");
    expect(session.notices.at(-1)).toContain("budget.sessionCost and budget.sessionTokens");

    await session.say("Are you there?");
    await session.project.restart();
    await goOn(session, 15);

    expect(filesMade(session, "g")).toHaveLength(9);
    expect(count(session.requests.at(-1).conversation, "Wrap up now")).toBe(2);
    expect(endings(session)).toHaveLength(2);
  });

  test("allow for the session lifts that budget and no other", async () => {
    const session = await usedUp({ sessionCost: 1, turnToolCalls: 14 });
    await session.command("allow", "session");
    await goOn(session, 18);

    expect(filesMade(session, "g")).toHaveLength(14);
  });

  test("a final reply that passes the limit is no failure", async () => {
    const session = await withBudget({ sessionTokens: 10 });
    await session.say("Hello", { replies: costing(session, { output: 50 }, ["Hello."]) });

    expect(endings(session)).toEqual([]);
  });
});

describe("minutes", () => {
  test("they run out inside one long call", async () => {
    const pass = fakeClock();
    const session = await withBudget({ turnMinutes: 1 });

    const turn = session.say("Go", { replies: [shell("touch started; sleep 60")] });
    await until(() => session.project.exists("started"));
    pass(61);
    await turn;
    expect(endings(session)).toEqual([expect.stringContaining("budget.turnMinutes")]);

    pass(600);
    await session.say("Go on", { replies: writes(1) });
    expect(filesMade(session)).toHaveLength(1);
    expect(endings(session)).toHaveLength(1);
  });

  test("they run out while the model answers, after a reload", async () => {
    const pass = fakeClock();
    const session = await withBudget({ turnMinutes: 1 });

    const turn = session.say("Go", { replies: [hang()] });
    await until(() => session.requests.length > 0);
    await session.project.reloadThroughJson();
    pass(61);
    await turn;

    expect(endings(session)).toHaveLength(1);
  });

  test("a wait for the user is not counted, and the agent is told at 80%", async () => {
    const pass = fakeClock();
    const session = await withBudget({ turnMinutes: 1 });
    const { turns } = session.project.engine;

    const waiting = () => {
      turns.userAsked(session.id, "question", true);
      pass(120);
      turns.userAsked(session.id, "question", false);
      return write("f1.txt");
    };
    const working = () => {
      pass(51);
      return write("f2.txt");
    };
    const turn = await session.say("Go", { replies: [waiting, working] });

    expect(turn.results.map((text) => text.includes("0.85 of 1 minutes"))).toEqual([false, true]);
    expect(endings(session)).toEqual([]);
  });
});
