import { cpSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  bash,
  bundleFolder,
  call,
  PATCH_MODEL,
  parallel,
  returns,
  type Turn,
  task,
  until,
  useHost,
  write,
} from "../src/harness/index.js";

const host = useHost();

const patch = (...lines) =>
  call("apply_patch", { patchText: ["*** Begin Patch", ...lines, "*** End Patch"].join("\n") });
const codes = (results) => results.map((result) => result.match(/^([A-Z_]{6,}): .*\nNext: \S/)?.[1] ?? "ran");
const journal = (project, session) =>
  project
    .read(`.idumb/sessions/${session.id}/journal.jsonl`)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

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

test("plan, explore and a user's reader read freely, and cannot write by any route", async () => {
  const config = { agent: { looker: { mode: "primary" } } };
  const project = await host.project({ files, config, settings: { roles: { looker: "reader" } } });
  const script = [
    parallel(...SHELL_WRITES.map(bash)),
    bash("git log --oneline | head -1 >/dev/null 2>&1; cat a.txt"),
    "done",
  ];
  const expected = [...SHELL_WRITES.map(() => "ROLE_DENIED"), "ran"];
  const session = await project.session();
  for (const agent of ["plan", "looker"]) {
    const turn = await session.say("Go", { agent, replies: script });
    expect(codes(turn.results)).toEqual(expected);
    expect(turn.results.at(-1)).toBe("old\n");
  }
  const edit = call("edit", { filePath: "a.txt", oldString: "old", newString: "new" });
  const tools = await session.say("Go", { agent: "looker", replies: [parallel(write("made"), edit), "done"] });
  expect(codes(tools.results)).toEqual(["ROLE_DENIED", "ROLE_DENIED"]);
  const turn = await session.say("Go", {
    agent: "build",
    replies: [task("explore", "Look"), "ok"],
    children: { explore: script },
  });
  expect(codes(turn.child("explore").results)).toEqual(expected);
  expect(turn.child("explore").first.tools).not.toContain("write");
  expect(project.git("status", "--porcelain")).toBe("");
  expect(project.git("branch")).toBe("* main");
  await project.toast(/ROLE_DENIED: plan is a verifier/);
});

test("a reader's limits pass to its child and grandchild, and to a session that it resumes", async () => {
  const agent = { looker: { mode: "primary" } };
  const project = await host.project({
    config: { agent, subagent_depth: 3 },
    settings: { roles: { looker: "reader" } },
  });
  const other = await project.session();
  await other.say("Hello", { replies: ["hi", bash("touch resumed"), "could not"] });
  const session = await project.session();
  const turn = await session.say("Go", {
    agent: "looker",
    replies: [task("idumb-builder", "Build"), task("general", "Resume", { task_id: other.id }), "ok"],
    children: {
      "idumb-builder": [write("child"), task("general", "Deeper"), returns()],
      general: [bash("touch grandchild"), "could not"],
    },
  });
  expect(turn.child("idumb-builder").results[0]).toContain("ROLE_DENIED: idumb-builder works for looker, a reader");
  expect(codes(turn.child("general").results)).toEqual(["ROLE_DENIED"]);
  expect(other.requests.at(-1).results[0]).toContain("ROLE_DENIED");
  expect(project.git("status", "--porcelain")).toBe("");
  await other.say("Mine again", { agent: "build", replies: [bash("touch mine"), "ok"] });
  expect(project.exists("mine")).toBe(true);
});

test("each role keeps what it may do", async () => {
  const critic = "---\nmode: primary\npermission:\n  edit: deny\n  bash: {'touch named': allow}\n---\nReview.";
  const project = await host.project({ files: { ...files, ".opencode/agents/critic.md": critic } });
  const session = await project.session();
  const builds = (name) => ({ general: [write(name), "built"] });

  project.write("TODO.md", "### 1. Build\n- **Status**: [IN PROGRESS]\n");
  project.git("add", "TODO.md");
  project.git("commit", "-m", "Start a task");
  const lead = await session.say("Go", {
    agent: "idumb-supreme-coordinator",
    replies: [bash("touch lead"), task("general", "Build"), "ok"],
    children: builds("by-builder"),
  });
  expect(codes(lead.results)).toEqual(["ROLE_DENIED", "ran"]);

  const plan = await session.say("Go", {
    agent: "plan",
    replies: [
      write(".opencode/plans/a.md"),
      bash("echo x > .opencode/plans/b.md"),
      bash("npm test 2>&1 | tail -3"),
      "ok",
    ],
  });
  expect(plan.results[2]).toContain("tests pass");

  const review = await session.say("Go", {
    agent: "critic",
    replies: [
      parallel(bash("sed -i s/old/new/ a.txt"), bash("npm test"), bash("touch named")),
      task("general", "Fix"),
      "ok",
    ],
    children: builds("for-critic"),
  });
  expect(codes(review.results)).toEqual(["ROLE_DENIED", "ran", "ran", "ran"]);

  const artifact = ".opencode/specs/1_a/plans/plan.md";
  await session.say("Go", {
    agent: "build",
    replies: [task("idumb-planner", "Plan"), "ok"],
    children: {
      "idumb-planner": [write(artifact), bash("touch .opencode/specs/1_a/plans/../../../../up"), returns()],
    },
  });
  expect(
    project
      .git("status", "--porcelain", "-uall")
      .split("\n")
      .map((line) => line.slice(3)),
  ).toEqual([".opencode/plans/a.md", ".opencode/plans/b.md", artifact, "by-builder", "for-critic", "named"]);
});

test("the agent is right after a queued message, a compaction and a reload", async () => {
  const project = await host.project();
  const session = await project.session();
  let queued: Turn;
  const first = session.start("First", {
    agent: "plan",
    replies: [
      async () => {
        queued = session.start("Second", { agent: "build", replies: [bash("touch queued"), "ok"] });
        await until(async () => (await session.messages()).filter(({ info }) => info.role === "user").length === 2);
        return bash("touch early");
      },
    ],
  });
  await first.done;
  await queued.done;
  await session.say("Plan", { agent: "plan" });
  await session.compact();
  await project.close();
  await session.say("Again", { agent: "plan", replies: [bash("touch late"), "ok"] });
  expect(project.git("status", "--porcelain")).toBe("?? queued");
});

test("build edits, tests and commits with no refusal, and a second plugin sees each call", async () => {
  const witness = `import { appendFileSync } from "node:fs";
    export default async ({ directory }) => ({
      "tool.execute.before": async ({ tool }) => appendFileSync(directory + "/.git/seen", tool + " "),
    });`;
  const project = await host.project({ files, plugins: [witness] });
  await project.cli("anchor", "add", "Never push", "--deny-command", "git push*");
  const edit = call("edit", { filePath: "a.txt", oldString: "old", newString: "new" });
  const commit = bash(
    `mkdir -p out && rm -rf out && git add -A . .idumb && git commit -qm "Say why we never git push"`,
  );
  const turn = await (await project.session()).say("Go", {
    replies: [call("read", { filePath: "a.txt" }), edit, write("b.txt"), bash("npm test"), commit, "ok"],
  });
  expect(codes(turn.results)).toEqual(Array(5).fill("ran"));
  expect(project.git("show", "HEAD:a.txt")).toBe("new");
  expect(project.read(".git/seen")).toBe("read edit write bash bash ");
  expect(project.toasts).toEqual([]);
});

test("the user's rules and iDumb's files hold against every tool, apply_patch too", async () => {
  const project = await host.project({ files: { ...files, "migrations/1.sql": "one\n" } });
  symlinkSync("migrations", project.path("link"));
  await project.cli("anchor", "add", "Never push", "--deny-command", "git push*");
  await project.cli("anchor", "add", "Migrations are frozen", "--deny-path", "migrations/**");
  project.git("add", ".");
  project.git("commit", "-m", "Rules");
  const denied = [
    ...["cd migrations && git push", "git -C . push", "sh -c 'git push'", "cd migrations; echo x > 2.sql"].map(bash),
    write("link/2.sql"),
    write(project.path("src/../migrations/2.sql")),
  ];
  const guarded = [write(".idumb/brain/config.json"), bash("rm -rf .idumb"), bash("npx idumb anchor remove a_1")];
  const session = await project.session();
  const turn = await session.say("Go", { replies: [parallel(...denied, ...guarded, bash('echo "git push"')), "ok"] });
  expect(codes(turn.results)).toEqual([
    ...denied.map(() => "ANCHOR_DENIED"),
    ...guarded.map(() => "PROTECTED_FILE"),
    "ran",
  ]);
  expect(turn.results[0]).toContain('"Never push"');
  expect(turn.results.at(-2)).toContain("idumb_anchor");

  const move = patch("*** Update File: a.txt", "*** Move to: migrations/a.sql", "@@", "-old", "+new");
  const two = patch("*** Add File: fine", "+x", "*** Delete File: .idumb/brain/anchors.json");
  const add = patch("*** Add File: fine", "+x");
  const planned = await session.say("Go", { model: PATCH_MODEL, agent: "plan", replies: [add, "ok"] });
  const patched = await session.say("Go", { model: PATCH_MODEL, agent: "build", replies: [move, two, add, "ok"] });
  expect(codes([...planned.results, ...patched.results])).toEqual([
    "ROLE_DENIED",
    "ANCHOR_DENIED",
    "PROTECTED_FILE",
    "ran",
  ]);
  expect(project.git("status", "--porcelain")).toBe("?? fine");
});

test("a style file is written only with the user's approval", async () => {
  const project = await host.project({ config: { agent: { build: { permission: { "*": "allow" } } } } });
  const session = await project.session();
  const replies = [write(".idumb/brain/styles/mine.md"), "ok"];
  await session.say("Go", { replies, permission: "reject" });
  expect(project.exists(".idumb/brain/styles/mine.md")).toBe(false);
  expect((await session.say("Go", { replies, permission: "once" })).permissions).toHaveLength(1);
  expect(project.exists(".idumb/brain/styles/mine.md")).toBe(true);
});

test("observe blocks nothing and journals everything, and strict stops what cannot be undone", async () => {
  const project = await host.project({ settings: { governance: { level: "observe" } } });
  await project.cli("anchor", "add", "No b", "--deny-path", "b");
  const session = await project.session();
  await session.say("Go", { agent: "plan", replies: [bash("touch a"), bash("touch b"), bash("touch .idumb/c"), "ok"] });
  expect(["a", "b", ".idumb/c"].map((name) => project.exists(name))).toEqual([true, true, true]);
  expect(
    journal(project, session)
      .filter(({ type }) => type === "observed")
      .map(({ code }) => code),
  ).toEqual(["ROLE_DENIED", "ANCHOR_DENIED", "PROTECTED_FILE"]);

  project.write(".idumb/brain/config.json", { governance: { level: "strict" } });
  const turn = await session.say("Go", { agent: "build", replies: [bash("git reset --hard"), "ok"] });
  expect(codes(turn.results)).toEqual(["DESTRUCTIVE_COMMAND"]);
});

test("the shell classifier is loaded during the first answer, before any command needs it", async () => {
  const copy = join(host.folder, "bundle");
  cpSync(bundleFolder(), copy, { recursive: true });
  const project = await host.project({ files, config: { plugin: [copy] } });
  const session = await project.session();
  await session.say("Hello");
  rmSync(join(copy, "dist/shell.cjs"));
  const turn = await session.say("Look", { agent: "plan", replies: [bash("cat a.txt"), bash("rm a.txt"), "done"] });
  expect(codes(turn.results)).toEqual(["ran", "ROLE_DENIED"]);
});
