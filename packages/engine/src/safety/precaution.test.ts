import { chmodSync, readdirSync, truncateSync } from "node:fs";
import { expect, test } from "vitest";
import { fakeProject, shell, until } from "../testing/index.js";

const files = { ".gitignore": ".env\n*.log\n", "app.js": "committed\n" };

/** A project with the user's uncommitted work, and a script that iDumb cannot read. */
async function withScript(script: string, settings: object = {}) {
  const project = fakeProject({ files: { ...files, "run.sh": script }, settings });
  project.write("app.js", "mine\n");
  project.write("notes.txt", "my notes\n");
  project.write(".env", "PORT=3000\n");
  project.write("debug.log", "noise\n");
  project.write("dist/bundle.js", "built\n");

  const listed = async () => (await project.cli("restore")).data as { id: string; paths: string[] }[];
  return { project, session: await project.session(), listed };
}

test.each([
  ["git checkout -q -- .", ["app.js"]],
  ["git clean -qfdx; exit 1", [".env", "dist/bundle.js", "notes.txt"]],
  [": > notes.txt; echo PORT=1 > .env", [".env", "notes.txt"]],
  ["git checkout -q -- .; git commit -q --allow-empty -m More", ["app.js"]],
  ["git commit -qam Work; git reset -q --hard HEAD~", ["app.js"]],
  [": > app.js; git commit -qam Emptied", ["app.js"]],
])("what a script loses with `%s` is reported, and only that comes back", async (script, lost) => {
  const { project, session, listed } = await withScript(script);
  const before = lost.map((path) => project.read(path));

  const { kind, text } = await session.shell("sh run.sh");
  const [copy, ...others] = await listed();

  expect([kind, copy?.paths, others]).toEqual(["allow", lost, []]);
  expect(text).toContain(`/idumb:restore ${copy?.id}`);
  expect(project.toasts).toEqual([expect.stringContaining(`/idumb:restore ${copy?.id}`)]);

  await session.command("restore", copy?.id);
  expect(lost.map((path) => project.read(path))).toEqual(before);
});

test.each([
  ["echo more >> app.js; echo DEBUG=1 >> .env", "sh run.sh"],
  ["rm -r dist debug.log", "sh run.sh"],
  ["true", "git stash -u && sh run.sh"],
  ["true", "git stash -q -- app.js && git stash -qu -- notes.txt && sh run.sh"],
  ["mv notes.txt ideas.txt", "sh run.sh"],
  ["echo more >> app.js; git commit -qam Release", "sh run.sh"],
  ["true", "git stash && sh run.sh"],
  ["true", "git switch -qc topic && git add -A && git commit -qm Work && git switch -q main && sh run.sh"],
  ["true", "git add -A && git mv notes.txt ideas.txt && git commit -qm Work"],
])("`%s` in `%s` loses nothing, and leaves no copy", async (script, command) => {
  const { project, session } = await withScript(script);

  expect((await session.shell(command)).text).not.toContain("restore");
  expect(project.toasts).toEqual([]);
  expect(readdirSync(project.path(".git/idumb/copies/list"))).toEqual([]);
});

test.each([
  ["true", "sed -i s/3000/4000/ .env && sh run.sh", ".env"],
  ["true", "sed -i s/mine/committed/ app.js && sh run.sh", "app.js"],
  ["true", `node -e 'fs.writeFileSync(".env", fs.readFileSync(".env", "utf8").replace("3", "4"))'`, ".env"],
  ["true", "mkdir src && mv notes.txt src/n.txt && sed -i s/my/our/ src/n.txt && sh run.sh", "notes.txt"],
  ["echo new > src/notes.txt", "mkdir src && mv notes.txt src && sh run.sh", "notes.txt"],
  ["mv notes.txt ideas.txt; echo more >> ideas.txt", "sh run.sh", "notes.txt"],
  ["git reset -q --hard", "git add -N notes.txt; git stash -q -- app.js missing; git reset -q; sh run.sh", "app.js"],
])("`%s` in `%s` is not called a loss, and %s is kept in case", async (script, command, path) => {
  const { project, session, listed } = await withScript(script);

  const { kind, text } = await session.shell(command);

  expect([kind, project.toasts]).toEqual(["allow", []]);
  expect(text).not.toContain("restore");
  expect(await listed()).toMatchObject([{ paths: [path] }]);
});

test.each([
  ["rm .env", "sed -i s/3000/4000/ .env && sh run.sh", ".env"],
  ["rm notes.txt", "sed -i s/3000/4000/ .env && sh run.sh", "notes.txt"],
  ["echo PORT=1 > .env", "echo DEBUG=1 >> .env && sh run.sh", ".env"],
  ["rm ideas.txt", "mv notes.txt ideas.txt && sh run.sh", "notes.txt"],
  ["rm notes.txt; echo other > ideas.txt", "sh run.sh", "notes.txt"],
])("`%s` in `%s` still loses %s", async (script, command, path) => {
  const { session } = await withScript(script);

  expect((await session.shell(command)).text).toContain(`ran: ${path}.`);
});

test("a script may fill in an empty value of .env", async () => {
  const { project, session, listed } = await withScript("echo KEY=new > .env");
  project.write(".env", "KEY=\n");

  await session.shell("sh run.sh");

  expect(await listed()).toEqual([]);
});

test.each(["../other", "inner", "ignored.log"])("a script is watched in the worktree %s too", async (folder) => {
  const { project, session, listed } = await withScript("git checkout -q .; mv draft.txt final.txt");
  project.git("worktree", "add", "-q", folder);
  project.write(`${folder}/app.js`, "mine there\n");
  project.write(`${folder}/draft.txt`, "a draft\n");

  expect((await session.shell(`cd ${folder} && sh run.sh`)).text).toContain(`ran: ${folder}/app.js.`);

  const [copy, ...others] = await listed();
  await project.cli("restore", copy?.id);
  expect([project.read(`${folder}/app.js`), project.read("app.js"), others]).toEqual(["mine there\n", "mine\n", []]);
});

test.each([
  "npm test",
  "npm run -s clean",
  ". ./run.sh",
  `node -e 'require("./clean.cjs")'`,
  "git -c alias.tidy='!sh run.sh' tidy",
  "git commit -q --allow-empty -m More",
])("a script that `%s` starts is watched too", async (command) => {
  const { project, session, listed } = await withScript("rm notes.txt");
  project.write("package.json", { scripts: { test: "sh run.sh", clean: "sh run.sh" } });
  project.write("clean.cjs", 'require("fs").rmSync("notes.txt");');
  project.write(".git/hooks/pre-commit", "#!/bin/sh\nsh run.sh\n");
  chmodSync(project.path(".git/hooks/pre-commit"), 0o755);

  expect(await session.shell(command)).toMatchObject({ kind: "allow", text: expect.stringContaining("notes.txt") });
  expect(await listed()).toMatchObject([{ paths: ["notes.txt"] }]);
});

test("a precaution that cannot be written neither asks nor stops the command", async () => {
  const { project, session } = await withScript("echo ran");
  project.write(".git/idumb", "A file is in the store's place.");

  expect(await session.shell("sh run.sh")).toMatchObject({ kind: "allow", text: expect.stringContaining("ran") });
  expect(project.toasts).toEqual([expect.stringContaining("Cannot write")]);
});

test("what the user agreed to lose is saved once", async () => {
  const { session, listed } = await withScript("true");

  const { text } = await session.shell("git restore app.js && sh run.sh", { approves: true });

  expect(text).toBe("");
  expect(await listed()).toMatchObject([{ paths: ["app.js"] }]);
});

test("a loss in the background is told with a later result, once", async () => {
  const script = "while [ ! -f ../go ]; do sleep 0.05; done; rm notes.txt";
  const { project, session, listed } = await withScript(script);

  await session.shell("sh run.sh >/dev/null 2>&1 &");
  await session.shell("git stash -q");
  project.write("../go", "");
  await until(() => !project.exists("notes.txt"));

  expect((await session.shell("ls")).text).toContain("began: notes.txt.");
  expect((await session.shell("pwd")).text).not.toContain("restore");
  expect(await listed()).toMatchObject([{ paths: ["notes.txt"] }]);
});

test("another process can restore a loss while the call is open, and Escape still reports it", async () => {
  const { project, session, listed } = await withScript("rm notes.txt; sleep 30");

  const turn = session.say("Go", { replies: [shell("sh run.sh"), "done"] });
  await until(() => !project.exists("notes.txt"));
  const [pending] = await listed();
  expect(pending?.paths).toEqual(["notes.txt"]);

  session.escape();
  await turn;
  await project.engine.faults.settle();

  // The id that the user has seen stays good.
  await project.cli("restore", pending?.id);
  expect(project.read("notes.txt")).toBe("my notes\n");
  expect(project.toasts).toEqual([expect.stringContaining("ran: notes.txt.")]);
});

test("a file that is too large is named once in a session, and the rest is still kept", async () => {
  const { project, session, listed } = await withScript("rm -f notes.txt");
  project.write("video.mov", "");
  truncateSync(project.path("video.mov"), 11 * 1024 * 1024);

  await session.shell("sh run.sh");
  await session.shell("sh run.sh again");

  expect(project.toasts.filter((toast) => toast.includes("video.mov"))).toHaveLength(1);
  expect(await listed()).toMatchObject([{ paths: ["notes.txt"] }]);
});

test("no copy is promised that went with the repository", async () => {
  const { project, session } = await withScript("rm -rf .git notes.txt");

  expect((await session.shell("sh run.sh")).text).not.toContain("restore");
  expect(project.toasts).toContainEqual(expect.stringContaining("copy of your uncommitted work was removed"));
});

test("with the safety net off, nothing is kept", async () => {
  const { project, session } = await withScript("rm notes.txt", { safety: { enabled: false } });

  await session.shell("sh run.sh");

  expect(project.exists(".git/idumb")).toBe(false);
});
