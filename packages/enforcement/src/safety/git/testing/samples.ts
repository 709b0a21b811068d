import { execFileSync } from "node:child_process";
import { mkdtempSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { settingsSchema } from "@idumb/core";
import { readToolUse } from "../../../gate/call.js";
import type { Loss } from "../../loss.js";
import { findGitLosses } from "../find.js";

/**
 * The repositories that the table's examples run in. In `project`, each file and branch is named after its state.
 * `carrier` is a branch that tracks two files which lie in the project untracked and ignored.
 */
const SAMPLES = `
git init -q -b main tidy && cd tidy
mkdir src .githooks
for name in clean edited staged deleted src/deep .githooks/pre-commit; do echo "first $name" > $name; done
printf '.env\\ndist\\n' > .gitignore
git add . && git commit -qm first
git update-ref refs/remotes/origin/main HEAD
echo second > edited && git commit -qam second
cd ..
for name in project conflicted detached parent; do cp -R tidy $name; done

cd conflicted
git checkout -qb other HEAD~1 && echo other | tee edited > clean && git commit -qam other
cp -R . ../rebasing
git merge main || true
cp -R . ../resolved && echo by hand > ../resolved/edited
cd ../rebasing && { git rebase main || true; } && echo by hand > edited

cd ../detached && git checkout -q --detach && git commit -qm nameless --allow-empty
cd ../parent && git -c protocol.file.allow=always submodule -q add ../tidy module && git commit -qm module
cd ../tidy && git worktree add -q --detach ../linked HEAD~1
for folder in ../linked ../parent/module; do echo mine | tee $folder/edited > $folder/untracked; done

cd ../project
git branch merged HEAD~1 && git tag v1 merged
git checkout -qb unmerged merged && git commit -qm unmerged --allow-empty
git checkout -qb carrier merged && echo theirs | tee .env > untracked && git add -f . && git commit -qm carrier
git checkout -q main
for name in older newer; do echo $name > clean && git stash -qm $name; done
mkdir notes dist
for name in edited staged added src/deep untracked notes/todo .env dist/out; do echo "my $name" > $name; done
git add staged added && rm deleted
git diff edited > ../edited.patch
git config alias.undo 'reset --hard'
git config alias.co checkout
git config alias.wipe '!f() { git restore "$1"; }; f'
git config alias.loop loop
`;

const ENVIRONMENT = {
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_AUTHOR_NAME: "Test",
  GIT_AUTHOR_EMAIL: "test@example.com",
  GIT_COMMITTER_NAME: "Test",
  GIT_COMMITTER_EMAIL: "test@example.com",
};

/** Really runs the code, so `cwd` must be a scratch folder. */
export function run(code: string, cwd: string): string {
  return execFileSync("sh", ["-ec", code], { cwd, env: { ...process.env, ...ENVIRONMENT }, stdio: "pipe" }).toString();
}

/** Makes the samples in a new scratch folder, and returns that. */
export function makeSamples(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "idumb-git-")));
  run(SAMPLES, folder);
  return folder;
}

/** What a command line would lose through git. Runs none of it. */
export async function lossesOf(command: string, root: string): Promise<Loss[]> {
  const place = { root, cwd: root, home: "/home/nobody" };
  const use = { kind: "shell", tool: "shell", input: {}, command, cwd: root, background: false } as const;
  const call = readToolUse(use, place, settingsSchema.parse({}).gate);
  if (!call) return [];

  const losses: Loss[] = [];
  for (const act of call.acts) {
    if (act.effect !== "reads") losses.push(...(await findGitLosses({ act, call, use, place })));
  }
  return losses;
}
