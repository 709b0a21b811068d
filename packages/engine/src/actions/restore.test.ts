import { chmodSync, mkdirSync, readdirSync, readlinkSync, renameSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { CopyStore, type KeptCommit, Workspace } from "@idumb/core";
import { expect, test } from "vitest";
import { fakeProject } from "../testing/index.js";
import type { FakeProject } from "../testing/project.js";

async function save(project: FakeProject, paths: string[], commits: KeptCommit[] = [], root = "."): Promise<string> {
  const store = new CopyStore(new Workspace(project.path(root)));
  const { copy } = await store.save({ paths: paths.map((path) => project.path(path)), commits }, "a command");

  return copy?.id ?? "";
}

function commit(project: FakeProject, path: string): string {
  project.write(path, `${path}\n`);
  project.git("add", path);
  project.git("commit", "--quiet", "--message", path);

  return project.git("rev-parse", "HEAD");
}

function collectGarbage(project: FakeProject): void {
  project.git("reflog", "expire", "--expire=now", "--all");
  project.git("gc", "--quiet", "--prune=now");
}

test("a saved call is toasted, journaled and listed, with its secrets masked", async () => {
  const project = fakeProject();
  const session = await project.session();
  const token = `ghp_${"a1B2".repeat(9)}`;
  project.write("notes.txt", "mine\n");

  await session.shell(`echo ${token}; git clean -f notes.txt`, { approves: true });

  const [copy] = (await project.cli("restore")).data as { id: string; command: string }[];
  expect(copy).toMatchObject({ paths: ["notes.txt"], command: expect.stringMatching(/^echo .* notes.txt$/) });
  expect(copy?.command).not.toContain(token);
  expect(project.toasts).toEqual([`Saved notes.txt. To bring it back: /idumb:restore ${copy?.id}`]);

  const journal = await new Workspace(project.root).session(session.id).journal.read();
  expect(journal).toContainEqual(expect.objectContaining({ type: "saved", id: copy?.id }));
});

test("content, mode, links and the staged version come back, and saving shows nowhere in git", async () => {
  const project = fakeProject();
  project.write("README.md", "staged\n");
  project.git("add", "README.md");
  project.write("README.md", "on disk\n");
  project.write("bin/my tool", "#!/bin/sh\n");
  chmodSync(project.path("bin/my tool"), 0o750);
  symlinkSync("nowhere", project.path("link"));

  const view = () =>
    ["status --short --ignored", "ls-files -s", "for-each-ref"].map((line) => project.git(...line.split(" ")));
  const before = view();
  const id = await save(project, ["README.md", "bin/my tool", "link", "absent"]);
  expect(view()).toEqual(before);

  const store = project.path(".git/idumb");
  const names = readdirSync(store, { recursive: true, encoding: "utf8" });
  expect(names.filter((name) => statSync(join(store, name)).mode & 0o077)).toEqual([]);

  project.git("reset", "--hard");
  project.git("clean", "-fdx");
  collectGarbage(project);
  await project.cli("restore", id);

  expect([project.read("README.md"), project.git("show", ":README.md")]).toEqual(["on disk\n", "staged"]);
  expect(statSync(project.path("bin/my tool")).mode & 0o777).toBe(0o750);
  expect(readlinkSync(project.path("link"))).toBe("nowhere");
});

test("some files can be restored alone, and what they overwrite is saved first", async () => {
  const project = fakeProject();
  const paths = ["a b.txt", "docs/one", "docs2/two"];
  for (const path of paths) project.write(path, "old");
  const id = await save(project, paths);
  for (const path of paths) project.write(path, "new");

  await expect(project.cli("restore", `${id} docs typo`)).rejects.toThrow('has no file at "typo"');
  await expect(project.cli("restore", "../x")).rejects.toThrow("There is no saved copy");
  const { data } = await project.cli("restore", `${id.toUpperCase()} "a b.txt" ./docs/`);
  expect(paths.map((path) => project.read(path))).toEqual(["old", "old", "new"]);

  await project.cli("restore", (data as { backup: string }).backup);
  expect(paths.map((path) => project.read(path))).toEqual(["new", "new", "new"]);
});

test("nothing is written through a link, or over a folder", async () => {
  const project = fakeProject();
  const paths = ["docs/file", "file", "now-a-folder"];
  for (const path of paths) project.write(path, "saved");
  const id = await save(project, paths);

  project.git("clean", "-fd");
  project.write("../elsewhere/file", "theirs");
  project.write("now-a-folder/inner", "theirs");
  symlinkSync("../elsewhere", project.path("docs"));
  symlinkSync("../elsewhere/file", project.path("file"));
  const { text, isFinding } = await project.cli("restore", id);

  expect(isFinding).toBe(true);
  expect(text).toMatch(/docs\/file: docs is now a link[\s\S]*now-a-folder: a folder is in its place/);
  const contents = ["file", "../elsewhere/file", "now-a-folder/inner"].map((path) => project.read(path));
  expect(contents).toEqual(["saved", "theirs", "theirs"]);
});

test("a branch, a tag and stashes outlast git gc, and restoring twice adds nothing", async () => {
  const project = fakeProject();
  project.git("switch", "--quiet", "--create", "spike");
  const tip = commit(project, "spike.txt");
  project.git("tag", "--annotate", "--message", "First", "v1");
  project.git("switch", "--quiet", "main");
  for (const name of ["older", "newer"]) {
    project.write(name, name);
    project.git("stash", "--include-untracked", "--message", name);
  }

  const view = () => [project.git("for-each-ref"), project.git("stash", "list")];
  const before = view();
  const id = await save(
    project,
    [],
    [
      { kind: "branch", name: "spike", id: tip },
      { kind: "tag", name: "v1", id: project.git("rev-parse", "v1") },
      { kind: "stash", name: "On main: newer", id: project.git("rev-parse", "stash@{0}") },
      { kind: "stash", name: "On main: older", id: project.git("rev-parse", "stash@{1}") },
    ],
  );
  expect(view()).toEqual(before);

  for (const line of ["branch -D spike", "tag -d v1", "stash clear"]) project.git(...line.split(" "));
  collectGarbage(project);
  expect(() => project.git("cat-file", "-e", tip)).toThrow();

  await project.cli("restore", id);
  await project.cli("restore", id);
  expect(view()).toEqual(before);
  expect(project.git("fsck", "--no-dangling")).toBe("");
});

test("commits that were reset away come back on a new branch, even if their parents went later", async () => {
  const project = fakeProject();
  const [start, first, second] = [project.git("rev-parse", "HEAD"), commit(project, "one"), commit(project, "two")];

  const id = await save(project, [], [{ kind: "commits", name: "main", id: second, base: first }]);
  project.git("reset", "--hard", first);
  await save(project, [], [{ kind: "commits", name: "main", id: first, base: start }]);
  project.git("reset", "--hard", start);
  collectGarbage(project);

  expect((await project.cli("restore", id)).text).toBe("Restored commits of main as the branch main-restored.");
  expect([project.git("rev-parse", "main"), project.git("show", "main-restored:one")]).toEqual([start, "one"]);
});

test("a copy goes back to its own worktree, or to this one if that is gone", async () => {
  const project = fakeProject();
  project.git("worktree", "add", "--quiet", "../linked");
  project.write("../linked/draft", "mine");
  const id = await save(project, ["../linked/draft"], [], "../linked");

  rmSync(project.path("../linked/draft"));
  await project.cli("restore", id);
  expect([project.read("../linked/draft"), project.exists("draft")]).toEqual(["mine", false]);

  project.git("worktree", "remove", "--force", "../linked");
  expect((await project.cli("restore")).text).toContain("in the removed worktree");
  await project.cli("restore", id);
  expect(project.read("draft")).toBe("mine");
});

test("a copy made outside git outlasts a move of the project and git init", async () => {
  const project = fakeProject();
  mkdirSync(project.path("../plain"));
  project.write("../plain/draft", "mine");
  const id = await save(project, ["../plain/draft"], [], "../plain");

  rmSync(project.path("../plain/draft"));
  rmSync(project.root, { recursive: true });
  renameSync(project.path("../plain"), project.root);
  project.git("init", "--quiet");
  await project.cli("restore", id);

  expect(project.git("status", "--short", "-uall")).toBe("?? draft");
});
