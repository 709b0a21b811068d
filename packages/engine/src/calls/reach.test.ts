import { tmpdir } from "node:os";
import { settingsSchema } from "@idumb/core";
import { readToolUse } from "@idumb/enforcement";
import { expect, test } from "vitest";
import { reachOf } from "./reach.js";

function reach(command) {
  const root = tmpdir();
  const use = { kind: "shell", tool: "shell", input: {}, command, cwd: root, background: false };

  return reachOf(readToolUse(use, { root, cwd: root, home: "/home/nobody" }, settingsSchema.parse({}).gate).acts, root);
}

test.each([
  ["echo 1 > a && cat a", "exact"],
  ["mkdir -p d && cp -r a d && rm b", "exact"],
  ["sed -i s/a/b/ f", "exact"],
  ["sed -i.bak s/a/b/ f", "direct"],
  ["sed -i .bak s/a/b/ f", "direct"],
  ['for f in $(ls); do echo 1 > "$f.new"; done', "direct"],
  ["find . -name a | xargs sed -i s/a/b/", "direct"],
  ["python3 -c 'import app'", "direct"],
  ["git apply fix.diff", "direct"],
  ["patch -p1 < fix.diff", "direct"],
  ["echo 42 > a.txt && sh slow.sh", "indirect"],
  ["ruby script.rb", "indirect"],
  ["npm test > log", "indirect"],
  ["git pull", "indirect"],
])("%s is %s", (command, kind) => {
  const { isExact, isIndirect } = reach(command);

  expect([isExact, isIndirect]).toEqual([kind === "exact", kind === "indirect"]);
});

test.each([
  ["npm install left-pad", "app/package-lock.json", "credentials.json"],
  ["pnpm --filter app add zod", "app/package.json", "my-package.json"],
  ["cargo build", "Cargo.lock", "Cargo.toml"],
  ["go mod tidy", "go.sum", "main.go"],
  ["uv add requests", "uv.lock", "main.py"],
  ["npx prettier --write .", "src/a.ts", "notes.txt"],
  ["cargo fmt", "src/main.rs", "README.md"],
  ["ruff format", "a.py", "pyproject.toml"],
])("%s writes %s, and not %s", (command, written, other) => {
  const writes = (path) => reach(command).outputs.some(({ pattern }) => pattern.test(path));

  expect([writes(written), writes(other)]).toEqual([true, false]);
});

test.each(["npm test", "npx prettier --check .", "cargo fmt --check && sh x.sh"])("%s writes no source", (command) => {
  const patterns = reach(command).outputs.map(({ pattern }) => pattern);

  expect(["package.json", "a.ts", "a.rs"].filter((path) => patterns.some((pattern) => pattern.test(path)))).toEqual([]);
});
