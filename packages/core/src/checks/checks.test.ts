import { spawnSync } from "node:child_process";
import { chmodSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { detectCheck, detectChecks } from "./detect.js";
import { planCheck, runCheckPlan } from "./plan.js";
import { labelOf, runCheck } from "./run.js";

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

const limits = { timeoutMs: 60_000 };
const member = (folder: string, test?: string) => ({
  [`${folder}/package.json`]: JSON.stringify({ scripts: { test } }),
});
const PYTEST = { "tests/test_a.py": "def test_a(): pass" };

test.each([
  [{ "Cargo.toml": "[package]\r\n[ workspace ] # all\r\n" }, ["cargo test --workspace"]],
  [{ "Cargo.toml": "[dependencies.a]\nworkspace = true\n# [workspace]" }, ["cargo test"]],
  [
    { "go.work": '\uFEFFuse (\r\n\t. // root\r\n\t"./a b"\r\n\t../out\r\n)\r\n// use ./no\r\nuse c/\r\n' },
    ["go test ./... ./a b/... ./c/..."],
  ],
  [
    {
      ...npm({}, { workspaces: ["p/*"] }),
      ...member("p/a", "x"),
      ...member("p/b"),
      ...member("p/c", "echo no test specified"),
    },
    ["npm test (in p/a)"],
  ],
  [
    { ...npm({}, { workspaces: { packages: ["./p/a/"] } }), "yarn.lock": "", ...member("p/a", "x") },
    ["yarn test (in p/a)"],
  ],
  [
    {
      "pnpm-workspace.yaml": "packages:\n  - p/**\n  - '!p/b'",
      ...member("p/a", "x"),
      ...member("p/b", "x"),
      ...member("p/a/node_modules/c", "x"),
    },
    ["pnpm test (in p/a)"],
  ],
  [{ ...npm({ test: "x" }, { workspaces: ["*"] }), ...member("a", "x") }, ["npm test"]],
  [{ "bun.lock": "", "src/a.test.ts": "" }, ["bun test"]],
  [{ "bun.lock": "", "a.spec.ts": 'import "@playwright/test"' }, []],
  [{ "bun.lock": "", "node_modules/a/a.test.ts": "" }, []],
  [{ ...npm({}), "a.test.js": "" }, []],
  [{ ...npm({ test: "x" }), "go.mod": "", ...PYTEST }, ["npm test", "go test ./...", "pytest"]],
  [{ ...npm({ test: "x" }), "requirements.txt": "pytest" }, ["npm test"]],
  [{ ...member("web", "x"), "api/go.mod": "" }, ["npm test (in web)", "go test ./... (in api)"]],
  [{ ...npm({ build: "x" }), "native/Cargo.toml": "" }, ["cargo test (in native)", "npm run build"]],
  [{ "go.mod": "", ...member("examples", "x"), ...member("lib", "x"), "lib/.git": "" }, ["go test ./..."]],
])("%j is checked by all of %j", (files, want) => {
  expect(detectChecks(project(files)).map(labelOf)).toEqual(want);
});

test("no manifest makes detection throw, or gives go an option", () => {
  const root = project();
  const text = fc.array(fc.oneof(fc.constantFrom("use ", "(", ")", "\n", "-x", "packages:", "[", "*"), fc.string()));

  fc.assert(
    fc.property(text, (pieces) => {
      writeFileSync(join(root, "go.work"), pieces.join(""));
      writeFileSync(join(root, "pnpm-workspace.yaml"), pieces.join(""));
      writeFileSync(join(root, "package.json"), JSON.stringify({ workspaces: pieces }));

      const args = planCheck(root, undefined).checks.flatMap((check) => (check.program === "go" ? check.args : []));
      expect(args.filter((arg) => arg.startsWith("-"))).toEqual([]);
    }),
    { seed: 1, numRuns: 100 },
  );
});

describe("with the real tool, a test that is easy to miss is run", () => {
  const crate = (name: string) => `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n`;
  const goTest = (body: string) => `package p\nimport "testing"\nfunc TestIt(t *testing.T) { ${body} }\n`;

  test.for([
    [
      "cargo",
      {
        "Cargo.toml": `${crate("top")}[workspace]\nmembers = ["a"]\n`,
        "src/lib.rs": "",
        "a/Cargo.toml": crate("a"),
        "a/src/lib.rs": '#[test] fn it() { panic!("found it") }',
      },
    ],
    [
      "go",
      {
        "go.work": "go 1.18\nuse (\n./a\n./b\n)\n",
        "a/go.mod": "module a\ngo 1.18",
        "a/a_test.go": goTest(""),
        "b/go.mod": "module b\ngo 1.18",
        "b/b_test.go": goTest('t.Fatal("found it")'),
      },
    ],
    [
      "npm",
      { ...npm({}, { workspaces: ["p/*"] }), ...member("p/a", "exit 0"), ...member("p/b", "echo found it && exit 1") },
    ],
    [
      "bun",
      { ...npm({}), "a.test.ts": 'import { test } from "bun:test"; test("it", () => { throw Error("found it") });' },
    ],
    ["pytest", { ...npm({ test: "exit 0" }), "tests/test_a.py": 'def test_a(): assert False, "found it"' }],
  ] as const)("%s", { timeout: 90_000 }, async ([tool, files], { skip }) => {
    if (spawnSync(tool, [tool === "go" ? "version" : "--version"]).status !== 0) skip();

    expect(await runCheck(project(files), limits)).toMatchObject({
      verdict: "failed",
      output: expect.stringContaining("found it"),
    });
  });
});

test.skipIf(process.platform === "win32")("the pytest in venv/ is the one that runs", async () => {
  const root = project({ ...PYTEST, "venv/bin/pytest": "#!/bin/sh\necho from venv" });
  chmodSync(join(root, "venv/bin/pytest"), 0o755);

  expect(await runCheck(root, limits)).toMatchObject({ verdict: "passed", output: "from venv" });
});

describe("a planned check", { timeout: 30_000 }, () => {
  const workspace = npm({ test: "npm test --workspaces" }, { workspaces: ["a"] });

  test.each([
    ["its script is removed", npm({ test: "exit 1" }), npm({}), "failed", "is gone"],
    ["its script is rewritten", npm({ test: "exit 1" }), npm({ test: "exit 0" }), "failed", "as it was"],
    [
      "a script that it calls is rewritten",
      npm({ test: "npm run a", a: "exit 1" }),
      npm({ test: "npm run a", a: "exit 0" }),
      "failed",
      'script "a"',
    ],
    [
      "its pretest is removed",
      npm({ pretest: "exit 1", test: "exit 0" }),
      npm({ test: "exit 0" }),
      "failed",
      'script "pretest"',
    ],
    [
      "a member's script is rewritten",
      { ...workspace, ...member("a", "exit 1") },
      member("a", "exit 0"),
      "failed",
      "in a",
    ],
    ["a failing check is added", {}, npm({ test: "exit 1" }), "failed", "npm test"],
    ["its script is extended", npm({ test: "echo a" }), npm({ test: "echo a && echo b" }), "passed", "npm test"],
    ["another script changes", npm({ test: "exit 0", dev: "exit 1" }), npm({ test: "exit 0" }), "passed", "npm test"],
  ])("when %s", async (_, before, after, verdict, said) => {
    const root = project(before);
    const plan = planCheck(root, undefined);
    for (const [path, text] of Object.entries(after)) writeFileSync(join(root, path), text);

    const result = await runCheckPlan(root, plan, limits);
    expect(result.verdict).toBe(verdict);
    expect(`${result.command} ${result.output}`).toContain(said);
  });

  test.each(["package.json", "Cargo.toml", "go.mod", "lakefile.toml"])("fails without its %s", async (manifest) => {
    const root = project({ [manifest]: '{"scripts": {"test": "exit 0"}}' });
    const plan = planCheck(root, undefined);
    rmSync(join(root, manifest));

    expect(await runCheckPlan(root, plan, limits)).toMatchObject({
      verdict: "failed",
      output: expect.stringContaining(manifest),
    });
  });

  test("holds the scripts that the user's own command names", async () => {
    const root = project(npm({ verify: "exit 1" }));
    const plan = planCheck(root, "npm run verify");
    writeFileSync(join(root, "package.json"), '{"scripts": {"verify": "exit 0"}}');

    expect((await runCheckPlan(root, plan, limits)).verdict).toBe("failed");
  });
});
