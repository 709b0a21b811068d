import { expect, test } from "vitest";
import { NEW_SESSION } from "../src/harness/director.js";
import { returns, useHost, write } from "../src/harness/index.js";

const host = useHost();

const files = { "TODO.md": "### 1. Retry\n- **Status**: [PLANNED]\n" };
const settings = { workflow: { checkCommand: "test -f retry.js" } };
const givesUp = returns({ status: "failure", error: { code: "BUILD_ERROR", message: "Stuck" }, next_steps: ["Retry"] });

async function idumbRun(project, builder, ...args) {
  const turn = project.director.begin(NEW_SESSION, "", { children: { "implement task 1": builder } });
  const output = project.cli("run", ...args);
  turn.follow(output.then(() => undefined));
  await turn.done;
  return output;
}

test("idumb run exits with 0 only when the step succeeded", async () => {
  const project = await host.project({ files, settings });

  const failed = await idumbRun(project, [givesUp], "implement", "1");
  expect(failed).toMatchObject({ code: 1, stdout: expect.stringMatching(/\[BLOCKED\][\s\S]*Nothing was committed/) });

  const words = ["never", "--force", `or "it's  $HOME"`];
  const passed = await idumbRun(project, [write("retry.js"), returns()], "implement", "1", ...words, "--json");
  expect(project.requests.some(({ user }) => user.includes(`:\n${words.join(" ")}\n`))).toBe(true);
  expect([passed.code, JSON.parse(passed.stdout)]).toMatchObject([0, { ok: true, step: "implement", task: 1 }]);
  expect(project.git("log", "-1", "--format=%s")).toBe("Task 1: implement Retry");

  const sent = project.requests.length;
  expect(await project.cli("run", "plan", "9")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("TASK_NOT_FOUND"),
  });
  expect(await project.cli("run", "plan", "1", "--model", "a b")).toMatchObject({ code: 2 });
  expect(project.requests).toHaveLength(sent);
});

test("idumb run asks no model where OpenCode starts without iDumb", async () => {
  const project = await host.project({ files, idumb: false });

  expect(await project.cli("run", "plan", "1")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("without iDumb"),
  });
  expect(project.requests).toEqual([]);
});

test.runIf(host.version === 1)("opencode run --command prints an answer, and fails with a failed step", async () => {
  const project = await host.project({ files, settings });

  const status = await project.run(["--command", "idumb:status"]);
  expect(status).toMatchObject({ code: 0, stdout: expect.stringContaining("In progress:") });
  expect([...project.requests, ...project.titles]).toEqual([]);

  const step = await project.run(["--command", "implement", "1"], { children: { "implement task 1": [givesUp] } });
  expect(step.code).toBe(1);
});

test.runIf(host.version === 2)("opencode run says that it cannot run a command, and asks no model", async () => {
  const project = await host.project({ files });

  const { code, stdout, stderr } = await project.run(["/implement 1"]);
  expect([code, stdout + stderr]).toEqual([1, expect.stringContaining("Use: idumb run implement 1")]);
  expect(project.requests).toEqual([]);

  expect((await project.run(["/plan the migration"])).turn.first.user).toContain("/plan the migration");
});
