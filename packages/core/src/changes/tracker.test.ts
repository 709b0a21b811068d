import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { runShell } from "../process/run.js";
import { ChangeTracker } from "./tracker.js";

const COMMIT = "git add -A && git -c user.name=t -c user.email=t@example.com commit -qm m";
const REPO = `git init -q; mkdir s; echo 1 >a; echo 1 >s/b; echo out >.gitignore; ${COMMIT}; echo 2 >s/b; mkdir out; echo 1 >out/x`;

const SUBMODULE = `${REPO}; git init -q lib; (cd lib; echo 1 >f; echo 1 >g; ${COMMIT}); ${COMMIT}; echo 2 >lib/g`;
const UNTRACKED = `${REPO}; mkdir -p u/deep u/out; echo 1 | tee u/a u/deep/b u/out/c`;

async function project(setup, folder = ".") {
  const cwd = mkdtempSync(join(tmpdir(), "changes-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const sh = async (command) => expect(await runShell(command, { cwd })).toMatchObject({ code: 0 });
  await sh(setup);
  return { cwd, sh, tracker: new ChangeTracker(join(cwd, folder)) };
}

test.each([
  { run: "echo 3 >s/b; echo 1 >'é n'", want: ["s/b dirty", "é n"] },
  { run: "mv a c", want: ["a", "c"] },
  { run: "git checkout -q s/b", want: ["s/b dirty"] },
  { run: `echo 2 >a; ${COMMIT}`, want: ["a"] },
  { run: "echo 1 >a; git rm -q --cached a; git add s; mkdir .idumb; echo 1 >.idumb/x", want: [] },
  { run: "echo >.gitignore", want: [".gitignore"] },
  { run: "echo 2 >out/x; echo 2 >a", paths: ["./out/x"], isExact: true, want: ["out/x dirty"] },
  { run: `echo 1 >s/n; echo 2 >a; ${COMMIT}; echo 1 >s/m`, folder: "s", want: ["m", "n"] },
  { run: "echo 1 >out/y", folder: "out", want: ["y"] },
  { setup: "git init -q; echo 1 >a", run: `echo 1 >b; ${COMMIT}`, want: ["b"] },
  { setup: "echo 1 >a; echo 1 >b", run: "rm a; echo 1 >b; echo 1 >c", want: ["a dirty", "c"] },
  {
    setup: UNTRACKED,
    run: "echo 2 | tee u/a u/deep/n u/out/c; rm u/deep/b",
    want: ["u/a dirty", "u/deep/b dirty", "u/deep/n"],
  },
  { setup: UNTRACKED, run: "git add u/a", want: [] },
  { setup: UNTRACKED, run: COMMIT, want: [] },
  { setup: UNTRACKED, run: "echo u >>.gitignore", want: [".gitignore"] },
  { setup: UNTRACKED, run: "echo >.gitignore", want: [".gitignore"] },
  { setup: UNTRACKED, run: "echo 2 | tee u/deep/b u/a", paths: ["u/deep/b"], isExact: true, want: ["u/deep/b dirty"] },
  { setup: UNTRACKED, run: "echo 2 >a; echo 2 >u/a", folder: "u", want: ["a dirty"] },
  { run: "mv s t; echo 2 >a", paths: ["s", "t"], isExact: true, want: ["s/b dirty", "t/b"] },
  { run: "chmod +x a", paths: ["a"], isExact: true, want: ["a"] },
  { setup: "echo 1 >a", run: "mkdir d; echo 1 >d/n", paths: ["d"], isExact: true, want: ["d/n"] },
  { setup: SUBMODULE, run: "echo 3 | tee lib/f lib/g lib/n", want: ["lib/f", "lib/g dirty", "lib/n"] },
  {
    setup: SUBMODULE,
    run: "echo 3 | tee lib/f lib/g",
    paths: ["lib/f", "lib/g"],
    isExact: true,
    want: ["lib/f", "lib/g dirty"],
  },
  { setup: SUBMODULE, run: `cd lib; ${COMMIT}`, want: ["lib"] },
])("$run", async ({ setup = REPO, folder, run, paths = [], isExact = false, want }) => {
  const { sh, tracker } = await project(setup, folder);
  await tracker.begin({ id: "1", owner: "x", paths, isExact });
  await sh(run);
  expect((await tracker.end("1")).map(({ path, wasDirty }) => path + (wasDirty ? " dirty" : ""))).toEqual(want);
  expect(await tracker.end("1")).toEqual([]);
});

test("overlapping owners", async () => {
  const { sh, tracker } = await project(REPO);
  await tracker.begin({ id: "1", owner: "x", paths: ["a"], isExact: false });
  await tracker.begin({ id: "2", owner: "y", paths: ["b"], isExact: false });
  await sh("echo 2 | tee a b c");
  await tracker.end("2");
  expect(await tracker.end("1")).toMatchObject([
    { path: "a", isCertain: true },
    { path: "c", isCertain: false },
  ]);
});

test("a long call owns only what it names", async () => {
  const { sh, tracker } = await project(REPO);
  await tracker.begin({ id: "1", owner: "x", paths: ["a", "s", "made"], isExact: false });
  await sh("mkdir made; echo 2 | tee a s/new made/new");

  const clock = vi.spyOn(Date, "now").mockReturnValue(Date.now() + 2000);
  onTestFinished(() => clock.mockRestore());
  expect(await tracker.end("1")).toMatchObject([
    { path: "a", isCertain: true },
    { path: "made/new", isCertain: true },
    { path: "s/new", isCertain: false },
  ]);
});

test("a large untracked folder is followed by its names, and by the files that have changed before", async () => {
  const { cwd, sh, tracker } = await project(`${UNTRACKED}; mkdir data`);
  for (let n = 0; n <= 5000; n++) writeFileSync(join(cwd, `data/${n}`), "");
  const changesOf = async (command) => {
    await tracker.begin({ id: "1", owner: "x", paths: [], isExact: false });
    await sh(command);
    return (await tracker.end("1")).map(({ path, wasDirty }) => path + (wasDirty ? " dirty" : ""));
  };

  expect(await changesOf("rm data/1; echo 2 | tee data/new u/a")).toEqual(["data/1 dirty", "data/new", "u/a dirty"]);
  expect(await changesOf("echo 3 >data/new")).toEqual(["data/new dirty"]);

  await tracker.begin({ id: "2", owner: "x", paths: ["a"], isExact: false });
  const { files, largeFolders } = await tracker.uncommittedBefore("2");
  expect([...files.keys()].sort()).toEqual(["data/new", "s/b", "u/a", "u/deep/b"]);
  expect(largeFolders).toEqual(["data"]);
}, 30_000);

test("git searches a large untracked folder again only when that can tell something new", async () => {
  const { cwd, sh, tracker } = await project(`${REPO}; mkdir -p 'data [1]/deep'`);
  for (let n = 0; n <= 5000; n++) writeFileSync(join(cwd, `data [1]/deep/${n}`), "");
  const trace = join(cwd, ".git/trace");
  vi.stubEnv("GIT_TRACE", trace);
  onTestFinished(() => vi.unstubAllEnvs());

  const changesOf = async (command) => {
    // A folder's time is trusted only once it is a moment old.
    await sh("sleep 0.05; : >.git/trace");
    await tracker.begin({ id: "1", owner: "x", paths: [], isExact: false });
    await sh(command);
    return (await tracker.end("1")).map(({ path, wasDirty }) => path + (wasDirty ? " dirty" : ""));
  };
  const searches = () => readFileSync(trace, "utf8").match(/--ignored=matching(?!.*exclude)/g) ?? [];

  await changesOf("true");
  expect(await changesOf("echo 2 | tee a new")).toEqual(["a", "new"]);
  expect(searches()).toHaveLength(0);

  expect(await changesOf("cd data*/deep; echo 1 | tee out new")).toEqual(["data [1]/deep/new"]);
  expect(searches()).toHaveLength(1);

  await sh("rm data*/deep/out");
  await changesOf("true");
  await sh(`git config gc.auto 0; ${COMMIT}`);
  expect(await changesOf("echo 2 >'data [1]/deep/7'")).toEqual(["data [1]/deep/7"]);
}, 30_000);

test("when git fails, the cause is given, and not an empty list", async () => {
  const { sh, tracker } = await project(REPO);
  await tracker.begin({ id: "1", owner: "x", paths: [], isExact: false });
  await sh("echo 2 >a; echo broken >.git/index");

  await expect(tracker.end("1")).rejects.toThrow(/git could not tell which files changed: .*index/);
});
