import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { exportSchema, Workspace } from "@idumb/core";
import { heartbeatOf } from "@idumb/plugin";
import { beforeEach, expect, test } from "vitest";
import { ErrorRegistry, readBuildLog, TaskBoard, TaskLedger } from "../../../../packages/workflow/src/index.js";
import { RELEASED_PROJECT, ScratchProject } from "./scratch.js";

const SESSION = "ses_d49a7792dffepC1Pzg2PivL4Mv";
const FILES = readdirSync(RELEASED_PROJECT, { recursive: true, encoding: "utf8" }).filter((name) =>
  statSync(join(RELEASED_PROJECT, name)).isFile(),
);

let project: ScratchProject;
let workspace: Workspace;
let problems: string[];

beforeEach(() => {
  project = new ScratchProject();
  problems = [];
  workspace = new Workspace(project.root, { onProblem: (problem) => problems.push(problem) });
  return () => project.remove();
});

const textOf = (name, root = RELEASED_PROJECT) => readFileSync(join(root, name), "utf8");
const changedFiles = () => FILES.filter((name) => textOf(name, project.root) !== textOf(name));

function stored(name) {
  const { version: _, ...content } = JSON.parse(textOf(name));
  return content;
}

function stores() {
  const records = FILES.flatMap((name) => /^\.idumb\/sessions\/(\w+)\/session\.json$/.exec(name)?.[1] ?? []);

  return [
    [".idumb/brain/anchors.json", workspace.anchors],
    [".idumb/brain/state.json", workspace.state],
    [".idumb/loaded.json", heartbeatOf(workspace)],
    [`.idumb/sessions/${SESSION}/delegations.json`, workspace.session(SESSION).delegations],
    ...records.map((id) => [`.idumb/sessions/${id}/session.json`, workspace.session(id).record]),
  ];
}

test("every store opens whole, and reading changes no file", async () => {
  for (const [name, store] of stores()) expect(await store.read(), name).toMatchObject(stored(name));

  const { frozen, cuts, checkpoints, signals } = await workspace.session(SESSION).record.read();
  expect(JSON.stringify(frozen)).toContain("Never push to main");
  expect([cuts.length, checkpoints.length, signals.length]).not.toContain(0);

  expect(workspace.settings).toMatchObject({ anchors: { budgetChars: 9000 }, gate: { allowCommands: ["make lint"] } });
  expect([problems, changedFiles()]).toEqual([[], []]);
});

test("writing a store again loses nothing that it held", async () => {
  for (const [name, store] of stores()) {
    await store.update((content) => ({ ...content }));
    expect(JSON.parse(textOf(name, project.root)), name).toMatchObject(stored(name));
  }
});

test("the journal and the export open whole", async () => {
  const lines = textOf(`.idumb/sessions/${SESSION}/journal.jsonl`).trim().split("\n");
  expect(await workspace.session(SESSION).journal.read()).toEqual(lines.map((line) => JSON.parse(line)));

  const exported = JSON.parse(textOf(`.idumb/sessions/${SESSION}/export.json`));
  expect(exportSchema.parse(exported)).toMatchObject(exported);
});

test("the tasks, their ledgers and the build errors open whole", async () => {
  const board = new TaskBoard(workspace);
  expect(await board.list()).toMatchObject([
    { number: 1, title: "Retry", status: "completed" },
    { number: 2, title: "Back off", status: "blocked", priority: "high", subtasks: [{ title: "Add jitter" }] },
  ]);
  expect(await board.drift()).toEqual([]);

  expect(await new TaskLedger(workspace, 1).notes()).toEqual(stored(".idumb/tasks/1.json").notes);
  expect(await new TaskLedger(workspace, 2).survey()).toEqual({ own: ["wait.js"], mixed: [], uncertain: [] });

  const registry = new ErrorRegistry(workspace);
  const { errors, error_groups } = stored(".opencode/specs/errors.json");
  expect(await registry.read()).toMatchObject({ errors, error_groups });

  const sameBuild = await readBuildLog(project.root, join(project.root, "build.log"));
  expect(await registry.preview(sameBuild)).toMatchObject({ added: [], resolved: [], book: { error_groups } });

  expect([problems, changedFiles()]).toEqual([[], []]);
});

test("a damaged file is restored from its released backup", async () => {
  writeFileSync(join(project.root, ".idumb/brain/anchors.json"), "{");

  expect(await workspace.anchors.read()).toMatchObject(stored(".idumb/brain/anchors.json"));
});

test.each([
  ["git push origin main", false],
  ["touch db/migrations/2.sql", false],
  ["touch db/schema.sql", true],
])("the stored rules allow %s: %s", (command, allowed) => {
  expect(JSON.parse(project.idumb("check", command, "--json").stdout)).toMatchObject({ allowed });
});
