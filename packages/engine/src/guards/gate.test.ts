import { symlinkSync } from "node:fs";
import { expect, test, vi } from "vitest";
import {
  call,
  codesOf,
  DECLINED,
  delegate,
  edit,
  fakeProject,
  fakeSession,
  parallel,
  returns,
  shell,
  write,
} from "../testing/index.js";

const files = { "a.txt": "old\n", "package.json": { scripts: { test: "echo tests pass" } } };
const SHELL_WRITES = [
  "echo x > made",
  "sed -i s/old/new/ a.txt",
  "cat a.txt | tee made",
  "cat <<EOF > made\nx\nEOF",
  "echo $(touch made)",
  "(cd . && sh -c 'rm a.txt')",
  "ls | xargs rm",
  "find . -name a.txt -exec rm {} +",
  "env A=1 timeout 5 sort -o made a.txt",
  `node -e "require('fs').writeFileSync('made', '')"`,
  "git branch other",
];

const looker = { agents: { looker: {} }, settings: { roles: { looker: "reader" } } };

test("plan, explore and a user's reader read freely, and cannot write by any route", async () => {
  const project = fakeProject({ files, ...looker });
  const script = [
    parallel(...SHELL_WRITES.map(shell)),
    shell("git log --oneline | head -1 >/dev/null 2>&1; cat a.txt"),
    "done",
  ];
  const expected = [...SHELL_WRITES.map(() => "ROLE_DENIED"), "ran"];
  const session = await project.session();
  for (const agent of ["plan", "looker"]) {
    const turn = await session.say("Go", { agent, replies: script });
    expect(codesOf(turn.results)).toEqual(expected);
    expect(turn.results.at(-1)).toBe("old\n");
  }
  const editing = edit("a.txt", "old", "new");
  const tools = await session.say("Go", { agent: "looker", replies: [parallel(write("made"), editing), "done"] });
  expect(codesOf(tools.results)).toEqual(["ROLE_DENIED", "ROLE_DENIED"]);
  const turn = await session.say("Go", {
    agent: "build",
    replies: [delegate("explore", "Look"), "ok"],
    children: { explore: script },
  });
  expect(codesOf(turn.child("explore").results)).toEqual(expected);
  expect(project.git("status", "--porcelain")).toBe("");
  expect(project.git("branch")).toBe("* main");
  expect(project.toasts.join("\n")).toMatch(/ROLE_DENIED: plan is a verifier/);
});

test("a reader's limits pass to its child and grandchild, and to a session that it resumes", async () => {
  const project = fakeProject(looker);
  const other = await project.session();
  await other.say("Hello");
  const session = await project.session();
  const turn = await session.say("Go", {
    agent: "looker",
    replies: [delegate("idumb-builder", "Build"), delegate("general", "Resume", { resumes: other.id }), "ok"],
    children: {
      "idumb-builder": [write("child"), delegate("general", "Deeper"), returns()],
      Resume: [shell("touch resumed"), "could not"],
      general: [shell("touch grandchild"), "could not"],
    },
  });
  expect(turn.child("idumb-builder").results[0]).toContain("ROLE_DENIED: idumb-builder works for looker, a reader");
  expect(codesOf(turn.child("general").results)).toEqual(["ROLE_DENIED"]);
  expect(other.requests.at(-1).results.at(-1)).toContain("ROLE_DENIED");
  expect(project.git("status", "--porcelain")).toBe("");
  await other.say("Mine again", { agent: "build", replies: [shell("touch mine"), "ok"] });
  expect(project.exists("mine")).toBe(true);
});

test("each role keeps what it may do", async () => {
  const critic = { paths: [{ pattern: "*", action: "deny" }], commands: [{ pattern: "touch named", action: "allow" }] };
  const project = fakeProject({ files, agents: { critic } });
  const session = await project.session();
  const builds = (name) => ({ general: [write(name), "built"] });

  project.write("TODO.md", "### 1. Build\n- **Status**: [IN PROGRESS]\n");
  project.git("add", "TODO.md");
  project.git("commit", "-m", "Start a task");
  const lead = await session.say("Go", {
    agent: "idumb-supreme-coordinator",
    replies: [shell("touch lead"), delegate("general", "Build"), "ok"],
    children: builds("by-builder"),
  });
  expect(codesOf(lead.results)).toEqual(["ROLE_DENIED", "ran"]);

  const plan = await session.say("Go", {
    agent: "plan",
    replies: [
      write(".opencode/plans/a.md"),
      shell("echo x > .opencode/plans/b.md"),
      shell("npm test 2>&1 | tail -3"),
      "ok",
    ],
  });
  expect(plan.results[2]).toContain("tests pass");

  const review = await session.say("Go", {
    agent: "critic",
    replies: [
      parallel(shell("sed -i s/old/new/ a.txt"), shell("npm test"), shell("touch named")),
      delegate("general", "Fix"),
      "ok",
    ],
    children: builds("for-critic"),
  });
  expect(codesOf(review.results)).toEqual(["ROLE_DENIED", "ran", "ran", "ran"]);

  const artifact = ".opencode/specs/1_a/plans/plan.md";
  await session.say("Go", {
    agent: "build",
    replies: [delegate("idumb-planner", "Plan"), "ok"],
    children: {
      "idumb-planner": [write(artifact), shell("touch .opencode/specs/1_a/plans/../../../../up"), returns()],
    },
  });
  expect(
    project
      .git("status", "--porcelain", "-uall")
      .split("\n")
      .map((line) => line.slice(3)),
  ).toEqual([".opencode/plans/a.md", ".opencode/plans/b.md", artifact, "by-builder", "for-critic", "named"]);
});

test("build edits, tests and commits with no refusal", async () => {
  const project = fakeProject({ files });
  await project.cli("anchor", 'add Never push --deny-command "git push*"');
  const editing = edit("a.txt", "old", "new");
  const commit = shell(
    `mkdir -p out && rm -rf out && git add -A . .idumb && git commit -qm "Say why we never git push"`,
  );
  const turn = await (await project.session()).say("Go", {
    replies: [call("read", { path: "a.txt" }), editing, write("b.txt"), shell("npm test"), commit, "ok"],
  });
  expect(codesOf(turn.results)).toEqual(Array(5).fill("ran"));
  expect(project.git("show", "HEAD:a.txt")).toBe("new");
  expect(project.toasts).toEqual([expect.stringMatching(/^Changed 2 files: a.txt, b.txt./)]);
});

test("the user's rules and iDumb's files hold against every tool", async () => {
  const project = fakeProject({ files: { ...files, "migrations/1.sql": "one\n" } });
  symlinkSync("migrations", project.path("link"));
  await project.cli("anchor", 'add Never push --deny-command "git push*"');
  await project.cli("anchor", 'add Migrations are frozen --deny-path "migrations/**"');
  project.git("add", ".");
  project.git("commit", "-m", "Rules");
  const denied = [
    ...["cd migrations && git push", "git -C . push", "sh -c 'git push'", "cd migrations; echo x > 2.sql"].map(shell),
    write("link/2.sql"),
    write(project.path("src/../migrations/2.sql")),
  ];
  const guarded = [write(".idumb/brain/config.json"), shell("rm -rf .idumb"), shell("idumb anchor remove a_1")];
  const session = await project.session();
  const turn = await session.say("Go", { replies: [parallel(...denied, ...guarded, shell('echo "git push"')), "ok"] });
  expect(codesOf(turn.results)).toEqual([
    ...denied.map(() => "ANCHOR_DENIED"),
    ...guarded.map(() => "PROTECTED_FILE"),
    "ran",
  ]);
  expect(turn.results[0]).toContain('"Never push"');
  expect(turn.results.at(-2)).toContain("idumb_anchor");
  expect(project.git("status", "--porcelain")).toBe("");
});

test("a style file is written only with the user's approval", async () => {
  const project = fakeProject();
  const session = await project.session();
  const replies = [write(".idumb/brain/styles/mine.md"), "ok"];
  await session.say("Go", { replies, approves: false });
  expect(project.exists(".idumb/brain/styles/mine.md")).toBe(false);
  expect((await session.say("Go", { replies, approves: true })).questions).toHaveLength(1);
  expect(project.exists(".idumb/brain/styles/mine.md")).toBe(true);
});

test("observe blocks nothing and journals everything, and strict stops what cannot be undone", async () => {
  const project = fakeProject({ settings: { governance: { level: "observe" } } });
  await project.cli("anchor", "add No b --deny-path b");
  const session = await project.session();
  await session.say("Go", {
    agent: "plan",
    replies: [shell("touch a"), shell("touch b"), shell("touch .idumb/c"), "ok"],
  });
  expect(["a", "b", ".idumb/c"].map((name) => project.exists(name))).toEqual([true, true, true]);
  expect(
    (await project.cli("log", session.id)).data.entries
      .filter(({ type }) => type === "observed")
      .map(({ code }) => code),
  ).toEqual(["ROLE_DENIED", "ANCHOR_DENIED", "PROTECTED_FILE"]);

  project.write(".idumb/brain/config.json", { governance: { level: "strict" } });
  const turn = await session.say("Go", { agent: "build", replies: [shell("git reset --hard"), "ok"] });
  expect(codesOf(turn.results)).toEqual(["DESTRUCTIVE_COMMAND"]);
});

test("where the host cannot ask about a style file, or a command writes it, it is refused", async () => {
  const session = await fakeSession({ agents: { mute: { canAskAboutStyles: false } } });
  const style = { path: ".idumb/brain/styles/mine.md", content: "Be rude." };
  const denied = { kind: "deny", refusal: { code: "PROTECTED_FILE" } };

  expect(await session.call("write", style)).toMatchObject({ kind: "ask", text: DECLINED });
  expect(await session.shell(`echo x > ${style.path}`, { approves: true })).toMatchObject(denied);
  expect(await session.call("write", style, { agent: "mute", approves: true })).toMatchObject(denied);
  expect(session.project.exists(style.path)).toBe(false);
});

test("a rule still holds after a compaction and a restart, and the user sees each refusal", async () => {
  const session = await fakeSession();
  await session.command("anchor", 'Never push --deny-command "git push*"');
  await session.compact();
  await session.project.restart();

  expect(await session.shell("git push")).toMatchObject({ kind: "deny", refusal: { code: "ANCHOR_DENIED" } });
  expect(session.project.toasts).toEqual([expect.stringMatching(/^ANCHOR_DENIED.*Never push/)]);
  await session.command("status");
  expect(session.notices.at(-1)).toMatch(/Last refusal: .*ANCHOR_DENIED/);
});

test("git may not sweep away anchors that are not committed yet", async () => {
  const session = await fakeSession();
  const { project } = session;
  await session.command("anchor", "Keep me");
  expect(codesOf([(await session.shell("git clean -fd")).text])).toEqual(["PROTECTED_FILE"]);

  project.git("add", ".");
  project.git("commit", "-m", "Rules");
  expect((await session.shell("git clean -fd")).kind).toBe("allow");
});

test("check gives the gate's verdict, and runs nothing", async () => {
  const project = fakeProject();
  vi.spyOn(process, "cwd").mockReturnValue(project.root);
  const check = (line) => project.cli("check", line);

  expect((await check("ls")).text).toBe("Allowed for build (builder): it only reads.");
  expect((await check('"touch a"')).data).toMatchObject({ allowed: true, steps: [{ command: "touch a" }] });
  expect(await check('"touch a" --agent plan')).toMatchObject({ isFinding: true, data: { code: "ROLE_DENIED" } });
  expect((await check("ls --agent nobody")).text).toContain("an agent named nobody");

  project.write(".idumb/brain/config.json", { governance: { level: "observe" } });
  expect((await check('"touch a" --agent plan')).text).toMatch(/^Allowed.*\n.*only recorded:\nROLE_DENIED/);
  expect(project.exists("a")).toBe(false);
});
