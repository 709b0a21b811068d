import { symlinkSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { block, call, fakeProject, fakeSession, returns, write, writesArtifact } from "../testing/index.js";

const pathTo = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const registry = (project) => JSON.parse(project.read(".opencode/specs/errors.json"));
const groupAbout = (project, name) =>
  registry(project).error_groups.find(({ root_cause }) => root_cause.includes(name));
const statuses = (project, { error_ids }) =>
  registry(project)
    .errors.filter(({ id }) => error_ids.includes(id))
    .map(({ status }) => status);
const planner = { "idumb-planner": writesArtifact("### Phase 1: Fix [NOT STARTED]\n") };

test("TypeScript: a group becomes a task, which completes while another group still fails", async () => {
  const uses = "export const a: number = triple(1);\nexport const b: number = triple(2);\n";
  const files = {
    "tsconfig.json": { compilerOptions: { types: [] } },
    ".gitignore": "node_modules\n",
    "a.ts": uses,
    "b.ts": 'export const c: number = "c";\n',
  };
  const project = fakeProject({ files });
  symlinkSync(pathTo("../../../../node_modules"), project.path("node_modules"));
  const session = await project.session();
  await session.command("errors", "--update");
  await session.command("errors", "--status");
  expect(session.notices[1]).toMatch(/^3 errors and 0 warnings in 2 groups/);
  expect(project.requests).toEqual([]);
  const group = groupAbout(project, "triple");

  const refined = (group_id) =>
    returns({ metadata: { groups: [{ group_id, root_cause: "triple was never written", fix_approach: "Write it" }] } });
  const diagnosed = await session.command("errors", "", {
    children: { "idumb-error-diagnostics": [refined("group_99"), refined(group.group_id)] },
  });
  expect(diagnosed.child("idumb-error-diagnostics").first.user).toContain("a.ts:1:26");

  await session.command("errors", `--plan ${group.group_id}`, { children: planner });
  expect(groupAbout(project, "never written")).toMatchObject({ fix_approach: "Write it", related_task: 1 });
  expect(project.read("TODO.md")).toMatch(new RegExp(`PLANNED[\\s\\S]*${group.group_id}`));

  const fix = (result) => write("a.ts", `const triple = (n: number) => ${result};\n${uses}`);
  const turn = await session.command("implement", "1", {
    children: { "idumb-builder": [fix("String(n)"), returns(), fix("n * 3"), returns()] },
  });
  expect(turn.child("idumb-builder").requests[2].user).toMatch(/^BUILD_ERROR.*0 of group_\d remain and 2 are new/);
  expect(statuses(project, group)).toEqual(["resolved", "resolved"]);
  expect(registry(project).error_count).toBe(1);
  expect(project.git("show", "HEAD:TODO.md")).toContain("[COMPLETED]");
  expect(project.git("status", "--porcelain")).toBe("");
});

test("a task for a failing test completes when that test passes, though the build is all that is detected", async () => {
  const suite = (sum) => `const test = require("node:test");
const { equal } = require("node:assert");
test("adds", () => equal(${sum}, 2));
test("subtracts", () => equal(3 - 1, 1));
`;
  const files = { "package.json": { scripts: { test: "node --test" } }, "sum.test.js": suite("1 + 2") };
  const project = fakeProject({ files: { ...files, ".gitignore": "node_modules\n" } });
  await project.cli("errors", "--update");
  const group = groupAbout(project, "adds");

  project.write("tsconfig.json", '{ "compilerOptions": { "types": [], "lib": ["es5"] } }');
  project.write("a.ts", "export {};\n");
  symlinkSync(pathTo("../../../../node_modules"), project.path("node_modules"));

  const session = await project.session();
  await session.command("errors", `--plan ${group.group_id}`, { children: planner });
  const fix = (sum) => write("sum.test.js", suite(sum));
  const turn = await session.command("implement", "1", {
    children: { "idumb-builder": [fix("1 + 3"), returns(), fix("1 + 1"), returns()] },
  });

  expect(turn.child("idumb-builder").requests[2].user).toMatch(/^BUILD_ERROR.*1 of group_1 remain and 0 are new/);
  expect(registry(project).errors).toMatchObject([
    { test: "adds", status: "resolved" },
    { test: "subtracts", status: "active" },
  ]);
  expect(project.read("TODO.md")).toContain("[COMPLETED]");
});

test("a build that fails with nothing to read is a failure, and resolves nothing", async () => {
  const project = fakeProject({ settings: { errors: { command: "echo linker fell over; exit 2" } } });
  project.write("old.log", "src/my file.c:3:7: error: expected ';'\r\n");
  expect(await project.cli("errors", `--update --from ${project.path("old.log")}`)).toMatchObject({
    isFinding: true,
    text: expect.stringContaining("my file.c:3:7"),
  });
  const turn = await (await project.session()).say("Build", {
    replies: [call("idumb_errors", { action: "update" }), "ok"],
  });
  expect(turn.results[0]).toMatch(/^BUILD_ERROR[\s\S]*linker fell over/);
  expect(registry(project).errors).toMatchObject([{ status: "active" }]);
});

test.each([
  ["", "is empty"],
  ["Starting the build\n", "holds no error and no result"],
])("the log %j is refused as a log, not as a command", async (text, cause) => {
  const project = fakeProject();
  project.write("old.log", text);

  await expect(project.cli("errors", `--update --from ${project.path("old.log")}`)).rejects.toThrow(cause);
});

const failing = { errors: { command: "echo \"a.c:3:7: error: expected ';'\"; exit 1" } };

test.each([
  {
    how: "keeps naming a group that does not exist",
    script: returns({ metadata: { groups: [{ group_id: "group_99", root_cause: "Guessed", fix_approach: "None" }] } }),
  },
  {
    how: "gives up",
    script: returns({ status: "failure", error: { code: "BUILD_ERROR", message: "Stuck" }, next_steps: ["Retry"] }),
  },
])("a diagnosis that $how stores nothing", async ({ script }) => {
  const session = await fakeSession({ settings: failing });
  await session.command("errors", "--update");
  const before = registry(session.project).error_groups;

  const turn = await session.command("errors", "", { children: { "idumb-error-diagnostics": script } });
  expect(block(turn.results[0], "WORKFLOW")).toContain("Nothing is stored");
  expect(registry(session.project).error_groups).toEqual(before);
  expect(session.notices.at(-1)).toMatch(/^1 error/);
});

test("idumb_errors reads for every role, rebuilds for a verifier, and plans only for a builder or a coordinator", async () => {
  const session = await fakeSession({ settings: failing });
  const answer = async (agent, input) => (await session.call("idumb_errors", input, { agent })).text;
  const plan = { action: "plan", group: "group_1" };

  expect(await answer("explore", { action: "update" })).toMatch(/^ROLE_DENIED/);
  expect(await answer("idumb-verifier", { action: "update" })).toContain("1 new, 0 resolved");
  expect(await answer("explore", { action: "status" })).toContain("a.c:3:7");
  expect(await answer("idumb-verifier", plan)).toMatch(/^ROLE_DENIED/);
  await answer("idumb-supreme-coordinator", plan);
  expect(registry(session.project).error_groups).toMatchObject([{ related_task: 1 }]);
});
