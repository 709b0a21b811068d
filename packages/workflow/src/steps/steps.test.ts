import { rmSync } from "node:fs";
import { join } from "node:path";
import { fingerprintOf } from "@idumb/core";
import { describe, expect, test } from "vitest";
import { project, RUNNING, task } from "../board/testing/project.js";
import {
  abandonStep,
  commitStep,
  finishStep,
  newReviewProgress,
  prepareStep,
  reviewAnswer,
  startStep,
  TaskLedger,
  taskBeforeStep,
  undoStep,
} from "../index.js";
import { committedProject } from "../testing/project.js";

const TODO = { "TODO.md": task(1, "NOT STARTED") };
const answer = (status, more = {}) => ({ status, summary: "Did it", artifactPaths: [], ...more });

async function begin(context, step, number = 1) {
  const { job } = await prepareStep(context, step, number);
  await startStep(context, job);
  return { ...job, progress: newReviewProgress() };
}

async function agentWrites(context, path, more = {}) {
  const before = await fingerprintOf(context.root, path);
  context.write(path, "by the agent");
  const change = { path, before, after: await fingerprintOf(context.root, path), wasDirty: false, isCertain: true };
  await new TaskLedger(context.workspace, 1).record([{ ...change, ...more }], "child");
}

describe("preparing", () => {
  test("changes nothing, and never names an artifact that exists", async () => {
    const context = project(TODO);
    const { job, brief } = await prepareStep(context, "research", 1);

    expect(brief).toContain(`write your report to ${job.folder}/reports/research-001.md\n\n### 1. Task`);
    expect(context.get("TODO.md")).toBe(TODO["TODO.md"]);
    expect(JSON.parse(JSON.stringify(job))).toEqual(job);

    context.put(job.path, "First");
    expect((await prepareStep(context, "research", 1)).job.path).toMatch(/research-002\.md$/);
  });

  test("an implementation resumes at the first unfinished phase", async () => {
    const context = project(RUNNING);
    await context.board.change(1, { by: "agent", phases: { 1: "completed" } });

    const { brief } = await prepareStep(context, "implement", 1);
    expect(brief).toContain("Phase 1: A [COMPLETED]\nPhase 2: B [NOT STARTED]\nStart at phase 2.");
  });

  test("a dependency stops every step, and an open task below stops only the implementation", async () => {
    const waiting = task(2, "IN PROGRESS", "**Parent**: 1", "**Dependencies**: 3");
    const context = project({ "TODO.md": task(1, "NOT STARTED") + waiting + task(3, "NOT STARTED") });

    await expect(prepareStep(context, "plan", 2)).rejects.toThrow("waits for: task 3 is NOT STARTED");
    await expect(prepareStep(context, "implement", 1)).rejects.toThrow("open tasks of its own: 2.");
    expect((await prepareStep(context, "plan", 1)).job.step).toBe("plan");
  });
});

describe("reviewing", () => {
  test("a report must exist, under the name asked for or in the same folder", async () => {
    const context = project(TODO);
    const job = await begin(context, "research");
    const own = `${job.folder}/reports/mine.md`;
    context.put(own, "Findings");

    const elsewhere = await reviewAnswer(context, job, answer("success", { artifactPaths: ["TODO.md"] }), 0);
    expect(elsewhere.again).toContain("FILE_NOT_FOUND");
    expect(await reviewAnswer(context, job, answer("success", { artifactPaths: [own] }), 0)).toEqual({});
  });

  test("a failing check sends the agent back three times, however many files it changes", async () => {
    const context = committedProject({ ...TODO, broken: "" });
    const job = await begin(context, "implement");

    for (const files of [1, 2, 3]) {
      expect((await reviewAnswer(context, job, answer("success"), files)).again).toContain("CHECK_FAILED");
    }
    expect((await reviewAnswer(context, job, answer("success"), 4)).refusal.code).toBe("CHECK_FAILED");
    expect(job.progress.checkOutput).toContain("one is wrong");

    rmSync(join(context.root, "broken"));
    expect(await reviewAnswer(context, job, answer("success"), 4)).toEqual({});
    expect(job.progress).toMatchObject({ checkOutput: "", verifiedSentence: expect.stringContaining("passed") });
  });

  test("unfinished work goes on while it gets further, for thirty rounds", async () => {
    const context = project(TODO);
    const job = await begin(context, "implement");

    let rounds = 0;
    while ((await reviewAnswer(context, job, answer("partial"), rounds)).again) rounds++;
    expect(rounds).toBe(30);
  });

  test.each([[1], [["1"]], [[1]]])("phases reported as %j are marked", async (phasesCompleted) => {
    const context = project(RUNNING);
    const job = await begin(context, "implement");

    const { again } = await reviewAnswer(context, job, answer("partial", { phasesCompleted }), 0);
    expect(again).toContain("Go on with phase 2.");
  });
});

describe("ending", () => {
  async function commit(context, job) {
    return commitStep(context, job, await finishStep(context, job, answer("success")), "Did it");
  }

  test("an implementation commits its own files, and neither the user's nor uncertain ones", async () => {
    const context = committedProject(TODO);
    const job = await begin(context, "implement");
    await agentWrites(context, "own.ts");
    await agentWrites(context, "maybe.ts", { isCertain: false });
    context.write("users.ts", "by the user");

    const result = await commit(context, job);
    expect(result.commit.files).toEqual([".opencode/specs/state.json", "TODO.md", "own.ts"]);
    expect(result.leftOut).toEqual(["maybe.ts"]);
    expect(context.git("log", "-1", "--format=%B").trim()).toBe("Task 1: implement Task\n\nDid it");
    expect((await context.board.get(1)).status).toBe("completed");
  });

  test("a plan does not take code along", async () => {
    const context = committedProject(TODO);
    const job = await begin(context, "plan");
    await agentWrites(context, "unchecked.ts");
    context.write(job.path, "# Plan\n");

    expect((await commit(context, job)).commit.files).toEqual([job.path, ".opencode/specs/state.json", "TODO.md"]);
  });

  test("a file that the user also changed stops the commit", async () => {
    const context = committedProject(TODO);
    const job = await begin(context, "implement");
    await agentWrites(context, "both.ts");
    context.write("both.ts", "by the user");

    expect((await commit(context, job)).refusal.code).toBe("GIT_COMMIT_FAILED");
    expect(context.git("log", "--format=%s").trim()).toBe("Start");
  });

  test("an interrupted step stays in progress until the next attempt, and a failed one blocks", async () => {
    const context = project(TODO);
    await begin(context, "plan");

    const { task } = await abandonStep(context, "plan", 1, answer("interrupted"));
    expect(task).toMatchObject({ status: "in_progress", fields: { "last attempt": "/plan ended unfinished: Did it" } });

    await begin(context, "plan");
    expect(context.get("TODO.md")).not.toContain("Last attempt");

    const failed = await abandonStep(context, "plan", 1, answer("failure", { code: "TIMEOUT" }));
    expect(failed).toMatchObject({ task: { status: "blocked" }, reason: "/plan ended with TIMEOUT: Did it" });
  });

  test("undoing a step reopens a completed parent, and leaves a status that no step sets", async () => {
    const context = project({ "TODO.md": task(1, "IN PROGRESS") + task(2, "PLANNED", "**Parent**: 1") });
    const job = await begin(context, "implement", 2);
    await finishStep(context, job, answer("success"));
    await context.board.change(1, { by: "user", status: "completed" });

    const undo = async () => {
      const changes = [];
      for await (const { task } of undoStep(context, 2, taskBeforeStep(job)))
        changes.push(`${task.number} ${task.status}`);
      return changes;
    };
    expect(await undo()).toEqual(["2 planned", "1 in_progress"]);

    await context.board.change(2, { by: "user", status: "abandoned" });
    expect(await undo()).toEqual([]);
  });
});
