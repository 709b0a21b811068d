import fc from "fast-check";
import { expect, test } from "vitest";
import { ERRORS_PATH } from "../errors/registry/types.js";
import { addTask, editTask } from "../todo/index.js";
import { mergeSharedFile } from "./index.js";
import { conflictLine, splitConflicts } from "./markers.js";

const ANCHORS = ".idumb/brain/anchors.json";
const BASE = addTask(addTask("", 1, { title: "One" }), 2, { title: "Two" });

const todo = (ours: string, theirs: string, base = BASE) => mergeSharedFile("TODO.md", { base, ours, theirs });
const setStatus = (text: string, number: number, status: string) => editTask(text, ".", number, { status });

function json(path: string, ...values: unknown[]) {
  const [base = "", ours = "", theirs = ""] = values.map((value) => (value ? JSON.stringify(value, null, 2) : ""));
  const merged = mergeSharedFile(path, { base, ours, theirs });
  return merged && JSON.parse(merged);
}

test("any additions, and status changes to different tasks, merge as if made one after the other", () => {
  const work = fc.record({ added: fc.nat(3), status: fc.constantFrom("not_started", "in_progress", "completed") });
  const apply = (text: string, own: number, { added, status }: { added: number; status: string }): string => {
    let result = setStatus(text, own, status);
    for (let n = 0; n < added; n++) result = addTask(result, own * 10 + n, { title: `New ${own} ${n}` });
    return result;
  };
  const saved = fc.constantFrom(BASE, BASE.trimEnd(), `\uFEFF${BASE.replaceAll("\n", "\r\n")}`, `${BASE}\n\n`);

  const property = fc.property(saved, work, work, (base, ours, theirs) => {
    expect(todo(apply(base, 1, ours), apply(base, 2, theirs), base)).toBe(apply(apply(base, 1, ours), 2, theirs));
  });
  fc.assert(property, { seed: 18 });
});

test("a task that one side renames or moves keeps the other side's change", () => {
  const done = setStatus(BASE, 1, "completed");
  expect(todo(BASE.replace("One", "First"), done)).toBe(done.replace("One", "First"));

  const swapped = addTask(addTask("", 2, { title: "Two" }), 1, { title: "One" });
  expect(todo(done, swapped)).toBe(setStatus(swapped, 1, "completed"));
});

test("a disagreement, and a file that is not iDumb's, are left to a person", () => {
  expect(todo(setStatus(BASE, 1, "completed"), setStatus(BASE, 1, "blocked"))).toBeUndefined();
  expect(todo(setStatus(BASE, 2, "completed"), addTask("", 1, { title: "One" }))).toBeUndefined();
  expect(todo("- milk\n- eggs\n", "- milk\n- tea\n", "- milk\n")).toBeUndefined();
  expect(mergeSharedFile(ANCHORS, { base: "{}", ours: '// Ours\n{"a":1}', theirs: '{"b":1}' })).toBeUndefined();
  expect(json(ERRORS_PATH, { a: 1 }, { a: 1, b: 1 }, { a: 1, c: 1 })).toBeUndefined();

  const rule = (priority: string) => ({ anchors: [{ id: "a", priority }] });
  expect(json(ANCHORS, rule("low"), rule("high"), rule("critical"))).toBeUndefined();
});

test("an anchor that one side removed stays removed, and one that both pinned is there once", () => {
  const both = (at: string) => ({ id: "both", createdAt: at, modifiedAt: at });
  const ours = { anchors: [both("2026-01-02"), { id: "ours" }] };
  const theirs = { anchors: [{ id: "old" }, both("2026-01-01"), { id: "theirs" }] };

  expect(json(ANCHORS, { anchors: [{ id: "old" }] }, ours, theirs).anchors).toEqual([
    { id: "both", createdAt: "2026-01-01", modifiedAt: "2026-01-02" },
    { id: "ours" },
    { id: "theirs" },
  ]);
});

test("build errors that each side gave the same id stay apart, and one that both found is there once", () => {
  const registry = (...files: string[]) => ({
    error_count: files.length,
    errors: files.map((file, at) => ({ id: `error_${at + 1}`, file, line: 1, message: "Broken" })),
    error_groups: files.map((file, at) => ({
      group_id: `group_${at + 1}`,
      root_cause: file,
      error_ids: [`error_${at + 1}`],
    })),
  });

  expect(json(ERRORS_PATH, undefined, registry("a", "both"), registry("both", "b"))).toMatchObject(
    registry("a", "both", "b"),
  );
});

test("markers split in each of git's styles, and one in a code block is an example", () => {
  const plain = "a\n<<<<<<< HEAD\nb\n=======\nc\n>>>>>>> side\nTitle\n=======\n";
  const sides = { ours: "a\nb\nTitle\n=======\n", theirs: "a\nc\nTitle\n=======\n" };

  expect(splitConflicts(plain)).toEqual({ ...sides, base: "" });
  expect(splitConflicts(plain.replace("b\n", "b\n||||||| base\nx\n"))).toEqual({
    ...sides,
    base: "a\nx\nTitle\n=======\n",
  });
  expect(splitConflicts(plain.replace("<<<<<<< HEAD\n", ""))).toBeUndefined();

  expect(conflictLine("TODO.md", plain.replaceAll("\n", "\r\n"))).toBe(2);
  expect(conflictLine("TODO.md", `${BASE}\n\`\`\`\n${plain}\`\`\`\n`)).toBeUndefined();
});
