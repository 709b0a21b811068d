import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { commitPaths } from "./index.js";
import { repository } from "./testing/repository.js";

const commit = (root: string, paths: string[], mixed: string[] = []) =>
  commitPaths(root, { paths, mixed, message: "#1 Task" });

test("commits the named files and leaves what was staged", async () => {
  const { root, git, write } = repository();
  const added = ["*", ":(top)x", "-n", 'é "\n', ...Array.from({ length: 1000 }, (_, n) => `many/${n}`)];
  for (const path of [...added, "other", "ignored"]) write(path, "new");
  write(".git/info/exclude", "ignored");
  write("b", "staged");
  git("add", "b");
  write("b", "unstaged");
  rmSync(join(root, "a"));
  const made = await commit(root, [...added, "a", "ignored", "gone"]);
  expect(made?.files.sort()).toEqual([...added, "a"].sort());
  expect(git("status", "--porcelain")).toBe("MM b\n?? other\n");
  expect(git("show", ":b")).toBe("staged");
  expect(await commit(root, added, ["a"])).toBeUndefined();
}, 30_000);

test("a first commit, from a subfolder, and one in a linked worktree", async () => {
  const { root, git, write } = repository([]);
  write("app/a", "1");
  write("staged", "1");
  git("add", "staged");
  expect((await commit(join(root, "app"), ["a"]))?.files).toEqual(["a"]);
  expect(git("status", "--porcelain")).toBe("A  staged\n");
  git("worktree", "add", "linked");
  git("-C", "linked", "mv", "app/a", "c");
  expect((await commit(join(root, "linked"), ["app/a", "c"]))?.files).toEqual(["app/a", "c"]);
  expect(git("-C", "linked", "status", "--porcelain")).toBe("");
});

test.each([
  [".git/hooks/pre-commit", "#!/bin/sh\necho lint says no; exit 1", /lint says no/],
  [".git/MERGE_HEAD", "", /merge is in progress/],
  [".git/rebase-merge/onto", "", /rebase is in progress/],
  [".git/index.lock", "", /locked/],
  [".git/config", "[user]\nname=\nemail=", /identity/],
  ["b", "mixed", /did not make.*"b"/],
])(
  "%s stops the commit and changes nothing",
  async (path, text, cause) => {
    const { root, git, write } = repository();
    write("a", "new");
    write(path, text, 0o755);
    const state = () => [readFileSync(join(root, ".git/index")), git("rev-parse", "HEAD")];
    const before = state();
    await expect(commit(root, ["a"], ["b"])).rejects.toThrow(cause);
    expect(state()).toEqual(before);
  },
  30_000,
);

test("no repository", async () => {
  const { root } = repository([]);
  rmSync(join(root, ".git"), { recursive: true });
  await expect(commit(root, ["a"])).rejects.toThrow(/GIT_COMMIT_FAILED.*not a git repository/);
});

test("a commit starts no maintenance, so what the user staged survives a gc that is due", async () => {
  const { root, git, write } = repository();
  git("repack");
  write("b", "second pack");
  git("commit", "-am", "More");
  git("repack");
  write("b", "staged");
  git("add", "b");
  write("b", "edited further");
  const due = { auto: "1", autoPackLimit: "1", autoDetach: "false", pruneExpire: "now" };
  for (const [key, value] of Object.entries(due)) git("config", `gc.${key}`, value);
  write("a", "new");

  await commit(root, ["a"]);
  expect(git("show", ":b")).toBe("staged");
});

test("a lock that is held for a while is waited for, before the commit and after it", async () => {
  const { root, git, write } = repository();
  write("a", "new");
  write(".git/index.lock", "");
  setTimeout(() => rmSync(join(root, ".git/index.lock")), 1300);
  const lockAgain = "touch .git/index.lock; (sleep 0.3; rm .git/index.lock) >/dev/null 2>&1 &";
  write(".git/hooks/post-commit", `#!/bin/sh\n${lockAgain}\n`, 0o755);

  expect((await commit(root, ["a"]))?.files).toEqual(["a"]);
  expect(git("status", "--porcelain")).toBe("");
}, 30_000);
