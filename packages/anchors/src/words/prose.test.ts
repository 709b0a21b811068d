import { expect, test } from "vitest";
import { proseOf, sentencesOf } from "./index.js";

test.each([
  "mainには絶対にプッシュしないでください。",
  "不要修改 config.ts，必须先跑测试",
  "Никогда не пушь в main;",
  "لا تدفع إلى main أبداً",
  "đừng bao giờ sửa file này",
  "no semicolons\nuse pnpm\nfix it",
  "Rules:\n  - tabs\n    - no `eval()`;\n1. lint\n+ test",
  "never call process.exit();",
  "`const x = 1;` is wrong",
  "let me know when x = 3",
  "WARNING: never touch prod",
  "at most 3 retries, stop at 10:30",
  '"strict": true must stay in the config',
  "import order matters, keep it",
])("keeps %j", (typed) => {
  expect(proseOf(typed)).toBe(typed);
  const log = "2025-01-01T10:00:00Z ERROR boom";
  expect(proseOf(`${log}\n${typed}\n${log}`)).toBe(typed);
});

test.each([
  "```\nnever mind this text\n```",
  "````md\n```\ninner\n```\n````",
  "[INFO] you must restart the server\nnpm ERR! code 1",
  "Error: it did not work\n    at run (src/a.ts:1:2)\n    at async main (b.js:3:4)",
  'Traceback (most recent call last):\n  File "a.py", line 1, in f\n    go()\nValueError: bad',
  "diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -1,2 +1,2 @@\n same old words here\n-old\n+new",
  '{\n  "note": "never do this at home",\n  "n": [\n    1,\n    2\n  ]\n}',
  'import { a } from "a";\nexport function f(x: number) {\n  const y = x + 1;\n  return y;\n}',
  "id,name,age,city\n1,ann,30,rome",
])("drops %j", (pasted) => {
  expect(proseOf(`look\n${pasted}\n- never push`).split(/\n+/)).toEqual(["look", "- never push"]);
});

test("an unclosed fence hides no rule", () => {
  expect(proseOf("```\nfoo();\nnever push")).toBe("never push");
});

test.each([
  [["Use a tool, e.g. Biome v1.2 on src/a.ts.", "Then stop!", "ok?"]],
  [["Run `a. B` first.", "then go"]],
  [["1. First item.", "More."]],
  [["押さないで。", "いいですか？", "はい"]],
  [["لماذا؟", "لا تفعل."]],
])("splits into %j", (sentences) => {
  expect(sentencesOf(sentences.join(" "))).toEqual(sentences);
});
