import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { project, task } from "../board/testing/project.js";
import {
  buildFaultOf,
  buildProject,
  ErrorRegistry,
  isInProgress,
  judgeCompletion,
  judgeStatusEdit,
  parseTodo,
  recordBaseline,
  recordCompletion,
  recordSorries,
  statusEditsToJudge,
  taskForGroup,
} from "../index.js";
import { CHECK, committedProject } from "../testing/project.js";

const TODO = { "TODO.md": task(1, "IN PROGRESS") };

async function judge(context, number = 1, asker = undefined) {
  return judgeCompletion(context, await context.board.get(number), asker);
}

describe("may this task be completed?", () => {
  test("a passing check verifies it, and a project without one says so", async () => {
    expect(await judge(committedProject(TODO))).toEqual({ kind: "verified", sentence: `\`${CHECK}\` passed.` });
    expect(await judge(project(TODO))).toEqual({ kind: "verified", sentence: expect.stringContaining("unverified") });
  });

  test("a failing check refuses it, with its output as a field", async () => {
    const context = committedProject({ ...TODO, broken: "" });
    const verdict = await judge(context);

    expect(verdict.refusal.code).toBe("CHECK_FAILED");
    expect(verdict.output.trim()).toBe("one is wrong");
    expect(verdict.refusal.reason).not.toContain("already failing");

    await recordBaseline(context, await context.board.get(1));
    expect((await judge(context)).refusal.reason).toContain("already failing");
  });

  test("the baseline is that of the first attempt", async () => {
    const context = committedProject(TODO);
    await recordBaseline(context, await context.board.get(1));
    context.write("broken", "");
    await recordBaseline(context, await context.board.get(1));

    expect((await judge(context)).refusal.reason).not.toContain("already failing");
  });

  test("a claim stops everyone but the step that holds it", async () => {
    const context = { ...project(TODO), claimedTasks: [1] };

    expect((await judge(context)).refusal.code).toBe("INVALID_TRANSITION");
    expect((await judge(context, 1, "step")).kind).toBe("verified");
    expect((await judge({ ...context, claimedTasks: [2] })).kind).toBe("verified");
  });

  test("open children refuse it, and finished ones do not", async () => {
    const child = (number, status) => task(number, status, "**Parent**: 1");
    const context = project({ "TODO.md": TODO["TODO.md"] + child(2, "BLOCKED") + child(3, "ABANDONED") });

    expect((await judge(context)).refusal.reason).toBe("Task 1 has open children: 2.");
    expect((await judge(context, 1, "step")).refusal.reason).toBe("These subtasks are still open: 2.");
  });

  test("only a sorry that is new refuses it", async () => {
    const context = committedProject({ ...TODO, "lakefile.toml": "", "A.lean": "" });
    context.write("A.lean", "theorem a : True := sorry\n");
    await recordSorries(context.workspace, 1);
    expect((await judge(context)).kind).toBe("verified");

    context.write("B.lean", "\ntheorem b : True := sorry\n");
    expect((await judge(context)).refusal.reason).toContain("a new sorry at B.lean:2,");
  });

  test("a task for a group of errors needs the group gone, and no new error", async () => {
    const errorIn = (file, name) => `${file}(1,1): error TS2304: Cannot find name '${name}'.\n`;
    const files = { "a.ts": "", "b.ts": "", log: errorIn("a.ts", "x") };
    const context = committedProject(files, { errors: { command: "cat log" } });
    const registry = new ErrorRegistry(context.workspace);
    await registry.update(await buildProject(context));

    const { number } = await taskForGroup(context, "1");
    expect((await taskForGroup(context, "GROUP_1")).number).toBe(number);
    await expect(taskForGroup(context, "9")).rejects.toThrow("Open groups: group_1.");
    expect((await judge(context, number)).refusal.reason).toContain("1 of group_1 remain and 0 are new");

    context.write("log", errorIn("b.ts", "y"));
    expect((await judge(context, number)).output).toContain("b.ts:1:1");
    expect((await registry.read()).errors).toMatchObject([{ file: "a.ts", status: "active" }]);

    context.write("log", "");
    expect((await judge(context, number)).sentence).toBe("`cat log` shows group_1 gone.");
    expect((await registry.read()).error_count).toBe(0);
  });
});

test.each([
  ["none", "TOOL_UNAVAILABLE", ""],
  ["missing", "TOOL_UNAVAILABLE", ""],
  ["aborted", "INTERRUPTED", ""],
  ["timeout", "TIMEOUT", "the end"],
  ["failed", "BUILD_ERROR", "the end"],
  ["passed", undefined, undefined],
])("a build that ends as %s with no errors read gives %s", (ending, code, output) => {
  const fault = buildFaultOf({ ending, command: "make", diagnostics: [], tail: "the end" });

  expect([fault?.refusal.code, fault?.output]).toEqual([code, output]);
});

describe("statuses edited in TODO.md", () => {
  const judged = (before, after, isCertain) =>
    statusEditsToJudge(parseTodo(before, "."), parseTodo(after, "."), isCertain).map((edit) => edit.task.number);

  test.each([
    ["nothing changed", task(1, "COMPLETED"), task(1, "COMPLETED"), [], []],
    ["a completion", task(1, "IN PROGRESS"), task(1, "DONE"), [1], [1]],
    ["another change", task(1, "NOT STARTED"), task(1, "IN PROGRESS"), [1], []],
    ["a new open task", "", task(1, "IN PROGRESS"), [], []],
    ["a new completed task", "", task(1, "COMPLETED"), [1], [1]],
    ["a renumbered task", task(1, "COMPLETED"), task(2, "COMPLETED"), [], []],
    ["a number used twice", task(1, "IN PROGRESS"), task(1, "COMPLETED") + task(1, "BLOCKED"), [], []],
  ])("%s", (_, before, after, ifAgents, ifUncertain) => {
    expect(judged(before, after, true)).toEqual(ifAgents);
    expect(judged(before, after, false)).toEqual(ifUncertain);
  });

  test("a completion recorded during the call is not judged again, but an older one is", async () => {
    const context = committedProject({ ...TODO, broken: "" });
    const startedAt = Date.now();
    const { task } = await recordCompletion(context, 1, { by: "user", status: "completed" });

    expect((await judgeStatusEdit(context, task, startedAt)).kind).toBe("recorded");
    expect((await judgeStatusEdit(context, task, Date.now() + 1000)).kind).toBe("refused");

    rmSync(join(context.root, "broken"));
    expect((await judgeStatusEdit(context, task, Date.now() + 1000)).kind).toBe("verified");
  });

  test("a claimed task may only be in progress", async () => {
    const context = { ...project(TODO), claimedTasks: [1] };
    const running = await context.board.get(1);

    expect((await judgeStatusEdit(context, running, 0)).kind).toBe("accepted");
    expect((await judgeStatusEdit(context, { ...running, status: "blocked" }, 0)).kind).toBe("refused");
  });
});

test("other tools' running statuses count as in progress", () => {
  const statuses = ["in_progress", "researching", "researched", "planning", "planned", "implementing", "blocked"];

  expect(statuses.filter((status) => isInProgress({ status }))).toEqual([
    "in_progress",
    "researching",
    "planning",
    "implementing",
  ]);
});

test.each([
  [undefined, false],
  ['{"theme": "dark"}', false],
  ['{"active_projects": []}', true],
  ['{"active_projects": ', true],
])("a state.json of %s is a task index: %s", async (text, isIndex) => {
  const { board } = project(text === undefined ? {} : { ".opencode/specs/state.json": text });

  expect(await board.hasIndex()).toBe(isIndex);
});
