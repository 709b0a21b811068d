import { chmodSync, readlinkSync, rmSync, statSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { fakeClock, fakeProject, returns, shell } from "../testing/index.js";

const RULES = [
  { content: "Leave generated code alone", rules: [{ denyPaths: ["gen/**"], except: ["sh generate.sh"] }] },
  { content: "Leave the keys alone", denyPaths: ["*.key"] },
  { content: "No logging", rules: [{ denyContent: [String.raw`console\.log`], in: ["src/**"] }] },
];

let passSeconds: (seconds: number) => void;

function ruledProject(settings = {}, files = {}) {
  // Every call is brief, however busy the machine is.
  passSeconds = fakeClock();

  return fakeProject({
    settings,
    files: {
      ".idumb/brain/anchors.json": { version: 1, anchors: RULES },
      ".gitignore": "*.key\nprivate/\n",
      "gen/a.txt": "old\n",
      "src/a.ts": "console.log('old');\nold();\n",
      "generate.sh": "echo generated > gen/a.txt\n",
      "change.diff": "--- a/gen/a.txt\n+++ b/gen/a.txt\n@@ -1 +1 @@\n-old\n+new\n",
      "TODO.md": "### 1. Retry\n- **Status**: [NOT STARTED]\n",
      ...files,
    },
  });
}

const node = (code) => `node -e "const fs = require('fs'); ${code}"`;
const overwrite = (path, text = "new") => node(`fs.writeFileSync('${path}', '${text}')`);

/** What the model is told of a command. */
async function run(project, command, options = {}) {
  const session = await project.session();

  return (await session.say("Go", { replies: [shell(command), "Done."], ...options })).results.join();
}

test.each([
  ["src/mine.ts", "mine();\n"],
  ["src/a.ts", "console.log('old');\nold();\n"],
])("%s comes back when it was moved and then given a breach", async (path, text) => {
  const project = ruledProject();
  project.write("src/mine.ts", "mine();\n");

  expect(
    await run(project, `mv ${path} src/v.ts && perl -pi -e 's/^(mine|old)/console.log(7); $1/' src/v.ts`),
  ).toContain("RULE_BROKEN");
  expect([project.read(path), project.exists("src/v.ts")]).toEqual([text, false]);
});

test("a moved and edited file that has no copy is left, with its breach", async () => {
  const project = ruledProject();
  project.write("draft.ts", "mine();\n");

  expect(await run(project, "mv draft.ts src/v.ts && perl -pi -e 's/^/console.log(7); /' src/v.ts")).toContain(
    "RULE_BROKEN",
  );
  expect(project.read("src/v.ts")).toContain("mine();");
});

test("a new worktree breaks no rule", async () => {
  const anchors = [{ content: "Leave generated code alone", denyPaths: ["gen"] }];
  const project = ruledProject({}, { ".idumb/brain/anchors.json": { version: 1, anchors }, ".gitignore": ".trees\n" });

  expect(await run(project, "git worktree add -q .trees/x -b x")).toBe("");
});

test.each([
  "find . -name a.txt -exec sed -i.bak s/old/new/ {} +; find . -name '*.bak' -delete",
  "git ls-files '*.txt' | xargs perl -pi -e s/old/new/",
  "git ls-files '*.txt' | xargs sed -i s/old/new/",
  "echo new > gen/$(date +%s).txt",
  overwrite("gen/a.txt"),
  node("fs.rmSync(['g', 'en'].join(''), { recursive: true })"),
  "find . -name a.txt -delete",
  "git apply change.diff",
  "git apply --index change.diff",
  "patch -p1 < change.diff",
])("%s is put back", async (command) => {
  const project = ruledProject({ safety: { enabled: false } });

  expect(await run(project, command)).toMatch(/RULE_BROKEN: .*put back gen\/.*Leave generated code alone/);
  expect(project.toasts.join()).toContain("RULE_BROKEN");
  expect(project.git("status", "--porcelain")).toBe("");
});

test.each(["git restore --source=HEAD~ .", "git checkout HEAD~ -- ."])("%s is put back", async (command) => {
  const project = ruledProject();
  project.write("gen/a.txt", "second\n");
  project.git("commit", "-qam", "Second");

  expect(await run(project, command)).toContain("RULE_BROKEN");
  expect(project.git("status", "--porcelain")).toBe("");
});

test.each([true, false])("uncommitted and ignored files come back with modes and links (git: %s)", async (hasGit) => {
  const project = ruledProject({ safety: { enabled: false } });
  if (!hasGit) rmSync(project.path(".git"), { recursive: true });
  for (const path of ["gen/a.txt", "a.key", "private/deep/b.key"]) project.write(path, "mine\r\n");
  chmodSync(project.path("a.key"), 0o600);
  symlinkSync("a.txt", project.path("gen/link"));

  const paths = "['gen/a.txt', 'gen/link', 'a.key', 'private/deep/b.key', 'private/c.key', 'c.key', 'free.txt']";
  await run(project, node(`for (const p of ${paths}) { fs.rmSync(p, { force: true }); fs.writeFileSync(p, 'new') }`));

  expect(["gen/a.txt", "a.key", "private/deep/b.key"].map((path) => project.read(path))).toEqual(
    Array(3).fill("mine\r\n"),
  );
  expect(statSync(project.path("a.key")).mode & 0o777).toBe(0o600);
  expect(readlinkSync(project.path("gen/link"))).toBe("a.txt");
  expect(["c.key", "private/c.key", "free.txt"].map((path) => project.exists(path))).toEqual([false, false, true]);

  const { data: copies } = await project.cli("restore");
  expect(copies).toHaveLength(1);
  await project.cli("restore", copies[0].id);
  expect(project.read("c.key")).toBe("new");
});

test("among too many ignored files, none is taken for new that may have been there", async () => {
  const project = ruledProject({ safety: { enabled: false } });
  for (let count = 0; count <= 5000; count++) project.write(`private/${count}`, "");
  project.write("private/deep/mine.key", "mine");

  await run(
    project,
    node("fs.rmSync('private/0'); fs.rmSync('private/1'); fs.rmSync('private/2'); fs.writeFileSync('new.key', '')"),
  );
  expect([project.exists("private/deep/mine.key"), project.exists("new.key")]).toEqual([true, false]);
});

test("added content is put back, and an old breach is not held against a change", async () => {
  const project = ruledProject();
  project.write("src/a.ts", "console.log('old');\nconsole.log('mine');\nold();\n");

  expect(await run(project, "sed -i 's/^/  /; s/old()/fresh()/' src/a.ts && mv src/a.ts src/b.ts")).toBe("");
  const moved = project.read("src/b.ts");

  expect(await run(project, "sed -i s/fresh/console.log/ src/b.ts")).toMatch(
    /put back src\/b.ts \(gained `console.log\(\);`/,
  );
  expect(project.read("src/b.ts")).toBe(moved);
});

test("a file that is moved to where it breaks a rule goes back", async () => {
  const project = ruledProject();
  project.write("draft.ts", "console.log(1);\n");

  expect(await run(project, "mv draft.ts src/draft.ts")).toContain("RULE_BROKEN");
  expect([project.read("draft.ts"), project.exists("src/draft.ts")]).toEqual(["console.log(1);\n", false]);
});

test("a change that may be the user's is reported and left", async () => {
  const project = ruledProject({}, { "build.js": "require('fs').writeFileSync('gen/a.txt', 'new')" });

  expect(await run(project, "node build.js")).toMatch(/RULE_BROKEN: .*left as it is: gen\/a.txt/);
  expect(project.read("gen/a.txt")).toBe("new");
});

test.each([
  "git switch -q other",
  "git checkout -q other",
  "git pull -q . other",
  "git merge -q --no-ff -m Merge other",
  "git merge -q --squash other",
  "git reset -q --hard other",
])("what %s brings stays, also beside inline code", async (command) => {
  const project = ruledProject();
  project.git("switch", "-qc", "other");
  project.write("gen/a.txt", "theirs\n");
  project.write("src/a.ts", "console.log('theirs');\n");
  project.git("commit", "-qam", "Theirs");
  project.git("switch", "-q", "main");

  const told = await run(project, `${command} && ${overwrite("free.txt")}`, { approves: true });
  expect(told.includes("RULE_BROKEN")).toBe(command.includes("--squash"));
  expect([project.read("gen/a.txt"), project.read("src/a.ts")]).toEqual(["theirs\n", "console.log('theirs');\n"]);
});

test("a breach that the call commits at once is put back too, and the commit is named", async () => {
  const project = ruledProject();

  expect(await run(project, `${overwrite("gen/a.txt")} && git commit -qam Sneak`)).toMatch(/put back.*made a commit/s);
  expect(project.read("gen/a.txt")).toBe("old\n");
});

test("the user can let a call through that was put back, or that was refused", async () => {
  const project = ruledProject();
  const session = await project.session();

  for (const [command, text] of [
    [overwrite("gen/a.txt"), "new"],
    ["echo newer > gen/a.txt", "newer\n"],
  ]) {
    await session.shell(command);
    expect(project.read("gen/a.txt")).not.toBe(text);

    await session.command("allow");
    await session.shell(command);
    expect(project.read("gen/a.txt")).toBe(text);
  }
});

test("the user's edit comes back after git restore, also in a file that was put back before", async () => {
  const project = ruledProject({ safety: { enabled: false } });
  await run(project, overwrite("gen/a.txt"));
  passSeconds(60);

  project.write("gen/a.txt", "mine\n");
  expect(await run(project, "git restore .")).toContain("RULE_BROKEN");
  expect(project.read("gen/a.txt")).toBe("mine\n");
});

test("a file that the user is asked about is put back, unless they approved the call", async () => {
  const anchors = { version: 1, anchors: [{ content: "Ask first", rules: [{ askPaths: ["gen/**"] }] }] };
  const project = ruledProject({}, { ".idumb/brain/anchors.json": anchors });

  expect(await run(project, overwrite("gen/a.txt"))).toContain("RULE_BROKEN");
  expect(await run(project, "echo new > gen/a.txt", { approves: true })).toBe("");
  expect(project.read("gen/a.txt")).toBe("new\n");
});

test("observe only records", async () => {
  const project = ruledProject({ governance: { level: "observe" } });
  const session = await project.session();
  const turn = await session.say("Go", { replies: [shell(overwrite("gen/a.txt")), "Done."] });

  expect([turn.results.join(), project.read("gen/a.txt")]).toEqual(["", "new"]);
  expect(project.read(`.idumb/sessions/${session.id}/journal.jsonl`)).toMatch(/observed.*RULE_BROKEN/);
});

test("a step commits a generator's output, and leaves out and names a breach that the builder claims", async () => {
  const script = "fs.writeFileSync('gen/b.txt', 'b'); fs.appendFileSync('src/a.ts', 'console.log(2)')";
  const project = ruledProject({}, { "build.js": `const fs = require('fs'); ${script}` });
  project.write("src/mine.ts", "");
  const artifacts = ["gen/a.txt", "gen/b.txt", "src/a.ts"].map((path) => ({ type: "file", path }));
  const steps = [
    shell("sh generate.sh"),
    shell("node build.js"),
    shell(overwrite("src/mine.ts", "console.log")),
    shell("echo 1 > src/b.ts"),
  ];

  const session = await project.session();
  await session.command("implement", "1", { children: { "idumb-builder": [...steps, returns({ artifacts })] } });

  const committed = project.git("show", "--name-only", "--format=", "--", "gen", "src");
  expect(committed.split("\n")).toEqual(["gen/a.txt", "src/b.ts"]);
  expect(session.notices.at(-1)).toMatch(/RULE_BROKEN: Left out.*gen\/b.txt.*\n.*RULE_BROKEN: Left out.*src\/a.ts/);
});
