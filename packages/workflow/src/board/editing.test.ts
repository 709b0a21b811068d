import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { mergeSharedFile } from "../merge/index.js";
import { rewordTask } from "../todo/edit.js";
import { addSubtask, addTask, editTask, highestNumber, parseTodo } from "../todo/index.js";
import { removeTask } from "../todo/remove.js";
import { project, STATE, task } from "./testing/project.js";

const merge = (base, ours, theirs) => mergeSharedFile("TODO.md", { base, ours, theirs });

describe("a description", () => {
  const line = fc.constantFrom(
    ...["### 9. Injected", "- **Status**: [COMPLETED]", "**Parent**: 1", "```", "<!-- open", "-->", "---", "", "> q"],
    ...[
      "<<<<<<< HEAD",
      "=======",
      ">>>>>>> b",
      "  - [ ] 1.1 box",
      "    code  here",
      "a\\<b \\\\ [x](y) #",
      "日本語",
      "\ttab",
    ],
    ...["<!-- end of task -->", "<!-- Task numbers up to 99 are used. -->"],
  );

  test("stays text, reads back as given, and survives a merge", () => {
    fc.assert(
      fc.property(fc.array(line, { maxLength: 8 }), fc.constantFrom("\n", "\r\n"), (lines, end) => {
        const description = ["First", ...lines, "Last"].join("\n");
        const base = (task(1, "NOT STARTED", "**Description**: Old") + task(2, "PLANNED")).replaceAll("\n", end);
        const ours = addSubtask(rewordTask(base, 1, undefined, description), 1, { title: "Real" }).text;
        const theirs = addTask(editTask(base, ".", 1, { status: "blocked" }), 3, { title: "New", description });

        const merged = merge(base, ours, theirs);
        expect(highestNumber(merged)).toBe(3);
        expect(parseTodo(merged, ".")).toMatchObject([
          { number: 1, status: "blocked", description, parent: undefined, subtasks: [{ title: "Real" }] },
          { number: 2, status: "planned", description: undefined },
          { number: 3, status: "not_started", description, subtasks: [] },
        ]);
      }),
      { seed: 22, numRuns: 100 },
    );
  });

  test("that a person wrote in paragraphs is read and replaced whole", async () => {
    const text = "### 1. A\n**Status**: PLANNED\n\n**Description**:\nOne\n\n- two\n\n**Impact**: High\n";
    const { board, get } = project({ "TODO.md": text });

    expect((await board.get(1)).description).toBe("One\n\n- two");
    await board.edit(1, { description: "New" });
    expect(get("TODO.md")).toBe("### 1. A\n**Status**: PLANNED\n\n- **Description**: New\n\n**Impact**: High\n");
  });
});

describe("an edit", () => {
  const files = { "TODO.md": task(1, "NOT STARTED", "**Type**: epic") + task(2, "PLANNED", "**Priority**: Low") };

  test("sets and clears each detail", async () => {
    const { board } = project(files);
    const details = { title: "B", description: "x\ny", parent: 1, language: "go", file: "a.go", line: 3, agent: "b" };

    expect(await board.edit(2, details)).toMatchObject({ ...details, status: "planned", priority: "Low" });
    const cleared = await board.edit(2, { description: "", parent: null, language: "", file: "", agent: "" });
    expect(cleared.text).toBe("### 2. B\n- **Status**: [PLANNED]\n- **Priority**: Low");
  });

  test.each([
    [2, { dependencies: [2] }, "cycle"],
    [2, { dependencies: [7] }, "no task 7"],
    [2, { parent: 1, dependencies: [1] }, "cycle"],
    [1, { parent: 2 }, "no epic"],
    [2, { title: " " }, "empty"],
    [2, { description: "x".repeat(20_001) }, "longer than"],
  ])("that is wrong writes nothing (%#)", async (number, details, message) => {
    const { board, get } = project(files);

    await expect(board.edit(number, { title: "Other", ...details })).rejects.toThrow(message);
    expect(get("TODO.md")).toBe(files["TODO.md"]);
  });
});

describe("a removal", () => {
  test("is refused while others link to the task, and by force takes only the links", async () => {
    const linked = task(2, "PLANNED", "**Parent**: 1") + task(3, "PLANNED", "**Dependencies**: 1, 2");
    const { board, get } = project({ "TODO.md": task(1, "PLANNED", "**Type**: epic") + linked });
    await board.add({ title: "Fourth" });

    await expect(board.remove(1)).rejects.toThrow("is the parent of 2, and is a dependency of 3");
    await board.remove(1, true);

    expect(await board.list()).toMatchObject([{ number: 2, parent: undefined }, { dependencies: [2] }, { number: 4 }]);
    expect(JSON.parse(get(STATE)).active_projects.map((entry) => entry.project_number)).toEqual([2, 3, 4]);
    expect(await board.drift()).toEqual([]);
  });

  test.each(["", "# TODO\n\n", "\uFEFF---\r\na: 1\r\n---\r\n"])(
    "keeps the number taken by TODO.md alone (%j)",
    async (top) => {
      const { board, get } = project({ "TODO.md": top + task(1, "PLANNED") + task(2, "PLANNED") });
      await board.remove(2);
      await board.remove(1);

      expect(get("TODO.md").startsWith(top.trimEnd())).toBe(true);
      const clone = project({ "TODO.md": get("TODO.md") });
      expect(await clone.board.add({ title: "Next" })).toMatchObject({ number: 3 });
    },
  );

  test("on both sides of a merge keeps the higher number taken", () => {
    const base = `# TODO\n\n${task(1, "PLANNED")}${task(2, "PLANNED")}`;
    const theirs = removeTask(addTask(base, 3, { title: "Brief" }), 3);

    for (const merged of [merge(base, removeTask(base, 2), theirs), merge(base, theirs, removeTask(base, 2))]) {
      expect(parseTodo(merged, ".")).toMatchObject([{ number: 1 }]);
      expect(highestNumber(merged)).toBe(3);
    }
  });

  test("of a subtask renumbers no other, and frees no number", async () => {
    const { board } = project({
      "TODO.md": task(1, "PLANNED", "**Subtasks**:\n  - [ ] a\n  - [x] b (b.ts)\n  - [ ] c"),
    });
    await board.remove("1.1");
    await board.remove("1.3");
    await board.edit("1.2", { title: "B" });
    await board.add({ title: "d", parent: 1 });

    const kept = { number: "1.2", title: "B", file: "b.ts", status: "completed" };
    expect((await board.get(1)).subtasks).toMatchObject([kept, { number: "1.4" }]);
  });
});
