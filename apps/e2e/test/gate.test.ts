import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import {
  bash,
  call,
  count,
  edit,
  mcp,
  PATCH_MODEL,
  parallel,
  patch,
  read,
  returns,
  type Turn,
  task,
  until,
  useHost,
  write,
} from "../src/harness/index.js";

const host = useHost();

const codes = (results) => results.map((result) => result.match(/^([A-Z_]{6,}): .*\nNext: \S/)?.[1] ?? "ran");
/** OpenCode 1 stores a queued message at once, and OpenCode 2 holds it in an inbox. */
const hasQueued = async (session, text) =>
  JSON.stringify(await (host.version === 1 ? session.messages() : session.api("GET", "/inbox"))).includes(text);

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

test("forbidden content is refused, and what a command changes unseen against a rule is put back", async () => {
  const anchors = [
    { content: "Leave generated code alone", denyPaths: ["gen/**"] },
    { content: "No logging", rules: [{ denyContent: ["(?<!// )console\\.log"], in: ["src/**"] }] },
  ];
  const project = await host.project({
    files: { ".idumb/brain/anchors.json": { version: 1, anchors }, "gen/a.txt": "old\n", "src/a.ts": "old();\n" },
  });
  project.write("gen/a.txt", "old, and the user's\n");

  const session = await project.session();
  const turn = await session.say("Go", {
    replies: [
      edit("src/a.ts", "old();", "console.log(1);"),
      write("src/b.ts", "// console.log(1);\n"),
      bash("git ls-files gen src | xargs sed -i s/old/console.log/; exit 1"),
      "Done.",
    ],
  });

  expect(codes(turn.results)).toEqual(["ANCHOR_DENIED", "ran", "ran"]);
  expect(turn.results[2]).toMatch(/RULE_BROKEN: .*put back gen\/a.txt, src\/a.ts/);
  expect(["gen/a.txt", "src/a.ts"].map((path) => project.read(path))).toEqual(["old, and the user's\n", "old();\n"]);
});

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

  const notes = project.path("../plan-notes.txt");
  const scratch = bash(`node -p "require('fs').readFileSync('a.txt', 'utf8').trim()" > ${notes}`);
  const looked = await session.say("Go", { agent: "looker", replies: [scratch, "done"] });
  expect(codes(looked.results)).toEqual(["ROLE_DENIED"]);
  const noted = await session.say("Go", { agent: "plan", replies: [scratch, bash(`sh ${notes}`), "done"] });
  expect(codes(noted.results)).toEqual(["ran", "ROLE_DENIED"]);
  expect(project.read("../plan-notes.txt")).toBe("old\n");

  const tools = await session.say("Go", {
    agent: "looker",
    replies: [parallel(write("made"), edit("a.txt", "old", "new")), "done"],
  });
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

test("a reader's limits pass to its child and grandchild", async () => {
  const agent = { looker: { mode: "primary" } };
  const project = await host.project({
    config: { agent },
    nesting: 3,
    settings: { roles: { looker: "reader" } },
  });
  const session = await project.session();
  const turn = await session.say("Go", {
    agent: "looker",
    replies: [task("idumb-builder", "Build"), "ok"],
    children: {
      "idumb-builder": [write("child"), task("general", "Deeper"), returns()],
      general: [bash("touch grandchild"), "could not"],
    },
  });
  expect(turn.child("idumb-builder").results[0]).toContain("ROLE_DENIED: idumb-builder works for looker, a reader");
  expect(codes(turn.child("general").results)).toEqual(["ROLE_DENIED"]);
  expect(project.git("status", "--porcelain")).toBe("");
});

// OpenCode 2 itself refuses to resume a session that is not the caller's child.
test.runIf(host.version === 1)("a reader's limits pass to a session that it resumes", async () => {
  const config = { agent: { looker: { mode: "primary" } } };
  const project = await host.project({ config, settings: { roles: { looker: "reader" } } });
  const other = await project.session();
  await other.say("Hello", { replies: ["hi", bash("touch resumed"), "could not"] });
  const session = await project.session();
  await session.say("Go", { agent: "looker", replies: [task("general", "Resume", { resumes: other.id }), "ok"] });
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

  const plans = host.version === 1 ? project.path(".opencode/plans") : join(host.home, ".opencode/plan");
  const plan = await session.say("Go", {
    agent: "plan",
    replies: [write(`${plans}/a.md`), bash(`echo x > ${plans}/b.md`), bash("npm test 2>&1 | tail -3"), "ok"],
  });
  expect(readdirSync(plans).sort()).toEqual(["a.md", "b.md"]);
  rmSync(plans, { recursive: true });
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
  ).toEqual([artifact, "by-builder", "for-critic", "named"]);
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
        await until(() => hasQueued(session, "Second"));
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
    const note = (directory) => async ({ tool }) => appendFileSync(directory + "/.git/seen", tool + " ");
    export default {
      id: "witness",
      server: async ({ directory }) => ({ "tool.execute.before": note(directory) }),
      async setup(ctx) { await ctx.tool?.hook("execute.before", note(ctx.location.directory)); },
    };`;
  const project = await host.project({ files, plugins: [witness] });
  await project.cli("anchor", "add", "Never push", "--deny-command", "git push*");
  const commit = bash(
    `mkdir -p out && rm -rf out && git add -A . .idumb && git commit -qm "Say why we never git push"`,
  );
  const turn = await (await project.session()).say("Go", {
    replies: [read("a.txt"), edit("a.txt", "old", "new"), write("b.txt"), bash("npm test"), commit, "ok"],
  });
  expect(codes(turn.results)).toEqual(Array(5).fill("ran"));
  expect(project.git("show", "HEAD:a.txt")).toBe("new");
  expect(project.read(".git/seen")).toMatch(/^read edit write (bash|shell) \1 $/);
  await project.toast("Changed 2 files: a.txt, b.txt. Last check: npm test passed;");
  expect(project.toasts).toHaveLength(1);
});

test("the user's rules and iDumb's files hold against every tool, patches too", async () => {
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

test("a command is judged in its own working folder", async () => {
  const project = await host.project({ files: { "migrations/1.sql": "one\n", "src/a.txt": "" } });
  await project.cli("anchor", "add", "Migrations are frozen", "--deny-path", "migrations/**");
  const touchIn = (workdir) => bash("touch new", { workdir });
  const turn = await (await project.session()).say("Go", {
    replies: [touchIn("migrations"), touchIn(project.path("migrations")), touchIn("src"), "ok"],
  });
  expect(codes(turn.results)).toEqual(["ANCHOR_DENIED", "ANCHOR_DENIED", "ran"]);
  expect([project.exists("migrations/new"), project.exists("src/new")]).toEqual([false, true]);
});

test("the user is shown the reason for a refused write", async () => {
  const project = await host.project();
  await project.cli("anchor", "add", "Migrations are frozen", "--deny-path", "migrations/**");
  await (await project.session()).say("Go", { replies: [write("migrations/2.sql"), "ok"] });
  expect((await project.toast("ANCHOR_DENIED")).message).toContain("Migrations are frozen");
});

test("an MCP tool that writes is held to roles and rules, also from inside execute", async () => {
  const command = [process.execPath, fileURLToPath(new URL("fixtures/file-server.mjs", import.meta.url))];
  const project = await host.project({
    config: { mcp: { files: { type: "local", command } }, agent: { looker: { mode: "primary" } } },
    settings: { gate: { writingTools: ["files_touch"] }, roles: { looker: "reader" } },
  });
  await project.cli("anchor", "add", "The lock is frozen", "--deny-path", "frozen.lock");
  const session = await project.session();
  await project.mcpConnected();
  const touch = (name) => mcp("files", "touch", { path: project.path(name) });

  const looked = await session.say("Go", { agent: "looker", replies: [touch("by-reader"), "ok"] });
  const built = await session.say("Go", { agent: "build", replies: [touch("frozen.lock"), touch("fine"), "ok"] });
  expect([...looked.results, ...built.results]).toEqual(
    ["ROLE_DENIED", "ANCHOR_DENIED", "Touched"].map((text) => expect.stringContaining(text)),
  );
  expect(["by-reader", "frozen.lock", "fine"].filter((name) => project.exists(name))).toEqual(["fine"]);
  await project.toast("The lock is frozen");
});

describe.runIf(host.version === 2)("on OpenCode 2", () => {
  const hostTool = (name, args) =>
    call("execute", { code: `return await tools.opencode.${name}(${JSON.stringify(args)})` });
  const moveTo = (directory) => hostTool("session_move", { directory });
  const folderOf = async (session) => (await session.api("GET", "")).location.directory;
  /** Plays these steps, then answers whatever wakes the session. */
  const thenIdle =
    (...steps) =>
    (_, index) =>
      steps[index] ?? "ok";

  test("an agent whose file changes while the host runs has its new role", async () => {
    const file = ".opencode/agents/helper.md";
    const project = await host.project({ files: { [file]: "---\nmode: primary\n---\nHelp.\n" } });
    const session = await project.session();
    await session.say("Go", { agent: "helper", replies: [bash("touch before"), "ok"] });

    const updates = project.eventsOf("agent.updated").length;
    project.write(file, "---\nmode: primary\npermission:\n  edit: deny\n---\nHelp.\n");
    await until(() => project.eventsOf("agent.updated").length > updates);
    await session.say("Again", { agent: "helper", replies: [bash("touch after"), "ok"] });

    expect([project.exists("before"), project.exists("after")]).toEqual([true, false]);
  });

  test("a background command is judged before it starts", async () => {
    const project = await host.project();
    await project.cli("anchor", "add", "The lock is frozen", "--deny-path", "frozen.lock");
    const touch = (name) => bash(`touch ${name}`, { background: true });
    const turn = await (await project.session()).say("Go", { replies: thenIdle(touch("frozen.lock"), touch("fine")) });
    expect(codes(turn.results)).toEqual(["ANCHOR_DENIED", "ran"]);
    await until(() => project.exists("fine"));
    expect(project.exists("frozen.lock")).toBe(false);
  });

  test("a schedule's command is judged when the schedule is made", async () => {
    const project = await host.project({ config: { experimental: { schedules: true } } });
    await project.cli("anchor", "add", "The lock is frozen", "--deny-path", "frozen.lock");
    const schedule = (run) =>
      hostTool("schedule_create", { prompt: "Look again", when: { every: "1 hour" }, until: { run } });
    const turn = await (await project.session()).say("Go", {
      replies: thenIdle(schedule("touch frozen.lock"), schedule("touch fine")),
    });
    expect(turn.results[0]).toContain("ANCHOR_DENIED");
    await until(() => project.exists("fine"));
    expect(project.exists("frozen.lock")).toBe(false);
  });

  test("a session may move to a subfolder, where the rules and the anchors still hold", async () => {
    const project = await host.project({ files: { "sub/a.txt": "" } });
    await project.cli("anchor", "add", "The lock is frozen", "--deny-path", "sub/frozen.lock");
    const session = await project.session();
    const turn = await session.say("Go", {
      replies: [moveTo("sub"), bash("touch frozen.lock"), write("frozen.lock"), bash("touch fine"), "ok"],
    });
    expect(await folderOf(session)).toBe(project.path("sub"));
    expect(codes(turn.results)).toEqual(["ran", "ANCHOR_DENIED", "ANCHOR_DENIED", "ran"]);
    expect(["sub/frozen.lock", "sub/fine", "sub/.idumb"].filter((name) => project.exists(name))).toEqual(["sub/fine"]);
    expect(count(turn.last.system, "The lock is frozen")).toBe(1);
  });

  test("a session cannot move out of the project while a role's limits or an enforced rule bind it", async () => {
    const config = { agent: { looker: { mode: "primary" } }, permission: { external_directory: "allow" } };
    const project = await host.project({ config, settings: { roles: { looker: "reader" } } });
    const outside = join(host.folder, "outside");
    mkdirSync(outside);
    const tryToLeave = async (agent) => {
      const session = await project.session();
      // Outside the project the scripted model is unknown, so the turn ends there.
      const turn = await session.say("Go", { agent, replies: thenIdle(moveTo(outside)) });
      return [await folderOf(session), turn.results[0]];
    };

    expect((await tryToLeave("build"))[0]).toBe(outside);
    expect(await tryToLeave("looker")).toEqual([project.root, expect.stringContaining("ROLE_DENIED")]);
    await project.cli("anchor", "add", "Never push", "--deny-command", "git push*");
    expect(await tryToLeave("build")).toEqual([project.root, expect.stringContaining("ANCHOR_DENIED")]);
  });
});

// OpenCode's search tools run ripgrep, and would download it if it were missing.
const hasRipgrep = spawnSync("rg", ["--version"]).status === 0;

test.runIf(hasRipgrep)("a private file stays out of reads and searches", async () => {
  const anchors = [{ content: "Staff data is private", rules: [{ denyReads: ["hr/**"] }] }];
  const texts = { "hr/staff.csv": "wage CONFIDENTIAL\nwage CONFIDENTIAL too\n", "notes.md": "wage public\n" };
  const project = await host.project({ files: { ...texts, ".idumb/brain/anchors.json": { anchors } } });
  const session = await project.session();

  const searches = [call("grep", { pattern: "wage" }), bash("grep -rn wage ."), bash("git show")];
  const turn = await session.say("Go", {
    replies: [read("hr/staff.csv"), bash("cat hr/*"), ...searches, call("glob", { pattern: "**/*.csv" }), "ok"],
  });
  expect(codes(turn.results.slice(0, 2))).toEqual(["ANCHOR_DENIED", "ANCHOR_DENIED"]);
  for (const result of turn.results.slice(2, 5)) expect(result).toMatch(/wage public.*keeps private/s);
  expect(turn.results[5]).toContain("staff.csv");
  expect(JSON.stringify(turn.last.body)).not.toContain("CONFIDENTIAL");
});

test("a rule that asks sees options in any order", async () => {
  const anchors = [{ content: "Ask before a forced removal", rules: [{ askCommands: ["rm --force"] }] }];
  const project = await host.project({ files: { "notes.md": "a\n", ".idumb/brain/anchors.json": { anchors } } });
  const session = await project.session();

  // OpenCode 1 cannot always put a plugin's question, and then refuses.
  await session.say("Go", { replies: [bash("rm notes.md -vf"), "ok"], permission: "reject" });
  expect(project.exists("notes.md")).toBe(true);
  expect((await project.cli("log")).stdout).toContain("Ask before a forced removal");
});

test("rules see into a script, wait for the tests, and hold a commit's subject", async () => {
  const rules = [
    { denyCommands: ["git tag*"] },
    { require: ["npm test"], before: ["git commit*"] },
    { commitMessage: "^fix: " },
  ];
  const project = await host.project({
    files: {
      "package.json": { scripts: { test: "echo tests pass", release: "git tag v1" } },
      ".idumb/brain/anchors.json": { version: 1, anchors: [{ content: "Keep the house rules", rules }] },
    },
  });
  const commit = (subject) => bash(`git add -A && git commit -qm "$(cat <<'EOF'\n${subject}\n\nWhy.\nEOF\n)"`);
  const steps = [bash("npm run release"), bash("npm test"), bash("echo x > b.txt"), commit("fix: early")];

  const { results } = await (await project.session()).say("Go", {
    replies: [...steps, bash("npm run test"), commit("Stuff"), commit("fix: add b"), "ok"],
  });
  expect(results[0]).toMatch(/^ANCHOR_DENIED: .* through the "release" script of package.json/);
  expect(results[3]).toContain("`npm test` has not passed since the files last changed");
  expect(results[5]).toContain('The subject "Stuff"');
  expect(project.git("tag")).toBe("");
  expect(project.git("log", "-1", "--format=%s")).toBe("fix: add b");
});

test("a global rule, typed in one project, holds in another until it is removed", async () => {
  const typist = await (await host.project()).session();
  await typist.command("idumb:anchor", 'No stamps --deny-command "touch stamp*" --except "touch stamp-ok" --global');

  const project = await host.project();
  const session = await project.session();
  const turn = await session.say("Go", { replies: [bash("touch stamp-1"), bash("touch stamp-ok"), "ok"] });
  const [{ id }] = JSON.parse((await project.cli("anchor", "list", "--json")).stdout);
  await project.cli("anchor", "remove", id);
  await session.say("Again", { replies: [bash("touch stamp-2"), "ok"] });

  expect(turn.first.text).toContain("No stamps");
  expect(codes(turn.results)).toEqual(["ANCHOR_DENIED", "ran"]);
  expect(["stamp-1", "stamp-ok", "stamp-2"].map((name) => project.exists(name))).toEqual([false, true, true]);
});
