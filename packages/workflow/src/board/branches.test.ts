import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";
import { Workspace } from "@idumb/core";
import { describe, expect, test } from "vitest";
import { ERRORS_PATH } from "../errors/registry/types.js";
import { mergeSharedFile } from "../merge/index.js";
import { TaskBoard } from "./index.js";
import { PLAN, project, RUNNING, STATE, task } from "./testing/project.js";

const IDENTITY = ["-c", "user.name=T", "-c", "user.email=t@example.invalid", "-c", "core.editor=true"];
const ANCHORS = ".idumb/brain/anchors.json";

function inGit(made = project()) {
  const git = (...args: string[]) => execFileSync("git", [...IDENTITY, ...args], { cwd: made.root, stdio: "pipe" });
  const attempt = (...args: string[]) => spawnSync("git", [...IDENTITY, ...args], { cwd: made.root }).status;
  const commit = () => [git("add", "."), git("commit", "-qm", "Save")];
  const list = async () => (await made.board.list()).map(({ number, title }) => `${number} ${title}`);

  return { ...made, git, attempt, commit, list };
}

async function started() {
  const repository = inGit();
  repository.git("init", "-qb", "main");
  await repository.board.add({ title: "First" });
  repository.commit();
  return repository;
}

test("worktrees and branches never give out the same number, and a refused task uses up none", async () => {
  const { board, git, commit, put, get } = await started();
  const linked = join(project().root, "linked");
  git("worktree", "add", "-q", linked);

  await expect(board.add({ title: " " })).rejects.toThrow("The title is empty");
  const added = await Promise.all([board, new TaskBoard(new Workspace(linked))].map((one) => one.add({ title: "A" })));
  expect(added.map(({ number }) => number).sort()).toEqual([2, 3]);

  git("checkout", "-qb", "side");
  put("TODO.md", `${get("TODO.md")}\n${task(7, "PLANNED")}`);
  commit();
  git("checkout", "-q", "main");
  expect((await board.add({ title: "After one written by hand" })).number).toBe(8);
  expect(await board.drift()).toEqual([]);
});

test.each(["merge", "diff3", "zdiff3"])("markers in the %s style hide nothing, and are resolved", async (style) => {
  const { board, git, attempt, commit, put, get, list } = await started();
  const addBoth = async (name: string) => {
    put(ANCHORS, JSON.stringify({ version: 1, anchors: [{ id: name, content: name }] }, null, 2));
    await board.add({ title: name });
    commit();
  };
  await board.add({ title: "Second" });
  commit();
  git("checkout", "-qb", "side");
  await addBoth("Theirs");
  git("checkout", "-q", "main");
  await board.change(1, { by: "user", status: "completed" });
  await addBoth("Ours");
  expect(attempt("-c", `merge.conflictStyle=${style}`, "merge", "side")).toBe(1);

  const conflicted = get("TODO.md");
  expect(await list()).toEqual(["1 First", "2 Second", "4 Ours", "3 Theirs"]);
  expect((await board.conflicts()).map(({ path }) => path)).toEqual(["TODO.md", STATE, ANCHORS]);
  await expect(board.add({ title: "More" })).rejects.toThrow("unresolved merge conflict");
  await expect(board.change(4, { by: "user", status: "planned" })).rejects.toThrow("unresolved merge conflict");
  expect(get("TODO.md")).toBe(conflicted);

  await board.fix();
  expect(await list()).toEqual(["1 First", "2 Second", "4 Ours", "3 Theirs"]);
  expect((await board.get(1)).status).toBe("completed");
  expect(JSON.parse(get(ANCHORS) ?? "").anchors).toMatchObject([{ id: "Ours" }, { id: "Theirs" }]);
  expect([...(await board.conflicts()), ...(await board.drift())]).toEqual([]);
});

test.each(["TODO.md", PLAN])("a disagreement in %s is reported and left as it is", async (path) => {
  const line = "- **Status**: [IN PROGRESS]\n";
  const text = RUNNING[path]?.replace(line, `<<<<<<< a\n${line}=======\n- **Status**: [PLANNED]\n>>>>>>> b\n`) ?? "";
  const { board, get } = project({ ...RUNNING, [path]: text });

  expect(await board.conflicts()).toMatchObject([{ path, isFixable: false }]);
  await expect(board.change(1, { by: "user", status: "completed" })).rejects.toThrow("unresolved merge conflict");
  expect(await board.fix()).toEqual([]);
  expect(get(path)).toBe(text);
});

test.each(["--no-rebase", "--rebase"])(
  "after git pull %s, clashes are renumbered with all that is theirs",
  async (how) => {
    const origin = await started();
    const clone = inGit();
    clone.git("clone", "-q", origin.root, ".");

    for (const [{ board, put, commit }, name] of [
      [origin, "up"],
      [clone, "mine"],
    ] as const) {
      const report = `.opencode/specs/2_${name}/reports/r.md`;
      await board.add({ title: name, fields: { "Error group": "group_1" } });
      await board.add({ title: "Step", parent: 2 });
      await board.add({ title: `after ${name}`, dependencies: [1, 2] });
      put(report, `See ${report}\n`);
      await board.change(2, { by: "user", artifacts: [{ kind: "report", path: report }] });

      const group = { group_id: "group_1", root_cause: name, error_ids: [], related_task: 2 };
      put(ERRORS_PATH, JSON.stringify({ error_count: 0, errors: [], error_groups: [group] }, null, 2));
      commit();
    }
    clone.put(".idumb/tasks/2.json", "{}");
    expect(clone.attempt("pull", how)).toBe(1);
    expect(await clone.list()).toEqual(expect.arrayContaining(["2 up", "2 mine", "3 after up", "3 after mine"]));

    const report = await clone.board.fix();

    expect(report.join("\n")).not.toContain("Check that");
    expect(report.join("\n")).toContain("Its folder is now .opencode/specs/4_mine.");
    expect((await clone.list()).sort()).toEqual(["1 First", "2 up", "3 after up", "4 mine", "5 after mine"]);
    expect((await clone.board.get(3)).dependencies).toEqual([1, 2]);
    expect((await clone.board.get(5)).dependencies).toEqual([1, 4]);

    const mine = await clone.board.get(4);
    const moved = ".opencode/specs/4_mine/reports/r.md";
    expect(mine.text).toContain("[ ] 4.1 Step");
    expect(mine.artifacts).toEqual([{ kind: "report", path: moved }]);
    expect(clone.get(moved)).toBe(`See ${moved}\n`);
    expect(clone.get(".idumb/tasks/4.json")).toBe("{}");
    expect(JSON.parse(clone.get(STATE) ?? "").active_projects).toHaveLength(5);
    expect(JSON.parse(clone.get(ERRORS_PATH) ?? "").error_groups).toContainEqual(
      expect.objectContaining({ group_id: mine.fields["error group"], root_cause: "mine", related_task: 4 }),
    );
    expect(await clone.board.drift()).toEqual([]);
  },
);

test("a link that git knows nothing of is guessed aloud, and one task listed twice keeps its number", async () => {
  const named = (title: string, text: string) => text.replace("Task", title);
  const twice = task(1, "PLANNED") + task(1, "COMPLETED");
  const clash = named("A", task(2, "PLANNED")) + named("B", task(2, "PLANNED"));
  const { board, get } = project({ "TODO.md": twice + clash + task(3, "PLANNED", "**Dependencies**: Task 2 (API)") });

  expect(await board.fix()).toEqual([
    "Renumbered task 2 (B) to 4.",
    "Linked task 3 to task 4. Check that: git cannot tell which 2 it meant.",
  ]);
  expect(get("TODO.md")).toContain("Task 4 (API)");
  expect(get("TODO.md")).toContain(twice);
});

const DIVERGED = {
  priority: [{ status: "completed" }, { description: "only A" }, { priority: "high" }],
  title: [{ status: "blocked", reason: "r" }, { description: "only A", dependencies: [1] }, { title: "Uno" }],
} as const;

/** Each branch changes task 1 and adds a task, which git's merge by lines mixes up. */
async function diverged(kind: keyof typeof DIVERGED) {
  const repository = await started();
  const { board, git, attempt, commit, get } = repository;
  const [change, added, edit] = DIVERGED[kind];
  const base = get("TODO.md") ?? "";

  git("checkout", "-qb", "a");
  await board.change(1, { by: "user", ...change });
  await board.add({ title: "A", ...added });
  commit();
  const theirs = get("TODO.md") ?? "";

  git("checkout", "-q", "main");
  await board.edit(1, edit);
  await board.add({ title: "B" });
  commit();
  const expected = mergeSharedFile("TODO.md", { base, ours: get("TODO.md") ?? "", theirs });

  expect(attempt("merge", "a")).toBe(1);
  return { ...repository, expected };
}

describe.each(["priority", "title"] as const)("after a merge that misplaces lines around a new %s", (kind) => {
  test.each([false, true])("each task keeps its own fields, as with the driver (staged: %s)", async (isStaged) => {
    const { board, git, get, expected } = await diverged(kind);
    if (isStaged) git("add", ".");
    await board.fix();

    expect(get("TODO.md")).toBe(expected);
    expect([...(await board.conflicts()), ...(await board.drift())]).toEqual([]);
  });

  test("an edit since the merge stays", async () => {
    const { board, put, get, expected } = await diverged(kind);
    const edited = (text = "") => text.replace("\n", "\n\nA note.\n").replace(". B", ". Bee");
    put("TODO.md", edited(get("TODO.md")));
    await board.fix();

    expect(get("TODO.md")).toBe(edited(expected));
  });

  test("committed markers are left to a person", async () => {
    const { board, commit } = await diverged(kind);
    commit();

    expect(await board.conflicts()).toContainEqual(expect.objectContaining({ path: "TODO.md", isFixable: false }));
  });
});
