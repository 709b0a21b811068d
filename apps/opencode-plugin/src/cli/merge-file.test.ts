import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { beforeEach, expect, test } from "vitest";

const CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));
let root: string;

beforeEach(() => {
  root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "idumb 100%A it's-")));
  git("init", "-qb", "main");
  git("commit", "--allow-empty", "-qm", "Start");
  return () => fs.rmSync(root, { recursive: true });
});

function run(program: string, args: string[]) {
  const env = { HOME: join(root, ".git/home"), PATH: process.env.PATH };
  return spawnSync(program, args, { cwd: root, encoding: "utf8", env });
}

const git = (...args: string[]) => run("git", ["-c", "user.name=T", "-c", "user.email=t@example.invalid", ...args]);
const idumb = (...args: string[]) => run(process.execPath, [CLI, ...args]);
const read = (path: string): string => fs.readFileSync(join(root, path), "utf8");
const write = (path: string, text: string): void => fs.writeFileSync(join(root, path), text);

/** Does `work` on a new branch from main, and commits it. */
function onBranch(name: string, work: (name: string) => void): void {
  git("checkout", "-qb", name, "main");
  work(name);
  git("add", ".");
  git("commit", "-qm", name);
}

function addAnchorAndTask(name: string): void {
  idumb("anchor", "add", `Rule of ${name}`);
  idumb("task", "add", `Task of ${name}`);
}

function expectAllFour(): void {
  expect(
    read("TODO.md")
      .match(/^###.*/gm)
      ?.sort(),
  ).toEqual(["### 1. Task of a", "### 2. Task of b"]);
  expect(
    read(".idumb/brain/anchors.json")
      .match(/Rule of ./g)
      ?.sort(),
  ).toEqual(["Rule of a", "Rule of b"]);
}

test("two branches that each add an anchor and a task merge cleanly, or with --fix once the copy is gone", () => {
  idumb("init");
  onBranch("a", addAnchorAndTask);
  onBranch("b", addAnchorAndTask);

  // git exits with 1 when no committed file holds the text.
  expect(git("grep", "-F", "-e", root, "-e", dirname(CLI), "a", "b").status).toBe(1);

  for (const way of ["merge", "rebase", "cherry-pick"]) {
    git("checkout", "-qb", way, "b");
    expect({ way, status: git(way, "a").status }).toEqual({ way, status: 0 });
    expectAllFour();
  }
  expect(idumb("validate").stdout).toBe("No findings.\n");

  fs.rmSync(join(root, ".idumb/plugin"), { recursive: true });
  git("checkout", "-q", "b");
  expect(git("merge", "a").status).toBe(1);
  expect(idumb("validate").stdout).toMatch(
    /^(VALIDATION_FAILED: \S+ has an unresolved merge conflict.*\n.*--fix.*\n){3}3 findings/,
  );
  expect(idumb("validate", "--fix").status).toBe(0);
  expectAllFour();
}, 60_000);

test("a TODO.md that is not iDumb's merges as git would, and uninstall gives git's files back", () => {
  write(".gitattributes", "errors.json merge=union\n");
  write("TODO.md", "1\n2\n3\n4\n5\n");
  git("add", ".");
  git("commit", "-qm", "Notes");
  write(".git/info/attributes", "*.bin binary");
  const config = read(".git/config");

  idumb("init");
  expect(git("check-attr", "merge", ".opencode/specs/errors.json").stdout).toContain("union");
  onBranch("a", () => write("TODO.md", "a\n2\n3\n4\n5\n"));
  onBranch("b", () => write("TODO.md", "1\n2\n3\n4\nb\n"));
  expect(git("merge", "a").status).toBe(0);
  expect(read("TODO.md")).toBe("a\n2\n3\n4\nb\n");

  onBranch("c", () => write("TODO.md", "c\n2\n3\n4\n5\n"));
  expect(git("merge", "a").status).toBe(1);
  expect(read("TODO.md")).toBe("<<<<<<< ours\nc\n=======\na\n>>>>>>> theirs\n2\n3\n4\n5\n");

  idumb("uninstall");
  expect([read(".git/config"), read(".git/info/attributes")]).toEqual([config, "*.bin binary"]);
}, 60_000);
