import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { JsonText, layoutOf } from "./json-text.js";
import { PLAN, project, RUNNING, STATE, task } from "./testing/project.js";

test("listing creates nothing, finds any letter case and follows edits", async () => {
  const p = project();
  expect([await p.board.list(), await p.board.fix(), readdirSync(p.root)]).toEqual([[], [], []]);
  p.put(".opencode/specs/todo.md", task(1, "PLANNED"));
  expect(await p.board.list()).toBe(await p.board.list());
  p.put(".opencode/specs/todo.md", task(1, "BLOCKED"));
  expect((await p.board.get(1)).status).toBe("blocked");
  p.put("Todo.md", "x".repeat(21 * 1024 ** 2));
  await expect(p.board.list()).rejects.toThrow("Todo.md is too large");
});

test.each([
  ["NOT STARTED", "in_progress", true],
  ["NOT STARTED", "completed", false],
  ["PARTIAL", "completed", true],
  ["ON HOLD", "in_progress", true],
  ["ON HOLD", "completed", false],
  ["DONE", "completed", true],
  ["DONE", "in_progress", false],
  ["PLANNED", "blocked", false],
  ["ABANDONED", "not_started", true],
])("an agent from %s to %s: %s", async (from, status, isAllowed) => {
  const { board } = project({ "TODO.md": task(1, from) });
  const code = await board.assertChange(1, { by: "agent", status }).catch((error) => error.code);
  expect(code).toBe(isAllowed ? undefined : "INVALID_TRANSITION");
  expect((await board.change(1, { by: "user", status })).task.status).toBe(status);
});

test("three levels and their links", async () => {
  const { board } = project({ ".opencode/specs/007_old/a.md": "" });
  await board.add({ title: "../Epic!", isEpic: true });
  await board.add({ title: "Task", parent: 8 });
  expect(board.folderOf(await board.get(8))).toBe(".opencode/specs/8_epic");
  expect(await board.add({ title: "Sub", parent: 9 })).toMatchObject({ number: "9.1" });
  await board.add({ title: "Later", dependencies: [9] });
  expect((await board.ready()).map(({ number }) => number)).toEqual([9]);
  for (const refused of [
    () => board.add({ title: "x", parent: 8, dependencies: [8] }),
    () => board.add({ title: "x", parent: 99 }),
    () => board.add({ title: "x", dependencies: [99] }),
    () => board.change(9, { by: "user", dependencies: [10] }),
    () => board.change(9, { by: "user", status: "completed" }),
    () => board.change(10, { by: "agent", status: "in_progress" }),
  ]) {
    await expect(refused()).rejects.toThrow("BROKEN_LINK");
  }
  await board.change("9.1", { by: "agent", status: "done" });
  await expect(board.change("9.1", { by: "agent", status: "not_started" })).rejects.toThrow("Only the user can reopen");
  await board.change(9, { by: "user", status: "completed" });
  await board.change(10, { by: "agent", status: "in_progress" });
  expect(await board.drift()).toEqual([]);
});

test.each([
  ["- **Depends on**: 1\n- **Status**: [PLANNED]\n", "- **Depends on**: 2\n- **Status**: [PLANNED]\n"],
  ["**Status**: [PLANNED]\n**Dependency**: 1\n", "**Status**: [PLANNED]\n**Dependency**: 2\n"],
  [
    "**Status**: [PLANNED]\n**Dependencies**:\n- Task 1 (the API)\n- A key\n",
    "**Status**: [PLANNED]\n**Dependencies**: 2\n- A key\n",
  ],
  ["**Status**: [PLANNED]\n", "**Status**: [PLANNED]\n**Dependencies**: 2\n"],
])("new dependencies replace those of %j", async (before, after) => {
  const head = `${task(1, "PLANNED")}${task(2, "PLANNED")}### 3. Task\n`;
  const p = project({ "TODO.md": head + before });
  const changed = await p.board.change(3, { by: "user", dependencies: [2] });
  expect([changed.task, p.get("TODO.md")]).toMatchObject([{ dependencies: [2] }, head + after]);
});

test("a block is recorded and cleared, and the plan follows", async () => {
  const p = project(RUNNING);
  await p.board.change(1, { by: "agent", status: "blocked", reason: "No key", phases: { 1: "completed" } });
  expect([p.get("TODO.md"), p.get(STATE)]).toEqual(Array(2).fill(expect.stringContaining("No key")));
  expect(p.get(PLAN)).toMatch(/BLOCKED.*A \[COMPLETED.*B \[NOT STARTED/s);
  const { statusFiles } = await p.board.change(1, { by: "agent", status: "in_progress" });
  expect([p.get("TODO.md"), statusFiles]).toEqual([RUNNING["TODO.md"], ["TODO.md", STATE, PLAN]]);
  expect(p.get(STATE)).not.toContain("block");
});

const NO_KEY = ["**Blocked**: 2026-01-01", "**Blocking Reason**: No key"];

test.each([
  ["keeps a stop's lines", task(1, "BLOCKED", ...NO_KEY), task(1, "COMPLETED", ...NO_KEY)],
  ["restores those the edit removed", task(1, "BLOCKED", ...NO_KEY), task(1, "COMPLETED")],
  ["removes those the edit added", task(1, "IN PROGRESS"), task(1, "BLOCKED", ...NO_KEY)],
  ["leaves a new task not started", "", task(1, "COMPLETED")],
])("putting a status back %s", async (_, before, edited) => {
  const p = project({ "TODO.md": before });
  const [earlier] = await p.board.list();
  p.put("TODO.md", edited);
  await p.board.putBack(1, earlier);
  expect([p.get("TODO.md"), p.get(STATE)]).toEqual([before || task(1, "NOT STARTED"), undefined]);
});

test("a plan outside the project is not written, and an absent index can stay so", async () => {
  const outside = project({ "plan.md": "**Status**: [PLANNED]\n" });
  const p = project({ "TODO.md": task(1, "PLANNED", "**Plan**: [Plan](plan.md)") });
  symlinkSync(join(outside.root, "plan.md"), join(p.root, "plan.md"));
  const { statusFiles } = await p.board.change(1, { by: "user", status: "completed", keepsIndexAbsent: true });
  expect([statusFiles, p.get(STATE), p.get("plan.md")]).toEqual([["TODO.md"], undefined, "**Status**: [PLANNED]\n"]);
});

test.each(["{", "", "[]", '{"other":1}', '{"active_projects":{}}'])("the index %j is left alone", async (text) => {
  const p = project({ ...RUNNING, [STATE]: text });
  await expect(p.board.change(1, { by: "user", status: "planned" })).rejects.toThrow("STATUS_SYNC_FAILED");
  expect([p.get(STATE), p.get("TODO.md")]).toEqual([text, RUNNING["TODO.md"]]);
});

test("the index keeps every other byte", async () => {
  const text = (status: string, time: string) =>
    `\uFEFF{\r\n\t"b": 1.0, "1": "\\u00e9",\r\n\t"pending_tasks": [{"project_number": 1, "status": "${status}", "last_updated": "${time}"}]\r\n}`;
  const p = project({ ...RUNNING, [STATE]: text("in_progress", "then") });
  await p.board.change(1, { by: "user", status: "not_started" });
  expect(p.get(STATE)?.replace(/\d{4}-[^"]+/, "now")).toBe(text("not_started", "now"));
});

test("editing JSON as text equals editing it as data", () => {
  const data = fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 2 }));
  fc.assert(
    fc.property(data, fc.jsonValue({ maxDepth: 2 }), fc.constantFrom("", "  ", "\t"), (rest, value, indent) => {
      const before = { ...rest, first: 1 };
      const text = JSON.stringify(before, null, indent);
      const json = new JsonText(text, layoutOf(text), 0);
      json.set("added", value);
      expect(json.toString()).toBe(JSON.stringify({ ...before, added: value }, null, indent));
    }),
    { seed: 6 },
  );
});

test("fix mends what follows from TODO.md and leaves the rest", async () => {
  const todo = [
    task(1, "COMPLETED", `**Plan**: [Plan](${PLAN})`),
    task(2, "PLANNED", "**Parent**: 1", "**Dependencies**: 1, 99"),
    task(3, "PLANNED"),
    task(3, "BLOCKED"),
  ].join("");
  const p = project({ ...RUNNING, "TODO.md": todo });
  expect(await p.board.fix()).toHaveLength(4);
  expect((await p.board.drift()).map(({ message }) => message)).toEqual(
    ["open children", "depends on 99", "more than one", "1 → 2 → 1"].map((part) => expect.stringContaining(part)),
  );
  expect(p.get("TODO.md")).toBe(todo);
});
