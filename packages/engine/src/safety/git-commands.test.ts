import { expect, test } from "vitest";
import { fakeSession } from "../testing/index.js";

test("git may not discard the user's edit unasked, but may once it is stashed", async () => {
  const session = await fakeSession();
  session.project.write("README.md", "The user's edit.\n");

  expect(await session.shell("git reset --hard")).toMatchObject({
    kind: "ask",
    refusal: { code: "DESTRUCTIVE_COMMAND", reason: expect.stringContaining("README.md") },
  });
  expect(session.project.read("README.md")).toBe("The user's edit.\n");

  await session.shell("git stash && git reset --hard");
  expect(session.project.read("README.md")).toBe("A project.\n");
});

test("git's hooks may not be skipped unasked", async () => {
  const session = await fakeSession();

  expect(await session.shell("git commit --allow-empty -nm quick")).toMatchObject({
    kind: "ask",
    refusal: { code: "HOOKS_SKIPPED" },
  });
});

test("a deleted branch, tag and stash come back after git has pruned them", async () => {
  const session = await fakeSession();
  const { project } = session;
  const ids = (): string => project.git("rev-parse", "idea", "v1", "stash");

  project.git("switch", "-c", "idea");
  project.git("commit", "--allow-empty", "-m", "An idea");
  project.git("switch", "-");
  project.git("tag", "-am", "First release", "v1");
  project.write("README.md", "Put aside.\n");
  project.git("stash");
  const before = ids();

  await session.shell("git branch -D idea && git tag -d v1 && git stash drop");
  expect(project.git("for-each-ref")).not.toMatch(/idea|v1|stash/);
  project.git("reflog", "expire", "--expire=now", "--all");
  project.git("gc", "--prune=now");

  const [copy] = (await project.cli("restore")).data as { id: string }[];
  await project.cli("restore", copy?.id);
  expect(ids()).toBe(before);
});
