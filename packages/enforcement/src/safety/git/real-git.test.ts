import { cpSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { lossesOf, makeSamples, run } from "./testing/samples.js";

const samples = makeSamples();
afterAll(() => rmSync(samples, { recursive: true }));

/** The files whose content no commit has. */
const WORK = ["edited", "staged", "added", "src/deep", "untracked", "notes/todo", ".env", "dist/out"];

const preparation = fc.constantFrom(
  "git stash",
  "git stash -u",
  "git stash push src",
  "git add -A",
  "git add -u",
  "git add notes",
  "git reset",
  "git restore --staged staged",
  "git commit --allow-empty -m wip",
  "git commit --allow-empty -am wip",
);
const onPaths = fc
  .tuple(
    fc.constantFrom(
      "checkout --",
      "checkout HEAD --",
      "restore",
      "restore -SW",
      "restore -s HEAD",
      "rm -rf",
      "clean -fd",
    ),
    fc.constantFrom(".", "src", "edited staged", "'*ed'", ". ':!src'"),
  )
  .map(([command, pathspecs]) => `git ${command} ${pathspecs}`);
const onAll = fc.constantFrom(
  "git reset --hard",
  "git reset --merge",
  "git checkout -f",
  "git switch -f carrier",
  "git clean -fdx",
  "git clean -fdX",
  "git checkout-index -af",
  "git read-tree -u --reset HEAD",
);

/** Whether a file's content is still on disk, in the index, or in a commit or stash. */
function survivors(root: string): string[] {
  const stashes = "$(git log -g --format=%H refs/stash)";
  const stored = run(`git ls-files -s; git rev-list --objects --all ${stashes}`, root);

  return WORK.filter((name, at) => stored.includes(BLOBS[at] ?? "") || contentOf(join(root, name)) === `my ${name}\n`);
}

function contentOf(path: string): string | undefined {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return undefined;
  }
}

const BLOBS = run(`git hash-object ${WORK.join(" ")}`, join(samples, "project")).split("\n");

test("the files said to be lost are those that git really loses", { timeout: 300_000 }, async () => {
  const lines = fc.tuple(fc.array(preparation, { maxLength: 2 }), fc.oneof(onPaths, onAll));

  const agreesWithGit = fc.asyncProperty(lines, async ([before, last]) => {
    const root = join(samples, "trial");
    rmSync(root, { recursive: true, force: true });
    cpSync(join(samples, "project"), root, { recursive: true });
    run("git status", root);

    const line = [...before, last].join(" && ");
    const paths = (await lossesOf(line, root)).flatMap((loss) => (loss.kind === "files" ? loss.paths : []));
    const predicted = WORK.filter((name) => paths.some((path) => `${join(root, name)}/`.startsWith(`${path}/`)));

    run(line, root);
    const left = survivors(root);
    const lost = WORK.filter((name) => !left.includes(name));

    // A stash of some paths also records the whole index, which nobody means as a way to keep it.
    if (line.includes("stash push")) expect(predicted, line).toEqual(expect.arrayContaining(lost));
    else expect(predicted, line).toEqual(lost);
  });

  await fc.assert(agreesWithGit, { seed: 19, numRuns: 25, endOnFailure: true });
});
