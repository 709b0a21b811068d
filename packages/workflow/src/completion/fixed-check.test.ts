import { ChangeTracker } from "@idumb/core";
import { expect, test } from "vitest";
import { task } from "../board/testing/project.js";
import { judgeCompletion, newReviewProgress, prepareStep, recordBaseline, reviewAnswer, TaskLedger } from "../index.js";
import { committedProject } from "../testing/project.js";

const TODO = { "TODO.md": task(1, "IN PROGRESS") };

async function begin(context) {
  await recordBaseline(context, await context.board.get(1));
}

async function judge(context) {
  return (await judgeCompletion(context, await context.board.get(1), "step")).kind;
}

test("a change of the settings waits for the next step", async () => {
  const context = committedProject({ ...TODO, broken: "" });
  await begin(context);
  context.write(".idumb/brain/config.json", '{"workflow": {"checkCommand": ""}}');
  expect(await judge(context)).toBe("refused");

  await begin(context);
  expect(await judge(context)).toBe("verified");
});

test("a script that the task removed holds over attempts, until the user commits that", async () => {
  const context = committedProject({ ...TODO, "package.json": '{"scripts": {"test": "exit 1"}}' }, {});
  await begin(context);

  const tracker = new ChangeTracker(context.root);
  await tracker.begin({ id: "call", owner: "builder", paths: ["package.json"], isExact: true });
  context.write("package.json", "{}");
  await new TaskLedger(context.workspace, 1).record(await tracker.end("call"), "builder");
  expect(await judge(context)).toBe("refused");

  await begin(context);
  expect(await judge(context)).toBe("refused");

  context.git("commit", "-am", "Drop the tests");
  await begin(context);
  expect(await judge(context)).toBe("verified");
});

test.each([
  ["from the start", true, 0],
  ["after the work", false, 1],
])("a check that hangs %s is waited for twice", async (_, hangsBefore, sendBacks) => {
  const workflow = { checkCommand: "sleep 60", checkTimeoutSeconds: 0.05 };
  const context = committedProject(TODO, { workflow });
  if (hangsBefore) await begin(context);

  const job = { ...(await prepareStep(context, "implement", 1)).job, progress: newReviewProgress() };
  const review = () => reviewAnswer(context, job, { status: "success", summary: "", artifactPaths: [] }, 0);
  for (let round = 0; round < sendBacks; round++) expect((await review()).again).toContain("watch mode");

  expect((await review()).refusal.reason).toContain("watch mode");
});
