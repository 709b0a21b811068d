import { expect, test } from "vitest";
import { bash, block, returns, until, useHost, write } from "../src/harness/index.js";

const host = useHost();
const otherHost = useHost();

const TODO = { "TODO.md": "### 1. Retry\n- **Status**: [NOT STARTED]\n" };
const committed = (project) => project.git("show", "--name-only", "--format=").split("\n");

test("an adopted task is researched, implemented and committed in the habit when OpenCode was started in a subfolder", async () => {
  const files = { "TODO.md": "- [ ] Retry\n", ".commitlintrc.yml": "extends: ['@commitlint/config-conventional']" };
  const project = await host.project({ files, cwd: "packages/app" });
  const session = await project.session();
  await session.command("task", "adopt");
  await session.command("task", 'edit 1 --description "Back off.\n### 2. Then give up"');
  await until(() => project.read("TODO.md").includes("  > Back off.\n  > ### 2. Then give up"));
  const pathIn = ({ conversation }) => /write your report to (\S+)/.exec(block(conversation, "JOB"))[1];

  await session.command("research", "1", {
    children: {
      "idumb-research-synthesizer": [
        (request) => write(pathIn(request), "Findings"),
        (request, index) => returns({ artifacts: [{ type: "file", path: pathIn(request) }] })(request, index),
      ],
    },
  });

  expect(project.read("TODO.md")).toContain("[RESEARCHED]");
  expect(committed(project)).toContain(".opencode/specs/1_retry/reports/research-001.md");

  await session.command("implement", "1", {
    children: { "idumb-builder": [write("a.txt"), bash("echo 1 > b.txt"), returns()] },
  });

  expect(project.read("TODO.md")).toContain("[COMPLETED]");
  expect(committed(project)).toEqual(expect.arrayContaining(["packages/app/a.txt", "packages/app/b.txt"]));
  expect(project.git("log", "-2", "--format=%s")).toBe("feat: retry\ndocs: research retry");
});

test("a second host is refused a running task, and takes over its files once the first is killed", async () => {
  const waits = "echo 1 > made.txt; for n in $(seq 300); do test -e .git/stop && break; sleep 0.1; done";
  const project = await host.project({ files: { ...TODO, "slow.sh": waits } });
  const first = await project.session();
  const builder = [bash("echo 42 > a.txt && sh slow.sh")];
  first.command("implement", "1", { children: { "idumb-builder": builder } }).catch(() => {});
  await until(() => project.exists("made.txt"));

  const second = await project.on(otherHost).session();
  await second.command("implement", "1");
  await until(async () => /INVALID_TRANSITION: Another OpenCode/.test((await second.notices()).join("\n")));

  await host.kill();
  project.write(".git/stop", "");
  const turn = await second.command("implement", "1", { children: { "implement task": [returns()] } });

  expect(committed(project)).toEqual([".opencode/specs/state.json", "TODO.md", "a.txt"]);
  expect(turn.jobResult).toMatch(/Left out.*: made.txt/);
});
