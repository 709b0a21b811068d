import { expect, test } from "vitest";
import { findRoot, SessionCache, stalenessOf, stampsAt, Workspace } from "./index.js";
import { project } from "./storage/testing/project.js";

const CONFIG = ".idumb/brain/config.json";

test("reading creates nothing", async () => {
  const { root, list } = project();
  const workspace = new Workspace(root);
  expect([(await workspace.state.read()).activeStyle, await workspace.sessionIds()]).toEqual(["default", []]);
  expect(list(".")).toEqual([]);
});

test("settings follow the file, and a problem is told once", () => {
  const { root, put } = project({ [CONFIG]: '{"staleness":{"hours":"x"}}' });
  const problems = [];
  const workspace = new Workspace(root, { onProblem: (problem) => problems.push(problem) });
  expect([workspace.settings.staleness.hours, workspace.settings.staleness.hours]).toEqual([48, 48]);
  put(CONFIG, Buffer.from('\uFEFF{"staleness":{"hours":3}}', "utf16le"));
  expect(workspace.settings.staleness.hours).toBe(3);
  expect(problems).toEqual([expect.stringContaining("config.json: staleness.hours")]);
  put(CONFIG, " ".repeat(1_000_001));
  expect(workspace.settingsProblems).toEqual([expect.stringContaining("over 1 MB")]);
});

test("an earlier tool's state is taken over, and one odd anchor costs no other", async () => {
  const odd = { content: "odd", author: "someone" };
  const anchor = {
    id: 7,
    created: "2026-01-02T00:00:00.000Z",
    type: "Decision",
    content: "Use pnpm",
    priority: "high",
  };
  const earlier = {
    version: "0.3.1",
    lastValidation: null,
    history: [1],
    activeStyle: "terse",
    anchors: [anchor, odd],
  };
  const { root, get } = project({ ".idumb/brain/state.json": JSON.stringify(earlier) });
  await new Workspace(root).state.update((state) => ({ ...state, phase: "next" }));
  expect(JSON.parse(get(".idumb/brain/state.json"))).toMatchObject({
    version: 1,
    activeStyle: "terse",
    history: [1],
    anchors: [{ id: "7", type: "decision", priority: "high", createdAt: anchor.created }],
    earlier: { anchors: [odd] },
  });
});

test("anchors written by hand are read", async () => {
  const anchors = [
    "Be brief",
    { content: "No push", id: "", topic: null, priority: "HIGH", denyCommands: "git push*" },
  ];
  const { root } = project({ ".idumb/brain/anchors.json": JSON.stringify({ anchors }) });
  expect((await new Workspace(root).anchors.read()).anchors).toMatchObject([
    { content: "Be brief", priority: "critical", author: "user" },
    { id: expect.stringMatching(/^a_/), priority: "high", denyCommands: ["git push*"] },
  ]);
});

test("a note is masked, and a session id cannot be a path", async () => {
  const workspace = new Workspace(project().root);
  await workspace.note("s1", { type: "shell", message: "run\ntoken=abc" });
  expect(await workspace.session("s1").journal.read()).toMatchObject([{ message: "run token=[masked]" }]);
  expect(() => workspace.session("../x")).toThrow("not a session id");
});

test("the root is the worktree, else the folder with .idumb", () => {
  const { path } = project({ "a/.git": "", "a/b/.idumb/x": "", "c/.idumb/x": "" });
  expect([findRoot(path("a/b")), findRoot(path("c/d"))]).toEqual([path("a"), path("c")]);
});

test("the cache drops the least recently used session, and idle ones", () => {
  let now = 0;
  const cache = new SessionCache(
    (id) => id,
    () => now,
  );
  for (const id of [...Array(100).keys(), 0, 100]) cache.get(String(id));
  expect([cache.size, cache.peek("0"), cache.peek("1")]).toEqual([100, "0", undefined]);
  now = 25 * 3_600_000;
  cache.get("new");
  expect(cache.size).toBe(1);
});

test("staleness counts from the last confirmation", () => {
  const now = new Date(48 * 3_600_000);
  const record = stampsAt(new Date(0));
  expect(stalenessOf(record, now, 48)).toEqual({ stalenessHours: 48, isStale: true });
  expect(stalenessOf({ ...record, validatedAt: now.toISOString() }, now, 48).isStale).toBe(false);
});

test("a trailing comma in the shared anchors is no damage", async () => {
  const { root } = project({ ".idumb/brain/anchors.json": '{"anchors": [{"content": "Never push"},],}' });
  expect((await new Workspace(root).anchors.read()).anchors).toMatchObject([{ content: "Never push" }]);
});
