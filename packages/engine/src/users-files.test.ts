import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { AnchorBook } from "@idumb/anchors";
import { Workspace } from "@idumb/core";
import { expect, test } from "vitest";
import { fakeProject } from "./testing/index.js";

const ANCHORS = ".idumb/brain/anchors.json";
const DENIED = { kind: "deny", refusal: { code: "ANCHOR_DENIED" } };

async function withStashedRules() {
  const project = fakeProject();
  const { data } = await project.cli("anchor", 'add No touch --deny-command "touch *"');
  await project.cli("anchor", 'add No mkdir --deny-command "mkdir *"');
  const session = await project.session();
  await session.say("One");
  project.git("stash", "-u");

  const verdicts = async () => [(await session.shell("touch a")).kind, (await session.shell("mkdir -p b")).kind];
  return { project, session, verdicts, id: (data as { id: string }).id };
}

test("when anchors.json vanishes, its rules hold for the running session, and the user is told once", async () => {
  const { project, session, verdicts } = await withStashedRules();

  expect(await verdicts()).toEqual(["deny", "deny"]);
  await project.reload();
  expect(await verdicts()).toEqual(["deny", "deny"]);
  expect((await session.say("Two")).first.text).not.toContain("no longer hold");
  expect(project.toasts.filter((toast) => toast.includes("is gone"))).toHaveLength(1);

  expect((await (await project.session()).shell("touch a")).kind).toBe("allow");
  expect(project.exists(ANCHORS)).toBe(false);
});

test("anchor remove lifts a vanished rule at once, and leaves room for the stash to return", async () => {
  const { project, verdicts, id } = await withStashedRules();

  await project.cli("anchor", `remove ${id}`);
  expect(await verdicts()).toEqual(["allow", "deny"]);

  project.git("stash", "pop");
  expect(await verdicts()).toEqual(["deny", "deny"]);
  rmSync(project.path(ANCHORS));
  expect(await verdicts()).toEqual(["deny", "deny"]);
});

test("a new anchor lifts no vanished rule, while an edit of the file does", async () => {
  const { project, verdicts } = await withStashedRules();

  await project.cli("anchor", "add Be brief");
  expect(await verdicts()).toEqual(["deny", "deny"]);

  project.write(ANCHORS, { anchors: [] });
  expect(await verdicts()).toEqual(["allow", "allow"]);
});

test("a rule that was just pinned in the session outlasts its file", async () => {
  const project = fakeProject();
  const session = await project.session();
  await session.command("anchor", 'No touch --deny-command "touch *"');
  project.git("stash", "-u");

  expect(await session.shell("touch a")).toMatchObject(DENIED);
});

test("a fork gets its own copy of the session's rules, once", async () => {
  const project = fakeProject();
  const origin = await project.session();
  await origin.command("anchor", 'No touch --session --deny-command "touch *"');
  project.host.originOf = async (id) => (id === origin.id ? undefined : origin.id);

  const fork = await project.session();
  expect(await fork.shell("touch a")).toMatchObject(DENIED);

  await fork.command("anchor", `remove ${/a_\w{8}/.exec(origin.notices[0] ?? "")}`);
  await project.restart();
  expect((await fork.shell("touch a")).kind).toBe("allow");
  expect(await origin.shell("touch a")).toMatchObject(DENIED);
});

test("all worktrees share local anchors, and one keeps those that it had to itself", async () => {
  const project = fakeProject();
  await project.cli("anchor", "add From main --local");
  project.git("worktree", "add", "../linked");
  const stamps = { createdAt: "2026-01-01", modifiedAt: "2026-01-01" };
  project.write("../linked/.idumb/brain/state.json", {
    version: 1,
    ...stamps,
    anchors: [{ id: "own", content: "Own" }],
  });

  const bookIn = (folder: string) => new AnchorBook(new Workspace(project.path(folder)));
  const textsIn = async (folder: string) => (await bookIn(folder).list()).map(({ content }) => content).sort();
  await bookIn("../linked").pin({ text: "From linked", author: "user", scope: "local" });

  expect(await textsIn(".")).toEqual(["From linked", "From main"]);
  expect(await textsIn("../linked")).toEqual(["From linked", "From main", "Own"]);

  for (const { id } of await bookIn("../linked").list()) await bookIn("../linked").remove(id, "user");
  expect([await textsIn("."), await textsIn("../linked"), project.git("status", "--short")]).toEqual([[], [], ""]);
});

/** A turn in which the agent adds task 2 and starts task 1, and the user does something meanwhile. */
async function workedOn(meanwhile: string | undefined) {
  const project = fakeProject({ hasSnapshots: true });
  await project.cli("task", "add First");
  const session = await project.session();
  await session.say("One");
  await session.command("rewind", "save");

  await session.say("Two");
  await project.snapshots.recording(session.topMessage(), async () => {
    const todo = project.read("TODO.md");
    project.write(
      "TODO.md",
      `${todo.replace("NOT STARTED", "IN PROGRESS")}\n### 2. Agent's\n- **Status**: [NOT STARTED]\n`,
    );
    if (meanwhile) await project.cli("task", meanwhile);
  });
  project.engine.turnEnded(session.id, Date.now());

  const tasks = async () => {
    const { data } = await project.cli("task", "list");
    return (data as { title: string; status: string }[]).map(({ title, status }) => `${title} ${status}`);
  };
  const takeBack = {
    rewind: () => session.command("rewind", "1"),
    undo: () => project.engine.filesUndone(session.dropFrom(session.messages.length - 2)),
  };
  return { project, tasks, takeBack };
}

test.each(["rewind", "undo"] as const)("%s keeps the user's task, and takes back the agent's status", async (way) => {
  const { tasks, takeBack } = await workedOn("add Mine");

  await takeBack[way]();
  expect(await tasks()).toEqual(["First not_started", "Agent's not_started", "Mine not_started"]);
});

test.each([
  ["edit 1 --title Renamed", ["Renamed not_started", "Agent's not_started"]],
  ["remove 1", ["Agent's not_started"]],
])("an undo keeps the user's `task %s`", async (command, expected) => {
  const { tasks, takeBack } = await workedOn(command);

  await takeBack.undo();
  expect(await tasks()).toEqual(expected);
});

test.each(["rewind", "undo"] as const)("%s keeps a status that the user set", async (way) => {
  const { tasks, takeBack } = await workedOn("set 1 blocked --reason Waiting");

  await takeBack[way]();
  expect(await tasks()).toContain("First blocked");
});

test.each(["rewind", "undo"] as const)("%s takes back all that the agent alone did to the tasks", async (way) => {
  const { tasks, takeBack } = await workedOn(undefined);

  await takeBack[way]();
  expect(await tasks()).toEqual(["First not_started"]);
});

test("a rewind keeps UTF-16 settings byte for byte", async () => {
  const project = fakeProject({ hasSnapshots: true, settings: {} });
  const session = await project.session();
  await session.say("One");
  await session.command("rewind", "save");

  const config = project.path(".idumb/brain/config.json");
  const bytes = Buffer.from('\uFEFF{"staleness":{"hours":3}}', "utf16le");
  await session.say("Two");
  await project.snapshots.recording(session.topMessage(), async () => writeFileSync(config, bytes));

  await session.command("rewind", "1");
  expect(session.notices.at(-1)).toMatch(/^Returned/);
  expect(readFileSync(config)).toEqual(bytes);
});
