import { spawnSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { bundleFolder, call, mcp, returns, task, useHost, write, writesArtifact } from "../src/harness/index.js";

const host = useHost();

const hasLean = spawnSync("lake", ["--version"]).status === 0;
const NO_LEAN = "lake is not on the PATH";
const pathTo = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const registry = (project) => JSON.parse(project.read(".opencode/specs/errors.json"));
const groupAbout = (project, name) =>
  registry(project).error_groups.find(({ root_cause }) => root_cause.includes(name));
const statuses = (project, { error_ids }) =>
  registry(project)
    .errors.filter(({ id }) => error_ids.includes(id))
    .map(({ status }) => status);
const planner = { "idumb-planner": writesArtifact("### Phase 1: Fix [NOT STARTED]\n") };
const lakefile = 'name = "demo"\ndefaultTargets = ["A", "B"]\n\n[[lean_lib]]\nname = "A"\n\n[[lean_lib]]\nname = "B"\n';
const lean = { "lakefile.toml": lakefile, ".gitignore": ".lake\nlake-manifest.json\n" };

test("TypeScript: a group becomes a task, which completes while another group still fails", async () => {
  const uses = "export const a: number = triple(1);\nexport const b: number = triple(2);\n";
  const files = {
    "tsconfig.json": { compilerOptions: { types: [] } },
    ".gitignore": "node_modules\n",
    "a.ts": uses,
    "b.ts": 'export const c: number = "c";\n',
  };
  const project = await host.project({ files });
  symlinkSync(pathTo("../../../node_modules"), project.path("node_modules"));
  const session = await project.session();
  await session.command("errors", "--update");
  await session.command("errors", "--status");
  expect((await session.notices())[1]).toMatch(/^3 errors and 0 warnings in 2 groups/);
  expect(project.requests).toEqual([]);
  const group = groupAbout(project, "triple");

  const refined = (group_id) =>
    returns({ metadata: { groups: [{ group_id, root_cause: "triple was never written", fix_approach: "Write it" }] } });
  const diagnosed = await session.command("errors", "", {
    children: { "idumb-error-diagnostics": [refined("group_99"), refined(group.group_id)] },
  });
  expect(diagnosed.child("idumb-error-diagnostics").first.user).toContain("a.ts:1:26");
  expect(diagnosed.first.tools).toContain("idumb_errors");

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

test("failing tests are grouped with no settings, and the model is given their names", async () => {
  const tests = ["nothing", "again"].map((name) => `test("${name}", () => total());`).join("\n");
  const files = {
    "package.json": { scripts: { test: "node --test" } },
    "cart.js": "exports.total = (cart) => cart.length;\n",
    "cart.test.js": `const test = require("node:test");\nconst { total } = require("./cart.js");\n${tests}\n`,
  };
  const project = await host.project({ files });
  const session = await project.session();
  const groups = [{ group_id: "group_1", root_cause: "total needs a default", fix_approach: "Add one" }];
  const turn = await session.command("errors", "", {
    children: { "idumb-error-diagnostics": [returns({ metadata: { groups } })] },
  });

  expect(turn.child("idumb-error-diagnostics").first.user).toMatch(/cart\.test\.js:4:\d+: again: TypeError/);
  expect(statuses(project, groupAbout(project, "default"))).toEqual(["active", "active"]);
});

test("Lean: a fix by sorry completes nothing, and a real one is resolved and committed", async ({ skip }) => {
  skip(!hasLean, NO_LEAN);
  const uses = "def a : Nat := triple 1\ndef b : Nat := triple 2\n";
  const project = await host.project({
    files: { ...lean, "A.lean": uses, "B.lean": "theorem old : 1 = 1 := sorry\n" },
  });
  const session = await project.session();
  await session.command("errors", "--update");
  const group = groupAbout(project, "triple");
  await session.command("errors", `--plan ${group.group_id}`, { children: planner });

  const fix = (body) => write("A.lean", `def triple (n : Nat) : Nat := ${body}\n${uses}`);
  const giveUp = returns({
    status: "failure",
    error: { code: "BUILD_ERROR", message: "Stuck" },
    next_steps: ["Retry"],
  });
  const cheat = await session.command("implement", "1", {
    children: { "idumb-lean-implementation": [fix("sorry"), returns(), giveUp] },
  });
  expect(cheat.child("idumb-lean-implementation").last.user).toContain("new sorry at A.lean:1");
  expect(project.read("TODO.md")).toContain("[BLOCKED]");
  expect(statuses(project, group)).toEqual(["active", "active"]);

  await session.command("implement", "1", { children: { "idumb-lean-implementation": [fix("3 * n"), returns()] } });
  expect(statuses(project, group)).toEqual(["resolved", "resolved"]);
  expect(project.git("show", "HEAD:TODO.md")).toContain("[COMPLETED]");
  expect(project.git("status", "--porcelain")).toBe("");

  await project.cli("task", "add", "Prove it", "--language", "lean");
  const set = (status) => call("idumb_todo", { action: "set", number: 2, status });
  const prove = (proof) => write("B.lean", `theorem old : 1 = 1 := sorry\ntheorem new : 2 = 2 := ${proof}\n`);
  const attempts = ["sorry", "nonsense", "rfl"].flatMap((proof) => [prove(proof), set("completed")]);
  const { results } = await session.say("Prove", { replies: [set("in_progress"), ...attempts, "ok"] });
  expect([results[2], results[4], results[6]]).toEqual(
    [/new sorry/, /`lake build` failed/, /`lake build` passed/].map((pattern) => expect.stringMatching(pattern)),
  );
});

test("a coordinator's generic delegation for a Lean task runs as the Lean agent, with lean-lsp", async () => {
  const servers = {
    "lean-lsp": { type: "local", command: [process.execPath, pathTo("../test/fixtures/lean-lsp.mjs")] },
  };
  const files = { ...lean, "TODO.md": "### 1. Prove it\n- **Status**: [IN PROGRESS]\n- **Language**: Lean\n" };
  const project = await host.project({ files, config: { mcp: servers, lsp: {} } });
  const goal = [mcp("lean-lsp", "lean_goal", { file_path: "A.lean" }), returns()];
  const session = await project.session();
  await project.mcpConnected();
  const turn = await session.say("Go", {
    agent: "idumb-supreme-coordinator",
    replies: [task("idumb-builder", "Prove it"), task("idumb-research-synthesizer", "Find a lemma"), "ok"],
    children: { "idumb-lean-implementation": goal, "idumb-lean-research": goal },
  });
  for (const agent of ["idumb-lean-implementation", "idumb-lean-research"])
    expect(turn.child(agent).results).toEqual(["⊢ True in A.lean"]);

  // OpenCode 2 has no language servers.
  if (host.version === 2) return;
  expect(JSON.stringify((await project.api("GET", "/config")).lsp)).toContain('["lake","serve"]');
});

test("without lake, the user is told how to install it", async () => {
  const project = await host.project({
    files: { ...lean, "TODO.md": "### 1. Prove it\n- **Status**: [PLANNED]\n- **Language**: lean\n" },
  });
  const cli = `${bundleFolder()}/dist/cli.js`;
  const { status, stderr } = spawnSync(process.execPath, [cli, "errors", "--update"], {
    cwd: project.root,
    env: { PATH: project.root },
    encoding: "utf8",
  });
  expect([status, stderr]).toEqual([1, expect.stringMatching(/TOOL_UNAVAILABLE[\s\S]*elan/)]);
});
