import { truncateSync } from "node:fs";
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

/** The user has edited a file, and has a new one that makes `git stash` fail. */
async function withWork() {
  const session = await fakeSession({ files: { "src/a.js": "committed\n" } });
  session.project.write("src/a.js", "mine\n");
  session.project.write("notes.txt", "my notes\n");
  session.project.git("add", "--intent-to-add", "notes.txt");

  return session;
}

test.each([
  ["git stash; git reset --hard", "src/a.js"],
  ["git stash -u 2>&1 | tail -1 && git checkout -- .", "src/a.js"],
  ["git diff --quiet && git stash; git checkout .", "src/a.js"],
  ["git commit -am ''; git reset --hard", "notes.txt"],
  ["mv src/* lib/; rm -rf src", "src/a.js"],
  ["mv notes.txt archive/notes.txt; rm -f notes.txt", "notes.txt"],
])("`%s` keeps a copy of %s, since the step that protects it may fail", async (command, path) => {
  const session = await withWork();
  const { project } = session;
  const before = project.read(path);

  expect(await session.shell(command)).toMatchObject({ kind: "save" });
  expect(project.exists(path) && project.read(path)).not.toBe(before);

  const [copy] = (await project.cli("restore")).data as { id: string }[];
  await project.cli("restore", copy?.id);
  expect(project.read(path)).toBe(before);
});

test.each([
  "git stash && git reset --hard",
  "git stash; git checkout -b topic; git stash pop",
  "git add -A; git commit -m Work; git switch -c topic",
  "mkdir lib && mv src/* lib/ && rm -rf src",
  "mv notes.txt ideas.txt; rm -rf dist",
])("`%s` needs no copy", async (command) => {
  expect(await (await withWork()).shell(command)).toMatchObject({ kind: "allow" });
});

test("a file that is too large for a copy in case is not asked about", async () => {
  const session = await withWork();
  truncateSync(session.project.path("notes.txt"), 101 * 1024 * 1024);

  expect(await session.shell("mv notes.txt ideas.txt; rm -f notes.txt")).toMatchObject({ kind: "save" });
});

test("`git rm` of a submodule is asked about as `rm` is", async () => {
  const session = await fakeSession({ files: { "a.c": "committed\n", ".gitignore": ".env\n" } });
  const { project } = session;
  project.git("-c", "protocol.file.allow=always", "submodule", "add", project.root, "vendor/lib");
  project.git("commit", "-m", "A submodule");
  const judged = async (command: string) => (await project.cli("check", JSON.stringify(command))).data;

  expect(await judged("git rm -rf vendor")).toMatchObject({ verdict: "allow" });

  project.write("vendor/lib/.env", "A=1\n");
  expect(await judged("git rm vendor/lib")).toMatchObject({ verdict: "ask" });

  project.write("vendor/lib/a.c", "mine\n");
  project.write("vendor/lib/new.c", "new\n");
  expect(await judged("git rm -f a.c")).toMatchObject({ verdict: "allow" });
  expect(await session.shell('git rm -f "$(cat missing)"')).toMatchObject({ kind: "save" });

  for (const command of ["rm -rf vendor/lib", "git rm -f vendor/lib", "git rm -rf vendor"]) {
    expect(await session.shell(command)).toMatchObject({
      kind: "ask",
      refusal: { reason: expect.stringMatching(/vendor\/lib\/a\.c.*vendor\/lib\/new\.c/) },
    });
  }

  await session.shell("git rm -f vendor/lib", { approves: true });
  const [copy] = (await project.cli("restore")).data as { id: string }[];
  await project.cli("restore", copy?.id);
  expect(project.read("vendor/lib/a.c")).toBe("mine\n");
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
