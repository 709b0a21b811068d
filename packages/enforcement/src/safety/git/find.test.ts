import { readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import type { Loss } from "../loss.js";
import { ENTRIES } from "./table/index.js";
import { lossesOf, makeSamples, run } from "./testing/samples.js";

const samples = makeSamples();
const root = join(samples, "project");
afterAll(() => rmSync(samples, { recursive: true }));

/** A doubtful file has a `?` before its name. */
function namesIn(loss: Loss): string[] {
  if (loss.kind === "files") return loss.paths.map((path) => (loss.isDoubtful ? "?" : "") + relative(root, path));
  if (loss.kind === "commits") return loss.commits.map(({ kind, name }) => `${kind}:${name.replace("On main: ", "")}`);
  return [loss.kind];
}

async function lost(command: string): Promise<string> {
  const names = (await lossesOf(command, root)).flatMap(namesIn);
  return [...new Set(names)].sort().join(" ");
}

describe.each(ENTRIES)("$subcommands", ({ loses, harmless }) => {
  test.each(Object.entries(loses))("%s loses %s", async (command, names) => expect(await lost(command)).toBe(names));
  test.each(harmless)("%s loses nothing", async (command) => expect(await lost(command)).toBe(""));
});

test.each([
  ["git undo", "added edited src/deep staged"],
  ["git co edited", "edited"],
  ["git co merged", ""],
  ["cd src && git wipe edited", "edited"],
  ["git -c alias.x='clean -f' x", "untracked"],
  ["git -c alias.x='!git co -- src' x", "src/deep"],
  ["git config alias.p 'push -f' && git p", "irreversible"],
  ["git loop", ""],
  ["git -c alias.add='reset --hard' add .", ""],
  ["cd .. && git --git-dir=project/.git --work-tree=project restore edited", "edited"],
  ["cd .. && GIT_DIR=project/.git GIT_WORK_TREE=project git clean -f", "untracked"],
  ["git --work-tree ../linked clean -f untracked", "../linked/untracked"],
  ["sudo sh -c 'git -C src restore deep'", "src/deep"],
  ['cd "$(git rev-parse --show-toplevel)" && git restore edited', "edited"],
  ['cd "$somewhere" && git reset --hard', "unknown-files"],
  ['cd "$somewhere" && git push -f', "irreversible"],
  ['cd "$somewhere" && git checkout main', ""],
  ['git clone url "$new" && cd "$new" && git reset --hard v1', ""],
  ["cd ../missing && git reset --hard", ""],
  ["echo 'git reset --hard'", ""],
])("%s loses '%s'", async (command, names) => expect(await lost(command)).toBe(names));

test.each([
  "git commit --no-verify -m x",
  "git commit -anm x",
  "git commit -m x --no-veri",
  "git push --no-verify",
  "git merge --no-verify merged",
  "git rebase --no-verify main",
  "git -c core.hooksPath=/dev/null commit",
  "git -c core.hookspath= push",
  "H=/dev/null git --config-env=core.hooksPath=H commit",
  "git config core.hooksPath /dev/null",
  "git config --local core.hooksPath /tmp/no-hooks",
  "HUSKY=0 git commit",
  "export HUSKY=0; git push",
  "env SKIP=eslint git commit",
  "LEFTHOOK=false git commit",
  "SKIP_SIMPLE_GIT_HOOKS=1 git commit",
  "GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.hooksPath GIT_CONFIG_VALUE_0=/dev/null git commit",
  `GIT_CONFIG_PARAMETERS="'core.hooksPath=/dev/null'" git commit`,
  "HUSKY=0 git -c alias.ci=commit ci",
])("%s skips hooks", async (command) => expect(await lost(command)).toBe("skips-hooks"));

test.each([
  "git commit -m --no-verify",
  "git commit -mn",
  "git commit -uno -m x",
  "git commit -n --verify",
  "git merge -n merged",
  "git merge --no-verify-signatures merged",
  "git cherry-pick -n unmerged",
  "git -c core.hooksPath=.githooks commit",
  "git -c core.hooksPath=/dev/null add .",
  "git config core.hooksPath .husky/_",
  "git config --unset core.hooksPath",
  "HUSKY=0 npm ci",
  "HUSKY=0 git fetch",
  "HUSKY=1 SKIP= git commit",
])("%s skips no hooks", async (command) => expect(await lost(command)).toBe(""));

test("a commit is named by its id, with its repository when that is another", async () => {
  const repository = join(samples, "tidy");
  const id = run("git rev-parse HEAD", repository).trim();

  expect(await lossesOf("git -C ../tidy reset --hard HEAD~1", root)).toEqual([
    { kind: "commits", commits: [{ id, kind: "commits", name: "main", repository }] },
  ]);
});

test("unusual file names come back as they are on disk", async () => {
  const names = ['a "quoted"\tname', "né\nline"];
  for (const name of names) writeFileSync(join(samples, "detached", name), "mine");

  const paths = names.map((name) => join(samples, "detached", name));
  expect(await lossesOf("git -C ../detached clean -f", root)).toEqual([{ kind: "files", how: "discards", paths }]);
});

test("judging leaves the index alone, and runs no program that the line names", async () => {
  utimesSync(join(root, "clean"), 1, 1);
  const index = readFileSync(join(root, ".git/index"));

  await lost("git -c core.fsmonitor='touch ran' reset --hard carrier; git clean -fdx");

  expect(readFileSync(join(root, ".git/index"))).toEqual(index);
  expect(await lost("git clean -f")).toBe("untracked");
});

test("a file with a dollar sign in its name is that file, and restoring it spares the index", async () => {
  const folder = join(samples, "routes");
  run("cp -R tidy routes && cd routes && touch '$id.tsx' && git add . && echo mine | tee edited > '$id.tsx'", samples);

  expect(await lossesOf("git restore '$id.tsx'", folder)).toEqual([
    { kind: "files", how: "discards", paths: [join(folder, "$id.tsx")], sparesIndex: true },
  ]);
});
