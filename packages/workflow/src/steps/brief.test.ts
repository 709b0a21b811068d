import { join } from "node:path";
import { expect, test } from "vitest";
import { project, task } from "../board/testing/project.js";
import { prepareStep } from "../index.js";

test("an agent that works in a subfolder is given a path that leads to the task's folder", async () => {
  const context = project({ "TODO.md": task(1, "NOT STARTED") });
  const { root } = context.workspace;
  const { job, brief } = await prepareStep({ ...context, directory: join(root, "packages/app") }, "research", 1);

  expect(brief).toContain(`write your report to ${join(root, job.path)}\n`);
  expect(brief).toContain("Give absolute paths in your return.");
});
