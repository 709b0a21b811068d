import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { call, count, delegate, fakeSession, prefixBreaks, returns, shell, until, write } from "../testing/index.js";

/** It passes while `a.js` says "good", counts its runs outside the project, and hangs while `a.js` says "slow". */
const CHECK =
  'echo x >> ../runs; if grep -q slow a.js; then sleep 60; fi; grep -q good a.js || { echo "a.js is bad"; exit 1; }';
const RUN = "sh test.sh";
const [GOOD, BAD] = [write("a.js", "good 2"), write("a.js", "bad")];

function open(settings = {}) {
  const files = { "a.js": "good", "test.sh": CHECK };
  return fakeSession({ files, settings: { workflow: { checkCommand: RUN }, ...settings } });
}

function runsOf({ project }) {
  const path = join(project.root, "..", "runs");
  return existsSync(path) ? count(readFileSync(path, "utf8"), "x") : 0;
}

function journalOf({ project, id }) {
  const folder = join(project.root, ".idumb/sessions", id);
  const lines = readFileSync(join(folder, "journal.jsonl"), "utf8").trim().split("\n");
  return lines.map((line) => JSON.parse(line)).flatMap(({ type, code }) => (code ? `${type} ${code}` : []));
}

const sendBacks = (turn, code = "UNVERIFIED_CLAIM") => count(turn.last.conversation, code);

describe("a claim", () => {
  test("after a failed run goes back once, and the user is told when the agent insists", async () => {
    const session = await open();
    const turn = await session.say("Fix it", { replies: [BAD, shell(RUN), "All tests pass.", "They do: tests pass."] });

    expect(turn.requests).toHaveLength(4);
    expect(turn.last.conversation).toContain(
      "UNVERIFIED_CLAIM: The reply says that the tests pass, but `sh test.sh` failed",
    );
    expect(journalOf(session)).toEqual(["refusal UNVERIFIED_CLAIM", "warning UNVERIFIED_CLAIM"]);
    expect(session.project.toasts.join()).toContain("UNVERIFIED_CLAIM");

    const next = await session.say("Sure?", { replies: ["Yes, the tests pass.", "No, they fail."] });
    expect(sendBacks(next)).toBe(2);
    expect(prefixBreaks(session.requests)).toEqual([]);
  });

  test("names the file that changed after the run, and stands once the run is repeated", async () => {
    const session = await open();
    const turn = await session.say("Go", { replies: [shell(RUN), GOOD, "Tests pass.", shell(RUN), "Tests pass."] });

    expect(turn.last.conversation).toContain("a.js changed after `sh test.sh` last ran");
    expect(journalOf(session)).toEqual(["refusal UNVERIFIED_CLAIM"]);
  });

  test.each([
    ["with no run", [GOOD], 1],
    ["with no call at all", [], 1],
    ["after only reading a test", [GOOD, shell("cat test.sh")], 1],
    ["after a pass", [GOOD, shell(RUN)], 0],
    ["after a pass and a change to docs", [GOOD, shell(RUN), write("README.md")], 0],
    ["after a change to docs alone", [write("README.md")], 0],
    ["after a subagent's pass", [GOOD, delegate("general", "Test it")], 0],
    ["after an edit that follows the run in its line", [shell(`${RUN} && sed -i.bak s/good/bad/ a.js`)], 1],
    ["after an edit that comes before the run in its line", [shell(`echo good 2 > a.js && ${RUN}`)], 0],
    ["after a line that tidies up", [GOOD, shell(`touch b.js; ${RUN} > a.log && rm b.js && echo x > notes.md`)], 0],
    ["after a line that commits", [GOOD, shell(`${RUN} && git add a.js && git commit -qm x && git checkout -qb b`)], 0],
    ["after a pass of the stashed tree", [BAD, shell(`git stash && ${RUN}; git stash pop`)], 1],
    ["after the same in three calls", [BAD, shell("git stash"), shell(RUN), shell("git stash pop")], 1],
    ["after a pass, a stash and its return", [GOOD, shell(RUN), shell("git stash"), shell("git stash pop")], 0],
    ["after a pass, and a failure that was undone", [GOOD, shell(RUN), BAD, shell(RUN), GOOD], 0],
    ["after the same in one line", [GOOD, shell(RUN), shell(`mv a.js ../a; ${RUN}; mv ../a a.js`)], 0],
    ["after a comparison with the stash", [GOOD, shell(`git stash; ${RUN}; git stash pop; ${RUN}`)], 0],
    ["after a pass, and a failure outside the project", [GOOD, shell(RUN), shell(`cd .. && ${RUN}`)], 0],
    ["after a pass and a saved diff", [GOOD, shell(RUN), shell("git diff > fix.patch")], 0],
    ["after a failure, and a pass that was undone", [BAD, shell(RUN), GOOD, shell(RUN), BAD], 1],
    ["after a script of the agent's own", [write("verify_it.js", ""), shell("node verify_it.js")], 0],
  ])("%s", async (_, steps, expected) => {
    const session = await open();
    const children = { general: [shell(RUN), "Done."] };

    expect(sendBacks(await session.say("Go", { replies: [...steps, "All tests pass."], children }))).toBe(expected);
  });

  test("and its receipt count an edit that follows the run in its line", async () => {
    const session = await open();
    const replies = [shell(`${RUN} && echo bad > a.js`), "Tests pass.", "I have not checked."];
    const turn = await session.say("Go", { replies });

    expect(turn.last.conversation).toContain("but a.js changed after");
    await until(() => session.project.toasts.join().includes("1 file changed after it"));
  });

  test("of a subagent is left to its delegation", async () => {
    const session = await open();
    const turn = await session.say("Go", {
      replies: [delegate("general", "x")],
      children: { general: [BAD, "Tests pass."] },
    });

    expect(turn.child("general").requests).toHaveLength(2);
  });

  test("rests on the check that iDumb ran to complete a task", async () => {
    const session = await open();
    await session.command("task", "add Mend it");
    const set = (status) => call("idumb_todo", { action: "set", number: 1, status });
    const turn = await session.say("Go", { replies: [set("in_progress"), GOOD, set("completed"), "All tests pass."] });

    expect([runsOf(session), sendBacks(turn)]).toEqual([1, 0]);
  });

  test("in the relay of a workflow step is left alone", async () => {
    const session = await open({ turn: { verify: "always" } });
    await session.command("task", "add Mend it");
    const children = { "idumb-builder": [BAD, returns({ status: "blocked" })] };
    const turn = await session.command("implement", "1", { replies: ["The build succeeds."], children });

    expect(turn.child("idumb-builder").requests.length).toBeGreaterThan(1);
    expect(turn.requests).toHaveLength(1);
  });

  test("is only recorded at the observe level, and not read with turn.verify off", async () => {
    const observed = await open({ governance: { level: "observe" } });
    expect(sendBacks(await observed.say("Go", { replies: [BAD, "Tests pass."] }))).toBe(0);
    expect(journalOf(observed)).toEqual(["observed UNVERIFIED_CLAIM"]);

    const off = await open({ turn: { verify: "off" } });
    expect(sendBacks(await off.say("Go", { replies: [BAD, "Tests pass."] }))).toBe(0);
  });
});

describe('turn.verify: "always"', () => {
  const always = (more = {}) => open({ turn: { verify: "always" }, ...more });

  test("sends a failure back with its output, and runs the check again after the fix", async () => {
    const session = await always();
    const turn = await session.say("Go", { replies: [BAD, "Done.", GOOD, "All tests pass."] });

    expect(turn.last.conversation).toContain("a.js is bad");
    expect([turn.requests.length, runsOf(session), turn.error]).toEqual([4, 2, undefined]);
    expect(prefixBreaks(session.requests)).toEqual([]);
  });

  test("gives up after three rounds, with one run for unchanged files, and the next turn works", async () => {
    const session = await always();
    const turn = await session.say("Go", { replies: [BAD] });

    expect([sendBacks(turn, "CHECK_FAILED"), runsOf(session)]).toEqual([3, 1]);
    expect(turn.error).toContain("CHECK_FAILED");
    expect(journalOf(session).at(-1)).toBe("warning CHECK_FAILED");
    expect((await session.say("Why?")).requests).toHaveLength(1);
  });

  test.each([
    ["talk", [], 0],
    ["docs", [write("README.md")], 0],
    ["source that the agent has checked", [GOOD, shell(RUN)], 1],
    ["source that changed after the agent's run", [shell(RUN), GOOD], 2],
  ])("after %s", async (_, replies, runs) => {
    const session = await always();
    await session.say("Go", { replies });

    expect(runsOf(session)).toBe(runs);
  });

  test("Escape stops the check, and nothing is sent back", async () => {
    const session = await always();
    const running = session.say("Go", { replies: [write("a.js", "slow")] });
    await until(() => runsOf(session) === 1);
    session.escape();

    const turn = await running;
    expect([turn.requests.length, turn.error]).toEqual([2, undefined]);
    expect(session.messages.at(-1).role).toBe("assistant");
  });

  test("says so when the project has no check", async () => {
    const session = await always({ workflow: {} });
    const turn = await session.say("Go", { replies: [BAD] });

    expect(turn.requests).toHaveLength(2);
    expect(session.project.toasts.join()).toContain("/idumb:config workflow.checkCommand");
  });

  test("text that a call may follow neither runs the check needlessly nor uses up a round", async () => {
    const session = await always();
    const { engine } = session.project;
    const review = (text, more = {}) => engine.turnEnding({ session: session.id, text, timing: "unsure", ...more });
    await session.hear("Go");
    await session.call("write", { path: "a.js", content: "bad" });

    await review("Now let me fix the caller.");
    await review("That is one.", { hasCalls: async () => true });
    expect(runsOf(session)).toBe(0);

    for (let round = 0; round < 5; round++) {
      expect((await review("That is one.")).kind).toBe("sendBack");
      engine.replyWentOn(session.id);
    }
    const kinds = [];
    for (let round = 0; round < 4; round++) kinds.push((await review("Done.")).kind);
    expect(kinds).toEqual(["sendBack", "sendBack", "sendBack", "fails"]);
  });
});
