import { execFileSync } from "node:child_process";
import { Refusal } from "@idumb/core";
import { expect, test } from "vitest";
import { project } from "../board/testing/project.js";
import { stepMessage } from "./message.js";

const PRESET = { "commitlint.config.js": "export default { extends: ['@commitlint/config-conventional'] };" };
const USUAL = "Task 3: implement Add retry";
const FEATURES = ["feat: add a", "fix(api): mend b", "feat: add c"];

async function messageIn({
  log = [],
  files = {},
  title = "Add retry",
  step = "implement",
  rule = /./,
  summary = "Done",
  branch = "main",
}) {
  const { root, workspace } = project(files);
  execFileSync("git", ["init", "-q", "-b", branch], { cwd: root });
  const commits = log.map(
    (text) => `commit refs/heads/${branch}\ncommitter A <a@b.c> 1 +0000\ndata <<END\n${text}\nEND\n`,
  );
  execFileSync("git", ["fast-import", "--quiet"], { cwd: root, input: commits.join("") });

  const judge = (subject) => (rule.test(subject) ? undefined : new Refusal("ANCHOR_DENIED", "No.", "Mend it."));
  return stepMessage(workspace, { number: 3, title, step }, summary, judge);
}

test.each([
  [USUAL, {}],
  [USUAL, { log: ["Initial commit", "wip", "stuff", "parser: mend"] }],
  [USUAL, { log: ["parser: mend a", "lexer: mend b", "cli: add c"] }],
  [USUAL, { log: [1, 2, 3].flatMap((n) => [`Task ${n}: plan A`, `feat: add b\n\nTask: ${n} (implement)`]) }],
  ["feat: add retry", { log: [...FEATURES, ...Array(60).fill(USUAL)] }],
  ["docs: plan add retry", { log: FEATURES, step: "plan" }],
  ["fix: fix the leak", { log: FEATURES, title: "Fix the leak." }],
  ["Feat(ui): Add retry.", { log: ["Feat(ui): Add a.", "Fix(ui): Mend b.", "Feat(api): Add c."] }],
  ["Add retry", { log: ["Add a", "Mend b", "Drop c"], title: "T004 [P] [US1] add retry" }],
  ["research add retry", { log: ["add a", "mend b", "drop c"], step: "research" }],
  [`Add${" word".repeat(9)}`, { log: Array(5).fill("Add a"), title: `Add${" word".repeat(30)}` }],
  ["[AB-9] Add retry", { log: ["[AB-1] Add a", "[AB-2] Add b", "[AB-3] Add c"], branch: "work/AB-9-retry" }],
  ["feat: implement API Keys", { files: PRESET, title: "API Keys..." }],
  ["fix: stop the leak", { files: PRESET, title: "fix(api): Stop the leak" }],
  [
    "change: add retry",
    { files: { "package.json": '{"commitlint":{"rules":{"type-enum":[2,"always",["change"]]}}}' } },
  ],
  [
    "new(web): Add retry",
    {
      files: {
        ".commitlintrc.yml": `\uFEFFrules:\r\n  type-enum:\r\n    - 2\r\n    - always\r\n    - - new # it's ours\r\n      - fix\r\n  scope-empty: [2, never]\r\n  scope-enum: [2, always, [web]]\r\n  subject-case: [2, always, sentence-case]\r\n`,
      },
    },
  ],
  [
    "feat: add retry",
    { files: { ".commitlintrc.ts": "export default { rules: { 'type-enum': [2, 'always', types] } }" } },
  ],
  [USUAL, { rule: /^.{1,50}$/ }],
  ["feat(task-3): add retry", { rule: /^feat\(.+\): / }],
  ["AB-9: Add retry", { rule: /^AB-\d+: /, branch: "AB-9" }],
  [
    "implement #3: $& {n}",
    {
      title: "$& {n}",
      files: { ...PRESET, ".idumb/brain/config.json": '{"workflow":{"commitTemplate":"{step} #{n}: {title}"}}' },
    },
  ],
])("the subject is %j (%#)", async (subject, given) => {
  expect((await messageIn(given)).subject).toBe(subject);
});

test("long lines of the body are wrapped, and lose nothing", async () => {
  const summary = `${"word ".repeat(60)}${"x".repeat(200)}`;
  const { message } = await messageIn({ files: PRESET, summary });

  expect(message.split("\n").filter(({ length }) => length > 72)).toEqual([]);
  expect(message.replace(/\s/g, "")).toBe(`feat:addretry${summary.replace(/\s/g, "")}Task:3(implement)`);
});
