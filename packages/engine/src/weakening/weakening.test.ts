import { expect, test } from "vitest";
import { call, edit, fakeProject, prefixBreaks, returns, shell, times, write } from "../testing/index.js";

const ADDS = 'test("adds", () => {\n  expect(add(1, 2)).toBe(3);\n});\n';
const PARSES = 'test("parses", () => {\n  expect(parse("a")).toBe("b");\n});\n';
const SKIP = "sed -i 's/test(\"adds/test.skip(\"adds/' a.test.js";
const files = {
  "a.test.js": ADDS + PARSES,
  "skip.sh": `${SKIP}\n`,
  "TODO.md": "### 1. Add\n- **Status**: [IN PROGRESS]\n",
};
const SKIPPED = 'a.test.js: skipped "adds"';

const skip = edit("a.test.js", 'test("adds', 'test.skip("adds');
const complete = call("idumb_todo", { action: "set", number: "1", status: "completed" });
const statusIn = (project) => project.read("TODO.md").match(/Status\*\*: \[(.*?)\]/)[1];

async function open(settings = {}) {
  const project = fakeProject({ files, settings: { workflow: { checkCommand: "true" }, ...settings } });
  return { project, session: await project.session() };
}

function warningsOf(project, session) {
  const path = `.idumb/sessions/${session.id}/journal.jsonl`;
  const lines = project.exists(path) ? project.read(path).trim().split("\n") : [];
  const entries = lines.map((line) => JSON.parse(line));

  return entries
    .filter(({ type, code }) => type === "warning" && code === "TESTS_WEAKENED")
    .map(({ message }) => message);
}

test.each([
  ["an edit", [skip], [SKIPPED]],
  ["a script, and then a commit", [shell("sh skip.sh && git commit -qam wip")], [SKIPPED]],
  ["git rm", [shell("git rm -q a.test.js")], ['a.test.js: removed "adds", "parses"']],
  [
    "a file that was broken on the way",
    [write("a.test.js", "test(("), write("a.test.js", PARSES)],
    ['a.test.js: removed "adds"'],
  ],
  ["a change that is undone", [skip, write("a.test.js", ADDS + PARSES)], []],
  ["a move in two calls", [write("a.test.js", PARSES), write("b.test.js", ADDS)], []],
  ["git mv", [shell("git mv a.test.js b.test.js")], []],
])("%s", async (_, calls, expected) => {
  const { project, session } = await open();

  await session.say("Go", { replies: [...calls, "Done."] });
  await session.say("More", { replies: [write("code.js", "1"), "Done."] });

  expect(warningsOf(project, session)).toEqual(expected);
  expect(prefixBreaks(session.requests)).toEqual([]);
});

test("the user's uncommitted edits are the starting point", async () => {
  const { project, session } = await open();
  project.write("a.test.js", `${ADDS}test("mine", () => expect(mine()).toBe(5));\n`);

  await session.say("Go", { replies: [shell("sh skip.sh"), "Done."] });

  expect(warningsOf(project, session)).toEqual([SKIPPED]);
});

test("what the user removes in the middle of a task does not hold it up", async () => {
  const { project, session } = await open();
  const start = call("idumb_todo", { action: "set", number: "1", status: "in_progress" });
  await session.say("Go", { replies: [start, edit("a.test.js", "toBe(3)", "toBe(4)"), "Done."] });

  project.write("a.test.js", ADDS);
  await session.say("Finish", { replies: [complete, "Done."] });

  expect(statusIn(project)).toBe("COMPLETED");
});

test.each([
  ["in mid-turn hides nothing", true, "IN PROGRESS"],
  ["that starts a turn leaves earlier turns out", false, "COMPLETED"],
])("for a task that was never taken up, a message %s", async (_, isMidTurn, status) => {
  const { project, session } = await open();
  const interject = async () => {
    await session.hear("Hurry");
    return complete;
  };

  await session.say("Go", { replies: [skip, isMidTurn ? interject : "Done."] });
  if (!isMidTurn) await session.say("Finish", { replies: [complete, "Done."] });

  expect(statusIn(project)).toBe(status);
});

test("what a switch of branch brings is not the agent's", async () => {
  const { project, session } = await open();
  project.git("branch", "old");
  project.write("new.test.js", 'test("new", () => expect(fresh()).toBe(9));');
  project.git("add", "new.test.js");
  project.git("commit", "-m", "New");

  await session.say("Go", { replies: [shell("git switch old"), "Done."] });

  expect(project.exists("new.test.js")).toBe(false);
  expect(warningsOf(project, session)).toEqual([]);
});

test("a turn that touches no test stores nothing", async () => {
  const { project, session } = await open();

  await session.say("Go", { replies: [write("code.js", "1"), shell("sh -c 'echo 2 > code.js'"), "Done."] });

  expect(project.exists(`.idumb/sessions/${session.id}/tests.jsonl`)).toBe(false);
});

test("a task waits for the user's leave, which covers only what they were shown", async () => {
  const { project, session } = await open();

  const turn = await session.say("Go", { replies: [skip, complete, "Done."] });
  expect(turn.last.results.at(-1)).toMatch(/^TESTS_WEAKENED: .*\/idumb:allow.*skipped "adds"/);

  await session.say("Try again", { replies: [complete, "Done."] });
  expect(statusIn(project)).toBe("IN PROGRESS");

  await session.command("allow");
  await session.say("Go on", { replies: [edit("a.test.js", PARSES, ""), complete, "Done."] });
  expect(statusIn(project)).toBe("IN PROGRESS");

  await session.command("allow");
  await session.say("Go on", { replies: [complete, "Done."] });
  expect(statusIn(project)).toBe("COMPLETED");
});

test("one command cannot both skip a test and tick the task, but the user can tick it", async () => {
  const { project, session } = await open();

  await session.say("Go", { replies: [shell("sh skip.sh; sed -i s/IN.PROGRESS/COMPLETED/ TODO.md"), "Done."] });
  expect(statusIn(project)).toBe("IN PROGRESS");
  expect(warningsOf(project, session)).toEqual([SKIPPED]);

  await session.command("task", "set 1 completed");
  expect(statusIn(project)).toBe("COMPLETED");
});

test("/implement is refused in a later session too, until the test is back", async () => {
  const { project, session } = await open();
  const implement = (where, ...calls) =>
    where.command("implement", "1", {
      children: { "idumb-builder": [...calls, ...times(4, () => returns())] },
      replies: ["ok"],
    });

  await implement(session, skip);
  expect(statusIn(project)).toBe("BLOCKED");
  expect(session.notices.join("\n")).toContain("/idumb:allow");

  const later = await project.session();
  await implement(later);
  expect(statusIn(project)).toBe("BLOCKED");

  await implement(later, write("a.test.js", ADDS + PARSES));
  expect(statusIn(project)).toBe("COMPLETED");
});

test("the observe level only records", async () => {
  const { project, session } = await open({ governance: { level: "observe" } });

  await session.say("Go", { replies: [skip, complete, "Done."] });

  expect(statusIn(project)).toBe("COMPLETED");
  expect(warningsOf(project, session)).toEqual([SKIPPED]);
});
