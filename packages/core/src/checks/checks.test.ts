import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { detectCheck } from "./detect.js";
import { runCheck } from "./run.js";

function project(files: object = {}) {
  const root = mkdtempSync(join(tmpdir(), "idumb-check-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  return root;
}
const npm = (scripts: object, rest = {}) => ({ "package.json": `\uFEFF${JSON.stringify({ scripts, ...rest })}\r\n` });

test.each([
  [npm({ test: "x" }), "npm test"],
  [{ ...npm({ test: "x" }), "bun.lock": "" }, "bun run test"],
  [{ ...npm({ test: "x" }, { packageManager: "pnpm@9" }), "yarn.lock": "" }, "pnpm test"],
  [npm({ test: 'echo "Error: no test specified" && exit 1' }), undefined],
  [npm({ build: "x", typecheck: "x" }), "npm run typecheck"],
  [{ "package.json": "{" }, "npm test"],
  [{ ...npm({ build: "x" }), "Cargo.toml": "" }, "cargo test"],
  [{ "go.mod": "" }, "go test ./..."],
  [{ "lakefile.toml": "" }, "lake build"],
  [{ "pyproject.toml": "# no pytest", "tests/test_a.py": "import unittest" }, undefined],
  [{ "tests/test_a.py": "def test_a(): pass" }, "pytest"],
  [{ "pyproject.toml": "[tool.pytest.ini_options]", "uv.lock": "" }, "uv run pytest"],
])("%j is checked by %s", (files, want) => {
  const check = detectCheck(project(files));
  expect(check && [check.program, ...check.args].join(" ")).toBe(want);
});

test.each([
  ['test "$CI" = 1', "passed"],
  ["exit 1", "failed"],
  ["sh inner.sh", "failed"],
  ["idumb-absent-program --all", "missing"],
  [" ", "none"],
  [undefined, "failed"],
])("%s: %s", async (command, verdict) => {
  const root = project({ ...npm({ test: "exit 3" }), "inner.sh": "idumb-absent-program" });
  expect(await runCheck(root, { command, timeoutMs: 20_000 })).toMatchObject({ verdict });
});

test("a check can be stopped", async () => {
  const options = { command: "sleep 60", timeoutMs: 50 };
  expect((await runCheck(project(), options)).verdict).toBe("timeout");
  expect((await runCheck(project(), { ...options, signal: AbortSignal.abort() })).verdict).toBe("aborted");
});

test("long output keeps both ends and no colour", async () => {
  const command = "printf '\\033[31mfirst\\033[0m\\n'; seq 100000";
  const { output } = await runCheck(project(), { command, timeoutMs: 20_000 });
  expect(output).toMatch(/^first\n1\n.*left out.*100000$/s);
  expect(output.length).toBeLessThan(4100);
});
