import { expect, test } from "vitest";
import { bash, block, call, edit, hang, returns, until, useHost, write, writesArtifact } from "../src/harness/index.js";

const host = useHost();

const todo = (args) => call("idumb_todo", args);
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
  const project = await host.project({
    files: { "mine.txt": "1", "staged.txt": "1", "package.json": { scripts: { test: "test -f retry.js" } } },
  });
  project.write("mine.txt", "2");
  project.write("staged.txt", "2");
  project.git("add", "staged.txt");
  const session = await project.session();
  await session.command("task", '"Retry"');
  await session.say("Five attempts at most.");
  await session.compact();
  const words = `don't "use" --force, @mine.txt, $1 or !\`touch ran\``;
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
      {
        "idumb-builder": writesArtifact(
          "Done",
          bash("sh -c 'echo 1 > retry.js'"),
          todo({ action: "phase", number: 1, phase: 1 }),
        ),
      },
      "completed",
      [PLAN_PATH, `${folder}/summaries/implementation-001.md`, "retry.js"],
    ],
  ];
  for (const [step, agent, children, status, files] of steps) {
    const turn = await session.command(step, `1 ${words}`, { agent, children, replies: ["ok"] });
    const brief = block(turn.child(Object.keys(children)[0]).first.user, "JOB");
    expect(brief).toContain(":\n- Five attempts at most.\n\n");
    expect(brief).toContain(`:\n${words}\n`);
    expect(statusIn(project)).toBe(status.toUpperCase());
    expect(project.read(".opencode/specs/state.json")).toContain(`"status": "${status}"`);
    expect(project.read("TODO.md")).toContain(files.findLast((file) => file.startsWith(folder)));
    expect(await project.cli("validate")).toMatchObject({ code: 0 });
    expect(committed(project).sort()).toEqual([...files, ".opencode/specs/state.json", "TODO.md"].sort());
    expect(project.git("log", "-1", "--format=%s")).toBe(`Task 1: ${step} Retry`);
    const hash = project.git("rev-parse", "--short=10", "HEAD");
    expect(turn.jobResult).toContain(hash);
    await until(async () => (await session.notices()).at(-1)?.includes(hash));
    if (step === "plan") expect(turn.child("idumb-planner").first.user).toContain("reports/research-001.md");
  }
  expect(project.read(PLAN_PATH)).toBe(PLAN.replace("NOT STARTED", "COMPLETED"));
  expect((await session.notices()).join("\n")).toMatch(/The plan has 2 phases.*did not report 1 phase/s);
  await project.toast(/running the check \(npm.* before the work begins/);
  expect(project.git("status", "--porcelain")).toBe(" M mine.txt\nM  staged.txt");
  expect(project.git("rev-list", "--count", "HEAD")).toBe("4");

  const sent = project.requests.length;
  for (const number of ["1", "9"]) await session.command("implement", number);
  expect((await session.notices()).slice(-2)).toEqual([
    expect.stringMatching(/^INVALID_TRANSITION/),
    expect.stringMatching(/^TASK_NOT_FOUND/),
  ]);
  expect(project.requests).toHaveLength(sent);
});

test("a success that fails the check is sent back three times, and the next run resumes", async () => {
  const project = await host.project({ files: planned, settings });
  const session = await project.session();
  const claim = returns({ metadata: { phases_completed: [1] } });
  const failed = await session.command("implement", "1", {
    children: { "idumb-builder": [write("code.txt", "bad"), write("new.txt", "x"), claim, claim, claim, claim] },
  });
  expect(failed.child("idumb-builder").last.user).toMatch(/CHECK_FAILED[\s\S]*still bad/);
  expect(failed.jobResult).toContain("CHECK_FAILED");
  expect(failed.jobResult).not.toContain("already failing");
  expect(project.read("TODO.md")).toMatch(/\[BLOCKED\][\s\S]*CHECK_FAILED/);
  expect(project.git("rev-list", "--count", "HEAD")).toBe("1");

  expect(await until(async () => (await session.notices())[0])).toMatch(/BLOCKED[\s\S]*check ended:\n {2}still bad$/);
  await project.close();
  const resumed = await session.command("implement", "1", {
    children: { "idumb-builder": [returns({ status: "partial" }), write("code.txt", "good"), returns()] },
  });
  expect(block(resumed.child("idumb-builder").first.user, "JOB")).toContain("Start at phase 2");
  expect(statusIn(project)).toBe("COMPLETED");
  expect(committed(project)).toEqual(expect.arrayContaining(["code.txt", "new.txt"]));
});

test("no route completes a task while the check fails", async () => {
  const files = { "code.txt": "bad", "TODO.md": "### 1. Retry\r\n- **Status**: [IN PROGRESS]\r\n" };
  const project = await host.project({ files, settings });
  const session = await project.session();
  const complete = edit("TODO.md", "IN PROGRESS", "COMPLETED");
  const script = bash(
    `node -e "fs.writeFileSync('TODO.md', fs.readFileSync('TODO.md', 'utf8').replace('IN PROGRESS', 'DONE'))"`,
  );
  const turn = await session.say("Finish", {
    replies: [todo({ action: "set", number: 1, status: "DONE" }), complete, script, "ok"],
  });
  expect(turn.first.system).toContain("Left in progress in TODO.md: task 1. Retry");
  expect(turn.results.filter((result) => /CHECK_FAILED[\s\S]*still bad/.test(result))).toHaveLength(3);
  expect(project.read("TODO.md")).toBe(files["TODO.md"]);
  const blocked = "### 1. Retry\n- **Status**: [BLOCKED]\n- **Blocked**: 2026-01-01\n- **Blocking Reason**: No key\n";
  project.write("TODO.md", blocked);
  await session.say("Finish", { replies: [bash("sed -i s/BLOCKED/DONE/ TODO.md"), "ok"] });
  expect(project.read("TODO.md")).toBe(blocked);
  project.write("TODO.md", files["TODO.md"]);
  const planner = await session.say("Add", { agent: "plan", replies: [todo({ action: "add", title: "More" }), "ok"] });
  expect(planner.results[0]).toContain("ROLE_DENIED");
  await session.say("Fix", { agent: "build", replies: [write("code.txt", "good"), complete, "ok"] });
  expect(statusIn(project)).toBe("COMPLETED");
});

test.each(["Escape", "Escape in the check", "kill -9"])(
  "after %s in /implement, the next message does not run it again",
  async (how) => {
    const slow = { workflow: { checkCommand: "test ! -f new.txt || { touch .git/checking; sleep 600; }" } };
    const project = await host.project({ files: planned, settings: slow });
    const session = await project.session();
    const work = [
      write("new.txt", "x"),
      todo({ action: "phase", number: 1, phase: 1 }),
      how.endsWith("check") ? returns() : hang(),
    ];
    const running = session
      .command("implement", "1", { children: { "idumb-builder": work }, replies: [] })
      .catch(() => {});
    await until(() => (how.endsWith("check") ? project.exists(".git/checking") : project.requests.length === 3));
    await (how === "kill -9" ? host.restart("crash") : session.abort());
    await running;
    await session.say("Something else", { replies: ["fine"] });
    expect(project.requests).toHaveLength(4);
    await until(() => /\[IN PROGRESS\][\s\S]*INTERRUPTED/.test(project.read("TODO.md")));
    expect(project.read(PLAN_PATH)).toMatch(/Write it \[COMPLETED\][\s\S]*Wire it \[NOT STARTED\]/);
    expect(project.git("rev-list", "--count", "HEAD")).toBe("1");
  },
);

test("/implement under the plan agent is refused in plain words", async () => {
  const project = await host.project({ files: planned, settings });
  const session = await project.session();
  await session.command("implement", "1", { agent: "plan" });
  expect(await until(async () => (await session.notices())[0])).toMatch(/^ROLE_DENIED.*\nNext: Switch to the build/);
  expect((await project.cli("status")).stdout).toMatch(/Last refusal: +ROLE_DENIED for plan/);
  expect(JSON.stringify(project.toasts)).not.toMatch(/UNKNOWN_ERROR|Unknown agent/);
  expect(statusIn(project)).toBe("PLANNED");
});

// On OpenCode 2 only the TUI can rewind: see tui.test.ts.
test.runIf(host.version === 1)(
  "a rewind past /implement reopens the task, which can then be implemented again",
  async () => {
    const begun = PLAN.replace("NOT STARTED", "COMPLETED");
    const tasks = `${planned["TODO.md"]}- **Parent**: 2\n\n### 2. Uploads\n- **Status**: [IN PROGRESS]\n- **Type**: epic\n`;
    const files = { ...planned, [PLAN_PATH]: begun, "TODO.md": tasks };
    const project = await host.project({ files, settings, config: { snapshot: true } });
    const session = await project.session();
    const children = { "idumb-builder": writesArtifact("Done", write("retry.js")) };
    await session.say("Hello");
    await session.command("idumb:rewind", "save");
    await session.command("implement", "1", { children });
    await until(async () => (await session.notices()).at(-1)?.includes("Committed"));
    await project.cli("task", "set", "2", "completed");
    await session.command("idumb:rewind", "1");
    expect((await session.notices()).at(-1)).toMatch(
      /Retry \[PLANNED\], was COMPLETED\nTask 2\. Uploads \[IN PROGRESS\]/,
    );
    expect([project.exists("retry.js"), statusIn(project), project.read(PLAN_PATH)]).toEqual([false, "PLANNED", begun]);
    await session.command("implement", "1", { children });
    expect([statusIn(project), (await project.cli("validate")).stdout]).toEqual(["COMPLETED", "No findings.\n"]);
  },
);

// OpenCode 2's `run` takes no commands.
test.runIf(host.version === 1)("opencode run carries a workflow command through, and exits", async () => {
  const project = await host.project({ files: planned, settings });
  const { code } = await project.run(["--command", "implement", "1"], {
    children: { "implement task 1": [returns()] },
  });
  expect([code, statusIn(project)]).toEqual([0, "COMPLETED"]);
});
