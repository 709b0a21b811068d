import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { anchorSchema, exportSchema, stampsAt, Workspace } from "@idumb/core";
import { expect, onTestFinished, test } from "vitest";
import { openProject } from "../project.js";
import { addSentMasks } from "../secrets/sent-masks.js";
import { showExport, writeExport } from "./export.js";
import { showLog } from "./log.js";
import { pruneSessions } from "./retention.js";
import { staleTasks } from "./stale-tasks.js";
import { setTask } from "./tasks/manage.js";
import { validate } from "./validate.js";

const OLD = "2020-01-01T00:00:00Z";
const SECRET = `ghp_${"a1".repeat(15)}`;
const TODO = "### 1. Busy\n- **Status**: [IN PROGRESS]\n\n### 2. Waiting\n- **Status**: [BLOCKED]\n";

function project(files: Record<string, unknown> = {}) {
  const root = mkdtempSync(join(tmpdir(), "idumb-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), typeof content === "string" ? content : JSON.stringify(content));
  }
  return { root, ...openProject(new Workspace(root)), invokedVia: "cli" as const, lineage: [] };
}

test("other people's files are no findings", async () => {
  const context = project({
    "TODO.md": "### 1. Milk\n### 1. Eggs\n",
    ".opencode/specs/errors.json": "[oops",
    ".claude/output-styles/bad.md": "---\nname: [\n---\n",
  });
  expect((await validate(context, false)).text).toBe("No findings.");
  expect(existsSync(join(context.root, ".idumb"))).toBe(false);
});

test("each bad file is a finding, and is fresh once", async () => {
  const context = project({
    "TODO.md": `${TODO}- **Parent**: 9\n`,
    ".idumb/brain/config.json": { staleness: { hours: "soon" } },
    ".idumb/brain/anchors.json": { version: 99 },
    ".idumb/brain/styles/bad.md": "---\nname: [\n",
    ".opencode/specs/errors.json": '{"error_count": ',
  });
  const { text, data } = await validate(context, false);
  for (const word of ["parent 9", "staleness.hours", "anchors.json", "bad.md", "errors.json"])
    expect(text).toContain(word);
  expect(data).toHaveProperty("fresh.length", 5);
  expect(await validate(context, false)).toMatchObject({ isFinding: true, data: { fresh: [] } });
});

test("only work in progress and non-critical anchors go stale", async () => {
  const entries = ["in_progress", "blocked"].map((status, at) => ({ number: at + 1, status, last_updated: OLD }));
  const context = project({
    "TODO.md": TODO,
    ".opencode/specs/state.json": { next_project_number: 3, active_projects: entries },
    ".idumb/brain/anchors.json": { anchors: ["Never push", { content: "Uses v2", priority: "low" }] },
  });
  expect((await validate(context, false)).data).toMatchObject({
    findings: [{ message: expect.stringContaining("Task 1") }, { message: expect.stringContaining("Uses v2") }],
  });
  await setTask(context, "1", "in_progress", {});
  expect(await staleTasks(context)).toEqual(new Set());
});

test("export and log cover the subagents, masked", async () => {
  const stamps = stampsAt(new Date());
  const names = { id: "d", session: "top", callId: "c", caller: "build", target: "plan", childSession: "child" };
  const rest = { depth: 1, chain: [], deadline: OLD, status: "success", lateResult: "FILE TEXT" };
  const delegations = [{ ...names, ...rest, ...stamps, description: `${SECRET}\n# <b>[x](y)` }];
  const signals = [{ type: "drift", severity: 75, turn: 0, evidence: "edits in docs/", ...stamps }];
  const context = project({
    "TODO.md": TODO,
    ".idumb/sessions/top/delegations.json": { version: 1, delegations },
    ".idumb/sessions/top/session.json": { version: 1, signals, ...stamps },
  });
  await context.workspace.note("child", { type: "refusal", code: "ROLE_DENIED", agent: "plan", message: "No." });
  expect((await showLog(context, undefined, 5)).text).toMatch(
    /^Session top\n.*> plan {2}ROLE_DENIED: No\.\n\nScore: 75 \(drift\).*\n.*\n.*edits in docs/,
  );
  await writeExport(context, "top");
  const text = readFileSync(join(context.root, ".idumb/sessions/top/export.json"), "utf8");
  expect(exportSchema.parse(JSON.parse(text))).toMatchObject({ refusals: [{ agent: "plan" }], tasks: [{ number: 1 }] });
  expect(text).not.toMatch(/ghp_|FILE TEXT/);
  expect((await showExport(context, undefined, "markdown")).text).toContain("\\# \\<b\\>\\[x\\](y)");
  await expect(showExport(context, "../top", "json")).rejects.toThrow("no session");
});

test("an export does not show what a dead process left as running", async () => {
  const names = { id: "d", session: "top", callId: "c", caller: "build", target: "plan", description: "", chain: [] };
  const delegations = [
    { ...names, depth: 1, deadline: OLD, status: "running", owner: `${process.pid}:0`, ...stampsAt(new Date()) },
  ];
  const context = project({ ".idumb/sessions/top/delegations.json": { version: 1, delegations } });
  expect((await showExport(context, "top", "json")).data).toMatchObject({ delegations: [{ status: "interrupted" }] });
});

test("an export stays under 1 MiB, and says what it left out", async () => {
  const anchors = Array.from({ length: 400 }, (_, at) => `${at} ${"word ".repeat(700)}`);
  const { text, data } = await showExport(project({ ".idumb/brain/anchors.json": { anchors } }), undefined, "json");
  expect(text.length).toBeLessThan(1024 * 1024);
  expect(data).toMatchObject({ session: "project", omitted: { anchors: 144 } });
});

test("pruning spares what can be resumed and what the user pinned", async () => {
  const { root, workspace } = project();
  const folder = join(root, ".idumb/sessions");
  for (const [id, days] of Object.entries({ fresh: 29, month: 31, gone: 181, pinned: 181, open: 181 })) {
    const anchors = [anchorSchema.parse({ content: "Rule", author: id === "pinned" ? "user" : "agent" })];
    await workspace.session(id).record.update((record) => ({ ...record, anchors }));
    await workspace.note(id, { type: "task", message: "x" });
    if (id === "gone") await addSentMasks(workspace, id, [{ key: "k", digest: "d", spans: [] }]);
    const time = new Date(Date.now() - days * 86_400_000);
    for (const file of readdirSync(join(folder, id))) utimesSync(join(folder, id, file), time, time);
  }
  await pruneSessions(workspace, ["open"]);
  await pruneSessions(workspace, []);
  const left = (await workspace.sessionIds()).map((id) => `${id} ${readdirSync(join(folder, id)).sort()}`);
  expect(left.sort()).toEqual([
    "fresh journal.jsonl,session.json",
    "month session.json",
    "open journal.jsonl,session.json",
    "pinned session.json",
  ]);
  expect(readdirSync(join(root, ".idumb/backups")).join()).not.toContain("_gone_");
});
