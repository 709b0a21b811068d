import fc from "fast-check";
import { Lexer } from "marked";
import { expect, test } from "vitest";
import {
  addSubtask,
  addTask,
  editTask,
  highestNumber,
  markPhases,
  markPlan,
  parsePlan,
  parseTodo,
  setSubtask,
} from "./index.js";

const TASK = "### 1. One\n- **Status**: [PLANNED]\n";
const pieces = [
  "\n",
  " ",
  "#",
  "\\",
  "<!--",
  "```",
  "[a](b.md)",
  " (a.ts:1)",
  " (@x)",
  "### 9. X",
  "- **Status**: DONE",
  "é",
  "(",
  ")",
  "%20",
  ":3",
];
const words = fc.array(fc.constantFrom(...pieces), { maxLength: 6 }).map((parts) => `a${parts.join("")}`);
const flat = (text) => text.replace(/\s+/g, " ").trim();

test("values round-trip and forge nothing", () => {
  const start = fc.constantFrom(
    "",
    TASK,
    `\uFEFF${TASK.replaceAll("\n", "\r\n")}`,
    TASK.trim(),
    `${TASK}\`\`\`\nx`,
    `${TASK}<!--\n`,
  );
  fc.assert(
    fc.property(start, words, words, fc.constantFrom(".", ".opencode/specs"), (before, title, file, folder) => {
      const artifacts = [{ kind: "plan" as const, path: `docs/${file}.md` }];
      let text = addTask(before, 2, { title, file, description: title });
      expect(text.startsWith(before)).toBe(true);
      text = addSubtask(addSubtask(text, 2, { title }).text, 2, { title, file, line: 3, agent: "b" }).text;
      text = editTask(setSubtask(text, "2.2", true), folder, 2, {
        status: "blocked",
        fields: { Why: title },
        artifacts,
      });
      const tasks = parseTodo(text, folder);
      expect(tasks).toHaveLength(before ? 2 : 1);
      expect(Lexer.lex(text.replace("\uFEFF", "")).filter((token) => token.type === "heading")).toHaveLength(2);
      expect(tasks.at(-1)).toMatchObject({
        title: flat(title),
        file,
        status: "blocked",
        artifacts,
        fields: { why: flat(title), description: flat(title) },
        subtasks: [{ title: flat(title) }, { title: flat(title), file, line: 3, agent: "b", status: "completed" }],
      });
      expect(editTask(text, folder, 2, { status: "blocked", artifacts })).toBe(text);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test.each([
  ["* **Status:** [PLANNED] (2026-03-01)  ", "* **Status:** [COMPLETED] (2026-03-01)  "],
  ["**Status**: PARTIAL (4/12 done)", "**Status**: COMPLETED"],
  ["**status**: DONE ✅", "**status**: DONE ✅"],
])("completing %s", (before, after) => {
  const file = (line) => `\uFEFF### 1. A\r\n**Phase 1 Status**: X\n${line}\r\nend`;
  expect(editTask(file(before), ".", 1, { status: "completed" })).toBe(file(after));
});

test.each([
  ["None (was 4)", []],
  ["Task 40 (done), #41", [40, 41]],
  ["Tasks 3-5 and 9", [3, 4, 5, 9]],
  ["2026-03-01, Lean 4, 3 reviews, Phases 2, 3", []],
])("dependencies %s", (line, want) => {
  expect(parseTodo(`${TASK}- **Dependencies**: ${line}`, ".")[0]?.dependencies).toEqual(want);
});

test("fenced headings and headings without a status are no tasks", () => {
  const text = `${TASK}\`\`\`\n### 9. X\n**Status**: DONE\n\`\`\`\n### 5. Note\n`;
  expect(parseTodo(text, ".")).toHaveLength(1);
  expect(highestNumber(text)).toBe(5);
});

test("refusals", () => {
  expect(() => editTask(TASK + TASK, ".", 1, {})).toThrow(/BROKEN_LINK.*lines 1 and 3/);
  expect(() => setSubtask(TASK, "1.1", true)).toThrow("TASK_NOT_FOUND");
  for (const title of [" ", "x".repeat(301)]) expect(() => addTask("", 1, { title })).toThrow("VALIDATION_FAILED");
});

test("a task goes under its priority", () => {
  expect(addTask("## High Priority\n\n---\n## Low Priority\n", 1, { title: "A", priority: "high" })).toBe(
    "## High Priority\n\n### 1. A\n- **Status**: [NOT STARTED]\n- **Priority**: high\n\n---\n## Low Priority\n",
  );
});

test("plans", () => {
  const plan = (top, one, two) =>
    `**Status**: ${top}\n## Phase 1: A${one}\n## Phase 2.5: B\n**Status**: ${two}\n## Phase 1 Rollout\n`;
  const before = plan("[PLANNED]", "", "[NOT STARTED]");
  expect(parsePlan(before).map(({ number }) => number)).toEqual(["1", "2.5"]);
  expect(markPlan(markPhases(before, { 1: "completed", 2.5: "blocked" }), "blocked")).toBe(
    plan("[BLOCKED]", " [COMPLETED]", "[BLOCKED]"),
  );
});

test("no-break spaces read as spaces", () => {
  expect(parseTodo(TASK.replaceAll(" ", "\u00A0"), ".")).toMatchObject([{ number: 1, status: "planned" }]);
});

test("a Status line above a rule is no heading", () => {
  expect(parseTodo("### 1. A\n**Status**: DONE\n---\n", ".")).toMatchObject([{ status: "completed" }]);
});

test("blocks of any length or depth keep their meaning", () => {
  for (let count = 115; count < 135; count++) {
    const hidden = "### 9. X\n".repeat(count);
    const boxes = "  - [ ] a\n".repeat(count);
    const text = `\`\`\`\n${hidden}\`\`\`\n<!--\n${hidden}${"x".repeat(count * 2)}-->\n${"- ".repeat(9000)}x\n${TASK}- **Subtasks**:\n${boxes}  ### 8. X\n`;
    expect(highestNumber(text)).toBe(1);
    expect(parseTodo(text, ".")[0]?.subtasks).toHaveLength(count);
  }
});
