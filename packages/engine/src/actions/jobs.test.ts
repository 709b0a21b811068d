import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Workspace } from "@idumb/core";
import { proseOutcome } from "@idumb/delegation";
import { expect, onTestFinished, test } from "vitest";
import { openProject } from "../project.js";
import { beginJob, endJob, reviewJob } from "./jobs.js";
import { reviewTodoEdits, snapshotTodo } from "./tasks/edited-statuses.js";

const TODO = "### 1. Retry\n- **Status**: [IN PROGRESS]\n";
const IMPLEMENT = { kind: "step", step: "implement", task: 1 };
const WRITES_TODO = [{ effect: "writes", words: [], writes: [{ name: "TODO.md", real: "TODO.md" }] }];

const throughJson = (value) => JSON.parse(JSON.stringify(value));

function project(workflow, level = "standard") {
  const root = mkdtempSync(join(tmpdir(), "idumb-jobs-"));
  onTestFinished(() => rmSync(root, { recursive: true }));

  const todo = join(root, "TODO.md");
  mkdirSync(join(root, ".idumb/brain"), { recursive: true });
  writeFileSync(join(root, ".idumb/brain/config.json"), JSON.stringify({ workflow, governance: { level } }));
  writeFileSync(todo, TODO);

  return { ...openProject(new Workspace(root)), invokedVia: "tool", lineage: ["top"], todo };
}

test.each([
  [false, true, "The builder wrote no summary."],
  [true, false, "GIT_COMMIT_FAILED: This project is not a git repository."],
])("outside git, with autoCommit %s, a stored job ends with isSuccess %s", async (autoCommit, isSuccess, remark) => {
  const context = project({ checkCommand: "true", autoCommit });
  const job = throughJson((await beginJob(context, IMPLEMENT)).job);
  const outcome = proseOutcome("Done");

  expect(await reviewJob(context, job, outcome, 0)).toEqual({});
  expect(await endJob(context, job, outcome)).toMatchObject({
    isSuccess,
    toast: { message: "Task 1. Retry [COMPLETED]", isWarning: true },
    forUser: expect.stringContaining(`[COMPLETED]\n\`true\` passed.\n${remark}`),
  });
});

test("a claimed task cannot begin a second job", async () => {
  await expect(beginJob({ ...project({}), claimedTasks: [1] }, IMPLEMENT)).rejects.toThrow("INVALID_TRANSITION");
});

test("a task that vanishes fails the review, and the ending does not reject", async () => {
  const context = project({});
  const { job } = await beginJob(context, IMPLEMENT);
  writeFileSync(context.todo, "");

  expect(await reviewJob(context, job, proseOutcome("Done"), 0)).toMatchObject({ failure: { code: "TASK_NOT_FOUND" } });
  expect(await endJob(context, job, proseOutcome("Done"))).toMatchObject({ isSuccess: false });
});

test.each([
  ["false", "standard", "IN PROGRESS", ["CHECK_FAILED"]],
  ["false", "observe", "COMPLETED", []],
  ["true", "standard", "COMPLETED", []],
])(
  "with the check `%s` at the level %s, an edited completion ends as %s",
  async (checkCommand, level, marker, codes) => {
    const context = project({ checkCommand }, level);
    const before = throughJson(await snapshotTodo(context, WRITES_TODO));
    expect(await reviewTodoEdits(context, before)).toEqual({ notes: [], refusals: [] });

    writeFileSync(context.todo, TODO.replace("IN PROGRESS", "COMPLETED"));
    const { refusals } = await reviewTodoEdits(context, before);

    expect(refusals.map(({ code }) => code)).toEqual(codes);
    expect(readFileSync(context.todo, "utf8")).toContain(`[${marker}]`);
  },
);
