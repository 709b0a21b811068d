import { chmodSync, renameSync } from "node:fs";
import { expect, test } from "vitest";
import { fakeProject, returns, shell, until, write } from "../testing/index.js";

const RECORDS = [".opencode/specs/state.json", "TODO.md"];

function taskProject(files = {}) {
  const task = "### 1. Retry\n- **Status**: [NOT STARTED]\n";
  return fakeProject({ files: { "TODO.md": task, "mine.txt": "1\n", ...files } });
}

async function implement(project, ...steps) {
  const session = await project.session();
  await session.command("implement", "1", { children: { "idumb-builder": steps } });

  const files = project.git("show", "--name-only", "--format=").split("\n");
  return { told: session.notices.at(-1), committed: files.filter((path) => !RECORDS.includes(path)) };
}

test("what the user saves during a call is left out and named, and what the builder claims goes in", async () => {
  const project = taskProject({
    "slow.sh": "echo 1 > generated.txt; until test -e credentials.json; do sleep 0.02; done",
  });
  const claim = returns({ artifacts: [{ type: "file", path: "generated.txt" }] });
  const running = implement(project, shell("echo 42 > a.txt && sh slow.sh"), claim);

  await until(() => project.exists("generated.txt"));
  project.write("mine.txt", "2\n");
  project.write("credentials.json", "{}");

  const { told, committed } = await running;
  expect(committed).toEqual(["a.txt", "generated.txt"]);
  expect(told).toMatch(/Left out.*: credentials.json, mine.txt/);
});

test("a later edit by the builder does not adopt what the user may have saved", async () => {
  const project = taskProject({ "other.sh": "echo user >> mine.txt" });
  const { told, committed } = await implement(
    project,
    shell("sh other.sh"),
    shell("echo agent | tee -a mine.txt a.txt"),
    returns(),
  );

  expect(committed).toEqual(["a.txt"]);
  expect(told).toMatch(/Left out.*: mine.txt/);
});

test("a lockfile and a formatter's targets are the builder's, and other files of that time are not", async () => {
  const project = taskProject({
    "node_modules/.bin/npm": "#!/bin/sh\necho 1 | tee package-lock.json notes.txt",
    "node_modules/.bin/prettier": "#!/bin/sh\necho 2 | tee src/a.ts src/new.json other.ts",
    "src/a.ts": "",
    "other.ts": "",
  });
  for (const tool of ["node_modules/.bin/npm", "node_modules/.bin/prettier"]) chmodSync(project.path(tool), 0o755);
  const { told, committed } = await implement(
    project,
    shell("node_modules/.bin/npm install"),
    shell("node_modules/.bin/prettier --write src"),
    returns(),
  );

  expect(committed).toEqual(["package-lock.json", "src/a.ts"]);
  expect(told).toMatch(/Left out.*: notes.txt, other.ts, src\/new.json/);
});

test("an edit inside a submodule is named, and the rest is committed", async () => {
  const project = taskProject();
  project.git("clone", "--quiet", ".", "lib");
  project.git("add", "lib");
  project.git("commit", "-m", "Add a submodule");
  const { told, committed } = await implement(project, write("lib/mine.txt"), write("a.txt"), returns());

  expect(committed).toEqual(["a.txt"]);
  expect(told).toMatch(/Left out.*submodule.*: lib\/mine.txt/);
});

test("a call's files are not lost when git fails as it ends", async () => {
  const project = taskProject({ "break.sh": "mv .git/index .git/good; echo broken > .git/index; echo 1 > made.txt" });
  const mend = (request) => {
    renameSync(project.path(".git/good"), project.path(".git/index"));
    return returns()(request);
  };
  const { told } = await implement(project, shell("sh break.sh"), mend);

  expect(project.toasts.join("\n")).toContain("git could not tell which files changed");
  expect(told).toMatch(/Left out.*: made.txt/);
});

test("when git fails, the anchors do not count as committed", async () => {
  const project = fakeProject();
  await project.cli("anchor", 'add "Never push"');
  project.write(".git/index", "broken");
  const session = await project.session();

  expect(await session.shell("git clean -fd")).toMatchObject({ kind: "deny", refusal: { code: "PROTECTED_FILE" } });
  expect(project.toasts.join("\n")).toMatch(/git could not tell whether the anchors are committed: .*index/);
});

test.each([
  [["mv notes.md src/notes.md"], "src/notes.md"],
  [["mv notes.md src/n.md && echo more >> src/n.md"], "src/n.md"],
  [["mv notes.md n.md", "mv n.md src/n.md", "echo more >> src/n.md"], "src/n.md"],
  [["mv notes.md .git/kept", "mv .git/kept src/n.md"], "src/n.md"],
])("the user's untracked file stays theirs after %j, even if the builder claims it", async (commands, path) => {
  const project = taskProject({ "src/a.ts": "" });
  project.write("notes.md", "mine\n");
  const claim = returns({ artifacts: [{ type: "file", path }] });
  const { told, committed } = await implement(project, write("a.txt"), ...commands.map((each) => shell(each)), claim);

  expect(committed).toEqual(["a.txt"]);
  expect(told).toMatch(new RegExp(`Left out.*: ${path}$`, "m"));
});

test("of a moved folder, the tracked files and the builder's go in, and the user's is named", async () => {
  const project = taskProject({ "src/my dir/c.ts": "old\n" });
  project.write("src/my dir/wip.ts", "mine\n");
  const move = shell("mv 'src/my dir' src/other && echo 1 > a.txt");
  const { told, committed } = await implement(project, write("src/my dir/new.ts"), move, returns());

  expect(committed).toEqual(["a.txt", "src/other/c.ts", "src/other/new.ts"]);
  expect(told).toMatch(/Left out.*: src\/other\/wip.ts$/m);
});

test("an environment and installed packages are named as folders, unless the project commits them", async () => {
  const project = taskProject({ "vendor/node_modules/a.js": "" });
  const made = ["env/pyvenv.cfg", "env/bin/activate", "node_modules/a/index.js", "vendor/node_modules/b.js"];
  const { told, committed } = await implement(project, ...made.map((path) => write(path)), returns());

  expect(committed).toEqual(["vendor/node_modules/b.js"]);
  expect(told).toMatch(/Left out.*gitignore: env\/, node_modules\/$/m);
});

test.each([
  ["git rm -q --cached mine.txt && echo mine.txt >> .gitignore", "D  mine.txt"],
  ["git rm -q --cached mine.txt && echo mine.txt | tee -a .gitignore mine.txt", "D  mine.txt"],
  ["git update-index --chmod=+x mine.txt", "M  mine.txt"],
])("what `%s` changes only in the index stays staged, and is named", async (command, status) => {
  const project = taskProject();
  project.git("config", "core.fileMode", "false");
  const { told, committed } = await implement(project, shell(command), returns());

  expect(committed).not.toContain("mine.txt");
  expect(project.git("status", "--porcelain")).toBe(status);
  expect(told).toContain("Still staged, and not committed: mine.txt");
});

test("a file of the builder's is committed with the mode that it staged", async () => {
  const project = taskProject();
  project.git("config", "core.fileMode", "false");
  await implement(project, write("run.sh"), shell("git add --chmod=+x run.sh"), returns());

  expect(project.git("ls-tree", "HEAD", "run.sh")).toMatch(/^100755/);
});
