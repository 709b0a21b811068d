import { rmSync, truncateSync } from "node:fs";
import { expect, test } from "vitest";
import { fakeProject, fakeSession } from "../testing/index.js";
import type { FakeProject } from "../testing/project.js";

async function restoreNewest(project: FakeProject): Promise<void> {
  const [copy] = (await project.cli("restore")).data as { id: string }[];

  await project.cli("restore", copy?.id ?? "none");
}

test("nothing saved is in a log, and not even a mirror push sends it", async () => {
  const session = await fakeSession();
  const { project } = session;
  project.git("switch", "--quiet", "--create", "spike");
  project.git("commit", "--quiet", "--allow-empty", "--message", "Private");
  const tip = project.git("rev-parse", "HEAD");
  project.git("switch", "--quiet", "main");
  project.write("notes.txt", "mine\n");
  const blob = project.git("hash-object", "notes.txt");

  await session.shell("git branch -D spike && rm notes.txt", { approves: true });
  project.git("init", "--quiet", "--bare", "../remote.git");
  project.git("push", "--quiet", "--mirror", "../remote.git");

  expect(project.git("log", "--all", "--format=%H")).toBe(project.git("rev-parse", "main"));
  const pushed = project.git("-C", "../remote.git", "cat-file", "--batch-all-objects", "--batch-check");
  expect([project.git("rev-parse", "main"), tip, blob].map((id) => pushed.includes(id))).toEqual([true, false, false]);

  await restoreNewest(project);
  expect([project.git("rev-parse", "spike"), project.read("notes.txt")]).toEqual([tip, "mine\n"]);
});

test.each(["rm notes.txt", "sh run.sh"])("outside git, what `%s` removed comes back", async (command) => {
  const project = fakeProject({ files: { "notes.txt": "mine\n", "run.sh": "rm notes.txt" } });
  rmSync(project.path(".git"), { recursive: true });
  await project.restart();

  await (await project.session()).shell(command, { approves: true });
  expect(project.exists("notes.txt")).toBe(false);

  await restoreNewest(project);
  expect(project.read("notes.txt")).toBe("mine\n");
});

test.each(["rm notes.txt", "sh run.sh"])("at observe, what `%s` removed is still saved", async (command) => {
  const settings = { governance: { level: "observe" } };
  const session = await fakeSession({ files: { "run.sh": "rm notes.txt" }, settings });
  const { project } = session;
  project.write("notes.txt", "mine\n");

  await session.shell(command);
  expect(project.exists("notes.txt")).toBe(false);

  await restoreNewest(project);
  expect(project.read("notes.txt")).toBe("mine\n");
});

test("a copy outlasts the very git clean that it was made for", async () => {
  const session = await fakeSession({ files: { ".gitignore": ".env\n" } });
  const { project } = session;
  project.write(".env", "PORT=3000\n");

  await session.shell("git clean -qfdx", { approves: true });
  expect(project.exists(".env")).toBe(false);

  await project.restart();
  await restoreNewest(project);
  expect(project.read(".env")).toBe("PORT=3000\n");
});

test("if the user agrees to lose what is too large, the rest is saved and they are told which is which", async () => {
  const session = await fakeSession();
  const { project } = session;
  project.write("notes.txt", "mine\n");
  project.write("film.mov", "");
  truncateSync(project.path("film.mov"), 101 * 1024 * 1024);

  expect(await session.shell("rm notes.txt film.mov", { approves: true })).toMatchObject({
    kind: "ask",
    refusal: { reason: expect.stringContaining("film.mov is larger than 100 MB") },
  });
  expect(project.toasts).toEqual([expect.stringMatching(/^Saved notes.txt. Too large to save: film.mov./)]);
});

test("a call whose copy cannot be written does not run unasked", async () => {
  const session = await fakeSession();
  const { project } = session;
  await session.shell("echo draft > draft.txt");
  project.write(".git/idumb", "A file is in the store's place.");

  expect(await session.shell("rm draft.txt")).toMatchObject({
    kind: "ask",
    refusal: { reason: expect.stringContaining("No copy could be kept") },
  });
  expect(project.exists("draft.txt")).toBe(true);
});
