import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { runShell } from "../process/run.js";
import { ChangeTracker } from "./tracker.js";

const COMMIT = "git add -A && git -c user.name=t -c user.email=t@example.com commit -qm m";
const REPO = `git init -q; mkdir s; echo 1 >a; echo 1 >s/b; echo out >.gitignore; ${COMMIT}; echo 2 >s/b; mkdir out; echo 1 >out/x`;

async function project(setup, folder = ".") {
  const cwd = mkdtempSync(join(tmpdir(), "changes-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const sh = async (command) => expect(await runShell(command, { cwd })).toMatchObject({ code: 0 });
  await sh(setup);
  return { sh, tracker: new ChangeTracker(join(cwd, folder)) };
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
