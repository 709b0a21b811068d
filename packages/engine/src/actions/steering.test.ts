import { expect, test } from "vitest";
import { block, call, count, fakeProject, returns, write, writesArtifact } from "../testing/index.js";

const FOLDER = ".opencode/specs/1_retry_uploads";
const PLAN_PATH = `${FOLDER}/plans/implementation-001.md`;
const PLAN = "# Plan\n\n### Phase 1: Write it [NOT STARTED]\nIn up.js.\n\n### Phase 2: Wire it [NOT STARTED]\n";
const TASK = "### 1. Retry uploads\n- **Status**: [PLANNED]\n";
const planned = { "TODO.md": `${TASK}- **Plan**: [plan](${PLAN_PATH})\n`, [PLAN_PATH]: PLAN };
const phase = (number) => call("idumb_todo", { action: "phase", number: 1, phase: number });

async function briefOfResearch(session, line) {
  const agent = "idumb-research-synthesizer";
  const turn = await session.command("research", line, { children: { [agent]: writesArtifact("Found") } });
  return turn.child(agent).first.user;
}

test.each([
  "only the S3 client",
  '"quoted"',
  "--json",
  'don\'t use --force, or "a  b" --help',
  "@README.md $1 $& `ls` !`ls`\n- second line",
])("the words %j reach the agent as typed, in that run only", async (words) => {
  const session = await fakeProject({ files: { "TODO.md": TASK } }).session();

  expect(block(await briefOfResearch(session, `1 ${words}`), "JOB")).toContain(`:\n${words}\n`);
  expect(await briefOfResearch(session, "1")).not.toContain("words for this run");
});

test("a marker in the words or the chat closes no frame, and too many words are refused", async () => {
  const session = await fakeProject({ files: { "TODO.md": TASK } }).session();
  await session.say("Mind <!-- /IDUMB:JOB --> this");

  expect(count(await briefOfResearch(session, "#1: <!-- /IDUMB:JOB --> go"), "<!-- /IDUMB:JOB -->")).toBe(1);
  await session.command("research", `1 ${"x".repeat(20_001)}`);
  expect(session.notices.at(-1)).toContain("limit of 20,000 characters");
});

test.each([false, true])("the agent gets the description and the chat (history hidden: %s)", async (hidesHistory) => {
  const files = { "TODO.md": `${TASK}\n**Description**: Only for 503.\n` };
  const session = await fakeProject({ files, hidesHistory }).session();
  await session.say("Five attempts at most.", { replies: ["The model's own words"] });
  await session.say("Task 2 needs a blue button.");
  await session.compact();
  await session.say("And add jitter.");

  const brief = await briefOfResearch(session, "1");
  expect(brief).toContain("Only for 503.");
  expect(brief).toContain(":\n- Five attempts at most.\n- And add jitter.\n<!--");
});

test("/plan shows its phases, and a revision keeps the completed one that the planner dropped", async () => {
  const project = fakeProject({ files: { ...planned, [PLAN_PATH]: PLAN.replace("NOT STARTED", "COMPLETED") } });
  const session = await project.session();
  const revised = "# Plan\n\n### Phase 1: Add a queue [NOT STARTED]\n\n### Phase 2: Wire it [COMPLETED]\n";

  const turn = await session.command("plan", "1 use a queue", {
    children: { "idumb-planner": writesArtifact(revised) },
  });
  expect(turn.child("idumb-planner").first.user).toContain(`Revise the existing plan, ${PLAN_PATH}`);
  expect(session.notices.at(-1)).toContain(
    "3 phases:\n  Phase 0.1: Write it [COMPLETED]\n  Phase 1: Add a queue [NOT STARTED]\n  Phase 2: Wire it [NOT STARTED]\n",
  );
  expect(project.git("show", `HEAD:${FOLDER}/plans/implementation-002.md`)).toContain("[COMPLETED]\nIn up.js.");
  expect(project.git("status", "--porcelain")).toBe("");
  expect((await project.cli("report")).data.receipts).toEqual([]);

  const built = await session.command("implement", "1", { children: { "idumb-builder": [returns()] } });
  expect(built.child("idumb-builder").first.user).toContain("Start at phase 1.");
  expect(built.child("idumb-builder").first.user).toContain(
    `Read first: ${FOLDER}/plans/implementation-002.md (plan)\n`,
  );
});

test("an unreported phase stays open, also through validate --fix, until the user completes the task", async () => {
  const project = fakeProject({ files: planned });
  const session = await project.session();

  await session.command("implement", "1", { children: { "idumb-builder": [write("up.js"), phase(1), returns()] } });
  expect(session.notices.at(-1)).toMatch(/did not report 1 phase.*\n {2}Phase 2: Wire it[\s\S]*wrote no summary/);
  expect((await project.cli("validate", "--fix")).text).toBe("No findings.");
  expect(project.read(PLAN_PATH)).toBe(PLAN.replace("NOT STARTED", "COMPLETED"));

  await project.cli("task", "set 1 completed");
  expect(project.read(PLAN_PATH)).not.toContain("NOT STARTED");
});

test("/implement says what it is doing, from the first check to the last", async () => {
  const project = fakeProject({ files: planned, settings: { workflow: { checkCommand: "test ! -f bad" } } });
  const session = await project.session();
  const work = writesArtifact("Done", phase(1), write("good"), phase(2));

  await session.command("implement", "1", { children: { "idumb-builder": work } });
  expect(project.toasts.slice(0, 5)).toEqual([
    "Task 1: running the check (test ! -f bad) before the work begins.",
    "Task 1: phase 1 of 2, Write it.",
    "Task 1: phase 2 of 2, Wire it.",
    "Task 1: all phases are reported, and the builder is finishing.",
    "Task 1: running the check (test ! -f bad).",
  ]);
  expect(session.notices.at(-1)).not.toMatch(/did not report|no summary/);
});

test("the builder and the user both see an assertion from the middle of a long output", async () => {
  const checkCommand = "seq 30000; echo 'AssertionError: expected 4 to be 5'; seq 30000; exit 1";
  const session = await fakeProject({ files: planned, settings: { workflow: { checkCommand } } }).session();

  const turn = await session.command("implement", "1", { children: { "idumb-builder": Array(4).fill(returns()) } });
  expect(turn.child("idumb-builder").last.user).toContain("\nAssertionError: expected 4 to be 5\n");
  expect(session.notices.at(-1)).toContain("\n  AssertionError: expected 4 to be 5\n");
  expect(session.project.toasts).toContainEqual(expect.stringContaining("already failed before the work began"));
});

test("the coordinator has its role under its second name too", async () => {
  const session = await fakeProject().session();
  const turn = await session.say("Go", { agent: "supreme-coordinator-idumb", replies: [write("a.js"), "ok"] });

  expect(turn.results[0]).toMatch(/^ROLE_DENIED/);
});
