import { chmodSync } from "node:fs";
import { expect, test, vi } from "vitest";
import {
  block,
  call,
  count,
  delegate,
  edit,
  fakeProject,
  fakeSession,
  hang,
  returns,
  shell,
  until,
  write,
  writesArtifact,
} from "../testing/index.js";

const todo = (args) => call("idumb_todo", args);
const BOTH_PHASES = [1, 2].map((phase) => todo({ action: "phase", number: 1, phase }));
const PLAN = "# Plan\n\n### Phase 1: Write it [NOT STARTED]\n\n### Phase 2: Wire it [NOT STARTED]\n";
const PLAN_PATH = ".opencode/specs/1_retry/plans/implementation-001.md";
const settings = { workflow: { checkCommand: "grep -q good code.txt || { echo still bad; exit 1; }" } };
const planned = {
  "code.txt": "good, for now\n",
  "TODO.md": `### 1. Retry\n- **Status**: [PLANNED]\n- **Plan**: [plan](${PLAN_PATH})\n`,
  [PLAN_PATH]: PLAN,
};
const statusIn = (project) => project.read("TODO.md").match(/Status\*\*: \[(.*?)\]/)[1];
const committed = (project) => project.git("show", "--name-only", "--format=").split("\n");

test("/task, /research, /plan and /implement make three commits of the right files", async () => {
  const project = fakeProject({
    files: { "mine.txt": "1", "staged.txt": "1", "package.json": { scripts: { test: "test -f retry.js" } } },
  });
  project.write("mine.txt", "2");
  project.write("staged.txt", "2");
  project.git("add", "staged.txt");
  const session = await project.session();
  await session.command("task", '"Retry"');
  const folder = ".opencode/specs/1_retry";
  const steps = [
    [
      "research",
      "plan",
      { "idumb-research-synthesizer": writesArtifact("Findings") },
      "researched",
      [`${folder}/reports/research-001.md`],
    ],
    ["plan", "idumb-supreme-coordinator", { "idumb-planner": writesArtifact(PLAN) }, "planned", [PLAN_PATH]],
    [
      "implement",
      "build",
      { "idumb-builder": writesArtifact("Done", shell("sh -c 'echo 1 > retry.js'"), ...BOTH_PHASES) },
      "completed",
      [PLAN_PATH, `${folder}/summaries/implementation-001.md`, "retry.js"],
    ],
  ];
  for (const [step, agent, children, status, files] of steps) {
    const turn = await session.command(step, "1", { agent, children, replies: ["ok"] });
    expect(statusIn(project)).toBe(status.toUpperCase());
    expect(project.read(".opencode/specs/state.json")).toContain(`"status": "${status}"`);
    expect(project.read("TODO.md")).toContain(files.findLast((file) => file.startsWith(folder)));
    expect(await project.cli("validate")).toMatchObject({ isFinding: false });
    expect(committed(project).sort()).toEqual([...files, ".opencode/specs/state.json", "TODO.md"].sort());
    expect(project.git("log", "-1", "--format=%s")).toBe(`Task 1: ${step} Retry`);
    const hash = project.git("rev-parse", "--short=10", "HEAD");
    expect(turn.first.results.at(-1)).toContain(hash);
    expect(session.notices.at(-1)).toContain(hash);
    if (step === "plan") expect(turn.child("idumb-planner").first.user).toContain("reports/research-001.md");
  }
  expect(project.read(PLAN_PATH)).toBe(PLAN.replaceAll("NOT STARTED", "COMPLETED"));
  expect(project.git("status", "--porcelain")).toBe(" M mine.txt\nM  staged.txt");
  expect(project.git("rev-list", "--count", "HEAD")).toBe("4");

  const sent = project.requests.length;
  for (const number of ["1", "9"]) await session.command("implement", number);
  expect(session.notices.slice(-2)).toEqual([
    expect.stringMatching(/^INVALID_TRANSITION/),
    expect.stringMatching(/^TASK_NOT_FOUND/),
  ]);
  expect(project.requests).toHaveLength(sent);
});

test("a success that fails the check is sent back three times, and the next run resumes", async () => {
  const project = fakeProject({ files: planned, settings });
  const session = await project.session();
  const claim = returns({ metadata: { phases_completed: [1] } });
  const failed = await session.command("implement", "1", {
    children: { "idumb-builder": [write("code.txt", "bad"), write("new.txt", "x"), claim, claim, claim, claim] },
  });
  expect(failed.child("idumb-builder").last.user).toMatch(/CHECK_FAILED[\s\S]*still bad/);
  expect(failed.first.results[0]).toContain("CHECK_FAILED");
  expect(failed.first.results[0]).not.toContain("already failing");
  expect(project.read("TODO.md")).toMatch(/\[BLOCKED\][\s\S]*CHECK_FAILED/);
  expect(project.git("rev-list", "--count", "HEAD")).toBe("1");

  expect(session.notices[0]).toMatch(/BLOCKED[\s\S]*check ended:\n {2}still bad$/);
  await project.restart();
  const resumed = await session.command("implement", "1", {
    children: { "idumb-builder": [returns({ status: "partial" }), write("code.txt", "good"), returns()] },
  });
  expect(block(resumed.child("idumb-builder").first.user, "JOB")).toContain("Start at phase 2");
  expect(statusIn(project)).toBe("COMPLETED");
  expect(committed(project)).toEqual(expect.arrayContaining(["code.txt", "new.txt"]));
});

test("the user's own edits, or a failing hook, stop the commit and lose nothing", async () => {
  const second = "\n### 2. Other\n- **Status**: [NOT STARTED]\n";
  const project = fakeProject({ files: { ...planned, "TODO.md": planned["TODO.md"] + second }, settings });
  project.write("code.txt", "mine\n");
  const session = await project.session();
  const mixed = await session.command("implement", "1", {
    children: { "idumb-builder": [returns(), shell("echo good >> code.txt"), returns()] },
  });
  expect(mixed.child("idumb-builder").last.conversation).toContain("already failing before the task began");
  expect(mixed.first.results[0]).toMatch(/GIT_COMMIT_FAILED.*code.txt/);

  project.write(".git/hooks/pre-commit", "#!/bin/sh\necho hook says no; exit 1\n");
  chmodSync(project.path(".git/hooks/pre-commit"), 0o755);
  const hooked = await session.command("research", "2", {
    children: { "idumb-research-synthesizer": writesArtifact("Findings") },
  });
  expect(hooked.first.results.at(-1)).toMatch(/GIT_COMMIT_FAILED[\s\S]*hook says no/);
  expect([project.git("rev-list", "--count", "HEAD"), project.read("code.txt")]).toEqual(["1", "mine\ngood\n"]);
});

test("no door completes a task while the check fails", async () => {
  const files = { "code.txt": "bad", "TODO.md": "### 1. Retry\r\n- **Status**: [IN PROGRESS]\r\n" };
  const project = fakeProject({ files, settings });
  const session = await project.session();
  const editing = edit("TODO.md", "IN PROGRESS", "COMPLETED");
  const script = shell(
    `node -e "fs.writeFileSync('TODO.md', fs.readFileSync('TODO.md', 'utf8').replace('IN PROGRESS', 'DONE'))"`,
  );
  const turn = await session.say("Finish", {
    replies: [todo({ action: "set", number: 1, status: "DONE" }), editing, script, "ok"],
  });
  expect(turn.first.system).toContain("Left in progress in TODO.md: task 1. Retry");
  expect(turn.results.filter((result) => /CHECK_FAILED[\s\S]*still bad/.test(result))).toHaveLength(3);
  expect(project.read("TODO.md")).toBe(files["TODO.md"]);
  const blocked = "### 1. Retry\n- **Status**: [BLOCKED]\n- **Blocked**: 2026-01-01\n- **Blocking Reason**: No key\n";
  project.write("TODO.md", blocked);
  await session.say("Finish", { replies: [shell("sed -i s/BLOCKED/DONE/ TODO.md"), "ok"] });
  expect(project.read("TODO.md")).toBe(blocked);
  project.write("TODO.md", files["TODO.md"]);
  const planner = await session.say("Add", { agent: "plan", replies: [todo({ action: "add", title: "More" }), "ok"] });
  expect(planner.results[0]).toContain("ROLE_DENIED");
  await session.say("Fix", { agent: "build", replies: [write("code.txt", "good"), editing, "ok"] });
  expect(statusIn(project)).toBe("COMPLETED");
});

test("three levels survive a hand edit and a restart, and the coordinator needs a task", async () => {
  const project = fakeProject();
  const session = await project.session();
  await session.command("task", "Uploads --epic");
  await project.cli("task", "add Retry\n### 9. Forged --parent 1 --file src/up.ts:3 --agent build");
  const agent = "idumb-supreme-coordinator";
  const turn = await session.say("Go", {
    agent,
    replies: [
      todo({ action: "add", title: "Back off", parent: 2, file: "src/up.ts:88", agent: "idumb-builder" }),
      delegate("general", "Build"),
      todo({ action: "set", number: "2", status: "in_progress" }),
      delegate("general", "Build"),
      todo({ action: "set", number: "2", status: "completed" }),
      "ok",
    ],
    children: { general: ["Built"] },
  });
  expect(turn.results[1]).toMatch(/^NO_ACTIVE_TASK[\s\S]*idumb_todo/);
  expect(turn.results[3]).toContain("Built");
  expect(turn.results[4]).toMatch(/^BROKEN_LINK.*2\.1/);

  project.write("TODO.md", project.read("TODO.md").replace("Uploads", "All uploads").replaceAll("\n", "\r\n"));
  await project.restart();
  await session.compact();
  expect((await session.say("Next", { agent })).first.system).toContain("task 2. Retry");
  expect((await project.cli("task", "list")).data).toMatchObject([
    { number: 1, level: "epic", title: "All uploads" },
    {
      number: 2,
      parent: 1,
      file: "src/up.ts",
      line: 3,
      agent: "build",
      subtasks: [{ number: "2.1", line: 88, agent: "idumb-builder" }],
    },
  ]);
});

test("at strict, nothing is written without a task", async () => {
  const project = fakeProject({ settings: { governance: { level: "strict" } } });
  const start = [todo({ action: "add", title: "Work" }), todo({ action: "set", number: 1, status: "in_progress" })];
  const finish = todo({ action: "set", number: 1, status: "completed" });
  const turn = await (await project.session()).say("Go", {
    replies: [write("a", "x"), shell("ls"), ...start, write("b", "x"), finish, "ok"],
  });
  expect(turn.results[0]).toMatch(/^NO_ACTIVE_TASK/);
  expect([project.exists("a"), project.exists("b")]).toEqual([false, true]);
  expect(turn.results.at(-1)).toContain("unverified");
});

test.each(["Escape", "Escape in the check", "a restart"])("after %s in /implement, the task says so", async (how) => {
  const slow = { workflow: { checkCommand: "test ! -f new.txt || { touch .git/checking; sleep 600; }" } };
  const project = fakeProject({ files: planned, settings: slow });
  const session = await project.session();
  const isInCheck = how.endsWith("check");
  const work = [write("new.txt"), todo({ action: "phase", number: 1, phase: 1 }), isInCheck ? returns() : hang()];

  const running = session.command("implement", "1", { children: { "idumb-builder": work } });
  await until(() => (isInCheck ? project.exists(".git/checking") : project.requests.length === 3));
  if (how === "a restart") {
    await project.restart();
  } else {
    session.escape();
    await running;
  }

  await session.say("Something else");
  expect(project.requests).toHaveLength(4);
  expect(project.read("TODO.md")).toMatch(/\[IN PROGRESS\][\s\S]*INTERRUPTED/);
  expect(project.read(PLAN_PATH)).toMatch(/Write it \[COMPLETED\][\s\S]*Wire it \[NOT STARTED\]/);
  expect(project.git("rev-list", "--count", "HEAD")).toBe("1");
});

test("/implement under the plan agent is refused in plain words", async () => {
  const project = fakeProject({ files: planned, settings });
  const session = await project.session();
  await session.command("implement", "1", { agent: "plan" });
  expect(session.notices[0]).toMatch(/^ROLE_DENIED.*\nNext: Switch to the build/);
  expect((await project.cli("status")).text).toMatch(/Last refusal: .*ROLE_DENIED/);
  expect(project.requests).toEqual([]);
  expect(JSON.stringify(project.toasts)).not.toMatch(/UNKNOWN_ERROR|Unknown agent/);
  expect(statusIn(project)).toBe("PLANNED");
});

test("a rewind past /implement reopens the task, which can then be implemented again", async () => {
  const begun = PLAN.replace("NOT STARTED", "COMPLETED");
  const tasks = `${planned["TODO.md"]}- **Parent**: 2\n\n### 2. Uploads\n- **Status**: [IN PROGRESS]\n- **Type**: epic\n`;
  const files = { ...planned, [PLAN_PATH]: begun, "TODO.md": tasks };
  const project = fakeProject({ files, settings, hasSnapshots: true });
  const session = await project.session();
  const children = { "idumb-builder": writesArtifact("Done", write("retry.js")) };
  await session.say("Hello");
  await session.command("rewind", "save");
  await session.command("implement", "1", { children });
  expect(session.notices.at(-1)).toContain("Committed");
  await project.cli("task", "set 2 completed");
  await session.command("rewind", "1");
  expect(session.notices.at(-1)).toMatch(/Retry \[PLANNED\], was COMPLETED\nTask 2\. Uploads \[IN PROGRESS\]/);
  expect([project.exists("retry.js"), statusIn(project), project.read(PLAN_PATH)]).toEqual([false, "PLANNED", begun]);
  await session.command("implement", "1", { children });
  expect([statusIn(project), (await project.cli("validate")).text]).toEqual(["COMPLETED", "No findings."]);
});

test("under /implement neither the builder nor the observe level can complete a task unchecked", async () => {
  const project = fakeProject({ files: planned, settings: { ...settings, governance: { level: "observe" } } });
  const early = todo({ action: "set", number: 1, status: "completed" });
  const turn = await (await project.session()).command("implement", "1", {
    children: { "idumb-builder": [early, write("code.txt", "bad"), "I could not do it", "Really"] },
  });
  expect(turn.child("idumb-builder").results[0]).toMatch(/^INVALID_TRANSITION/);
  expect([statusIn(project), project.git("rev-list", "--count", "HEAD")]).toEqual(["BLOCKED", "1"]);
});

test("a task that one session is implementing cannot be begun in another", async () => {
  const project = fakeProject({ files: planned, settings });
  const [session, other] = [await project.session(), await project.session()];
  const meanwhile = async (request) => {
    await other.command("implement", "1");
    return returns()(request);
  };

  await session.command("implement", "1", { children: { "idumb-builder": [meanwhile] } });
  expect(other.notices).toEqual([expect.stringMatching(/^INVALID_TRANSITION/)]);
  expect([other.requests, statusIn(project)]).toEqual([[], "COMPLETED"]);
});

test("a reload through JSON in the middle of /implement loses none of its files", async () => {
  const project = fakeProject({ files: planned, settings });
  const reloadThen = (step) => async (request) => {
    await project.reloadThroughJson();
    return typeof step === "function" ? step(request) : step;
  };
  const work = [write("code.txt", "bad"), returns(), write("new.txt"), write("code.txt", "good"), returns()];

  const turn = await (await project.session()).command("implement", "1", {
    children: { "idumb-builder": work.map(reloadThen) },
  });
  expect(count(turn.child("idumb-builder").last.conversation, "still bad\n")).toBe(1);
  expect(statusIn(project)).toBe("COMPLETED");
  expect(committed(project)).toEqual(expect.arrayContaining(["code.txt", "new.txt"]));
});

test("/task lists and shows epics, tasks and subtasks", async () => {
  const session = await fakeSession();
  for (const line of ["Uploads --epic", "Retry --parent 1", "Back off --parent 2 --file src/up.ts:88"]) {
    await session.command("task", line);
  }
  for (const line of ["list", "show 2.1", "show 2.9"]) await session.command("task", line);

  expect(session.notices.slice(3)).toEqual([
    expect.stringMatching(/^1\. Uploads.*\n {2}2\. Retry.*\n {4}2\.1\.? Back off/),
    expect.stringMatching(/Back off.*\(src\/up\.ts:88\)$/),
    expect.stringMatching(/^TASK_NOT_FOUND/),
  ]);
});

test("the host learns whether a job succeeded, failed or was refused", async () => {
  const session = await fakeSession({ files: planned, settings });
  const jobEnded = vi.fn();
  session.project.host.jobEnded = jobEnded;

  await session.command("implement", "1", { agent: "plan" });
  await session.command("implement", "1", { agent: "build", children: { "idumb-builder": [{ error: "Overloaded" }] } });
  await session.command("implement", "1", { children: { "idumb-builder": [returns()] } });
  expect(jobEnded.mock.calls.flat()).toEqual([
    { isSuccess: false, text: expect.stringMatching(/^ROLE_DENIED/) },
    { isSuccess: false, text: expect.stringContaining("Nothing was committed") },
    { isSuccess: true, text: expect.stringContaining("[COMPLETED]") },
  ]);
});

test("a step's commit keeps a rule about subjects, or is refused aloud", async () => {
  for (const [commitMessage, subject, notice] of [
    ["^(feat|chore): ", "feat: retry", "Committed"],
    ["^JIRA-", "Start", "ANCHOR_DENIED: The subject"],
  ]) {
    const anchors = { version: 1, anchors: [{ content: "Keep the form", rules: [{ commitMessage }] }] };
    const project = fakeProject({ files: { ...planned, ".idumb/brain/anchors.json": anchors }, settings });
    const session = await project.session();

    await session.command("implement", "1", { children: { "idumb-builder": writesArtifact("Done", write("a.js")) } });
    expect(project.git("log", "-1", "--format=%s")).toBe(subject);
    expect(session.notices.at(-1)).toContain(notice);
  }
});
