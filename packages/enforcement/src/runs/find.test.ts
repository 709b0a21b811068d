import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { readShell } from "../gate/call.js";
import { expandCall } from "../indirection/expand.js";
import { findChecks } from "./find.js";
import { outcomesOf } from "./result.js";

const root = mkdtempSync(join(tmpdir(), "idumb-runs-"));
afterAll(() => rmSync(root, { recursive: true }));

const scripts = {
  test: "vitest run packages",
  check: "biome check --write . && tsgo --noEmit",
  gate: "npm run check && npm test",
  "test:loose": "node run.js || true",
  "test:live": "jest --watch",
  dev: "tsc && node server.js",
  prepare: "tsc",
  hello: "node hello.js",
};
const files = {
  "package.json": JSON.stringify({ scripts }),
  Makefile: "everything:\n\tgo vet ./...\n\tgo test ./...\nclean:\n\trm -rf out\n",
  "scripts/go.sh": '#!/bin/bash\nset -e\ncd "$(dirname "$0")/.."\npytest "$@"\n',
  "scripts/loose.sh": "#!/bin/sh\npytest\necho done\n",
};
for (const [name, text] of Object.entries(files)) {
  mkdirSync(dirname(join(root, name)), { recursive: true });
  writeFileSync(join(root, name), text);
}

function find(command: string) {
  const place = { root, cwd: root, home: "/home/a" };
  const call = readShell("shell", command, place);
  const configured = [{ command: "mytool all", kind: "test" as const }];

  return findChecks(call, { root, configured, expand: () => expandCall(call, place) });
}

async function coverage(command: string) {
  const parts = (await find(command))?.parts ?? [];
  const kinds = [...new Set(parts.flatMap(({ kinds }) => kinds))].sort().join(" ");

  return parts.some(({ isNarrow }) => isNarrow) ? `narrow ${kinds}` : kinds;
}

const COMMANDS = {
  test: `npm test; npm t; pnpm -r test; yarn test --coverage; mocha --ui tdd; bun test; bun run test; npx vitest run --reporter dot
    npx -y jest@29 --ci; node --test; node node_modules/jest/bin/jest.js; pnpm exec playwright test; yarn jest --watchAll=false
    deno task test; deno test -A; turbo run test; pnpm turbo test; npx nx run-many -t test; lerna run test
    pytest -q tests/; python3.12 -m pytest -x -n 4; uv run --with x pytest; .venv/bin/python -m unittest discover -s tests
    poetry run python -m pytest; coverage run -m pytest; python manage.py test; tox; tox -e py312; nox -s tests; poe test
    hatch run test; hatch test; pdm run test; go test -race -count=1 ./...; gotestsum -- ./...; cargo +nightly test --workspace
    cargo nextest run; make -j 4 test; just test; task test; mise run test; mise exec node@22 -- npm test; mise x -- go test ./...
    asdf exec mix test; nvm exec 20 npm test; nvm use 20 && npm test; fnm exec --using 20 npm test; volta run --node 20 npm test
    rtk cargo test; rtk test pytest; rtk proxy npm test; timeout 60 env CI=1 npm test; bundle exec rake test; bin/rails test
    bundle exec rspec; composer test; vendor/bin/phpunit; php artisan test; ./gradlew test; ./gradlew testDebugUnitTest
    bazel test //...; dotnet test -c Release; sbt test; swift test; ctest --test-dir build; nix develop -c cargo test
    docker compose -f a.yml run --rm -e A=1 web pytest; docker exec -it app sh -c "cd /app && npm test"
    ./scripts/go.sh; bash scripts/run-tests.sh; ./test.sh; python run_tests.py; mytool all; yarn workspaces foreach -A run test`,
  "narrow test": `npm test -- a.test.ts; pnpm --filter web test; pnpm -F web exec vitest run; npm test -w web; yarn workspace web test
    npm run test:unit; cd packages/a && npm test; vitest run -t adds; pytest tests/test_a.py::test_b; pytest -k a; pytest -m slow
    go test ./pkg/a; go test -run TestA ./...; cargo test parser; cargo test -p a; turbo test --filter=web; nx test web
    nx run web:test; ./gradlew :app:test; gradle test --tests A; make test TEST=a; rspec spec/a_spec.rb:3; python test_a.py
    ./scripts/go.sh tests/a.py; mytool all a; dotnet test --filter A; bazel test //a:b; pnpm vitest run a; node --test a.test.js`,
  types:
    "npx tsgo --noEmit; tsc -p tsconfig.json --noEmit; uv run mypy .; pyright; pnpm type-check; npm run test:types",
  lint: "eslint . --max-warnings 0; ruff check; npx biome ci; golangci-lint run; make lint; prettier --check .; tox -e lint",
  build: "npm run build; vite build; pnpm build:prod; make build; just build; npm run build:dev",
  "build types":
    "tsc -b; cargo check; go build ./...; mvn -q package -DskipTests; gradle build -x test; cargo test --no-run",
  "narrow build types": "lake env lean A.lean; gcc -c a.c",
  "build test types": "./mvnw clean verify; ./gradlew build",
  "lint types": "npm run check; cargo clippy --all-targets -- -D warnings",
  "lint test types": "npm run gate; make everything",
  "": `npm install; npm ci; npm i -D vitest; pip install pytest; uv add pytest; pytest --version; cargo test --help; jest --listTests
    pytest --collect-only -q; go test -list . ./...; vitest list; cargo test -- --list; vitest watch; tsc -w; npm test -- --watch
    npm run test:watch; npm run test:live; watch npm test; cargo watch -x test; grep -r test src; echo npm test; which pytest
    test -f a; cat test.sh; git commit -m "npm test"; mkdir build; make -n test; make clean; just --list; npm run dev; npm run hello
    npm run; tsc --init; playwright install; prettier --write .; python build_index.py; node -e "test()"; docker compose up test
    npm view jest; npm ls vitest; yarn add jest; gradle tasks; mise install; tox -l; turbo run test --dry=json; chmod +x test.sh
    bash -n test.sh; python check_port.py; npm run db:test:reset; pnpm why vitest; composer install; npm init vitest`,
};

describe.each(Object.entries(COMMANDS))("checks [%s]", (expected, commands) => {
  test.each(commands.split(/; |\n +/))("%s", async (command) => expect(await coverage(command)).toBe(expected));
});

async function results(command: string, exit: number | null | undefined, text: string) {
  const run = await find(command);
  return run ? outcomesOf(run, { exit, text }) : [];
}

/** A command, what it prints when it passes, and what it prints when it fails. */
const OUTPUTS = [
  ["vitest run", " Test Files  1 passed (1)\n      Tests  2 passed (2)", "      Tests  1 failed | 1 passed (2)"],
  [
    "vitest run",
    "      Tests  2 passed | 1 skipped (3)",
    " Test Files  1 failed | 1 passed (2)\n      Tests  2 passed (2)",
  ],
  ["jest", "Tests:       2 passed, 2 total", "Tests:       1 failed, 1 passed, 2 total\nTime:        0.82 s"],
  ["mocha", "  2 passing (5ms)", "  1 passing (5ms)\n  1 failing"],
  ["node --test", "# pass 2\n# fail 0\n# cancelled 0", "ℹ pass 1\nℹ fail 1"],
  ["bun test", " 2 pass\n 0 fail", " 1 pass\n 1 fail\nRan 2 tests across 1 file. [17.00ms]"],
  ["deno test", "ok | 2 passed | 0 failed (4ms)", "FAILED | 1 passed | 1 failed (9ms)"],
  ["playwright test", "  1 flaky\n  3 passed (2.1s)", "  1 failed\n    a.spec.ts:3:1 › b\n  2 passed (2.1s)"],
  ["pytest", "===== 2 passed, 1 xfailed, 3 warnings in 0.1s =====", "1 failed, 1 passed in 1.44s"],
  ["pytest", "2 passed in 61.00s (0:01:01)", "=== 1 error in 0.12s ==="],
  ["python -m unittest", "Ran 2 tests in 0.001s\n\nOK (skipped=1)", "Ran 2 tests in 0.001s\n\nFAILED (failures=1)"],
  [
    "go test ./...",
    "?   \ta\t[no test files]\nok  \ta/b\t(cached)",
    "FAIL\ta/c [build failed]\nok  \ta/b\t0.01s\nFAIL",
  ],
  [
    "cargo test",
    "test result: ok. 2 passed; 0 failed; 0 ignored",
    "test result: FAILED. 1 passed; 1 failed; 0 ignored",
  ],
  [
    "cargo test",
    "test result: ok. 2 passed; 0 failed\ntest result: ok. 0 passed; 0 failed",
    "error: could not compile `r`",
  ],
  [
    "cargo nextest run",
    "Summary [ 0.02s] 2 tests run: 2 passed, 0 skipped",
    "Summary [ 0.02s] 2 tests run: 1 passed, 1 failed",
  ],
  ["cargo build", "    Finished `dev` profile [unoptimized] target(s) in 0.01s", "error[E0308]: mismatched types"],
  ["tsc", "Found 0 errors.", "a.ts(1,5): error TS2322: Type 'string' is not assignable to type 'number'."],
  ["eslint .", "✖ 2 problems (0 errors, 2 warnings)", "✖ 2 problems (2 errors, 0 warnings)"],
  [
    "biome check",
    "Checked 2 files in 34ms. No fixes applied.",
    "Checked 1 file in 3ms. No fixes applied.\nFound 1 error.",
  ],
  ["ruff check", "All checks passed!", "Found 2 errors.\n[*] 1 fixable with the `--fix` option."],
  ["mypy .", "Success: no issues found in 1 source file", "Found 1 error in 1 file (checked 1 source file)"],
  ["make test", "2 passed in 0.1s", "2 passed in 0.1s\nmake: *** [Makefile:2: test] Error 1"],
  ["gradle test", "BUILD SUCCESSFUL in 2s", "2 tests completed, 1 failed\nBUILD FAILED in 2s"],
  ["mvn test", "[INFO] BUILD SUCCESS", "[ERROR] Tests run: 2, Failures: 1, Errors: 0, Skipped: 0"],
  ["dotnet test", "Passed!  - Failed:     0, Passed:     2, Skipped:     0", "Failed!  - Failed:     1, Passed:     1"],
  ["dotnet build", "    1 Warning(s)\n    0 Error(s)", "    0 Warning(s)\n    1 Error(s)"],
  ["ctest", "100% tests passed, 0 tests failed out of 2", "\t  2 - b (Failed)\nErrors while running CTest"],
  ["deno lint", "Checked 1 file", "Found 1 problem\nChecked 1 file"],
  [
    "black --check .",
    "1 file would be left unchanged.",
    "1 file would be reformatted, 1 file would be left unchanged.",
  ],
  [
    "rubocop",
    "1 file inspected, no offenses detected",
    "1 file inspected, 2 offenses detected, 2 offenses autocorrectable",
  ],
  ["rspec", "2 examples, 0 failures, 1 pending", "0 examples, 0 failures, 1 error occurred outside of examples"],
  ["phpunit", "OK (2 tests, 2 assertions)", "Tests: 2, Assertions: 2, Failures: 1."],
  ["turbo test", " Tasks:    2 successful, 2 total", " Tasks:    1 successful, 2 total\nFailed:    web#test"],
  [
    "pnpm -r test",
    "packages/a test:       Tests  2 passed (2)",
    " ELIFECYCLE  Test failed. See above for more details.",
  ],
  ["npm test", "web:test:       Tests  2 passed (2)", "npm error Lifecycle script `test` failed with error:"],
];

test.each(OUTPUTS)("the output of %s tells its result behind a pipe", async (command, passing, failing) => {
  const coloured = (text: string) => `\x1b[1m\x1b[31m${text.replaceAll("\n", "\x1b[39m\r\n")}\x1b[22m\r\n`;

  for (const dress of [String, coloured]) {
    expect(await results(`${command} 2>&1 | tail -20`, 0, dress(passing))).toMatchObject([{ result: "passed" }]);
    expect(await results(`${command} || true`, 0, dress(failing))).toMatchObject([{ result: "failed" }]);
  }
});

test.each([
  ["npm test", 0, "", "passed"],
  ["npm test", 1, "", "failed"],
  ["npm test", 1, "Tests  2 passed (2)", "failed"],
  ["npm test", 0, "FAIL is what it prints\nTests  1 failed (1)\nTests  2 passed (2)", "passed"],
  ["npm test", null, "Tests  2 passed (2)", "unknown"],
  ["npm test", undefined, "started", "unknown"],
  ["npm test | tail", 0, "a.ts(1,5): error TS2322: as expected\nTests  2 passed (2)", "passed"],
  ["npm test &", 0, "", "unknown"],
  ["npm test | tail", 0, "all good", "unknown"],
  ["set -o pipefail; npm test | tail", 0, "", "passed"],
  ["npm test | grep FAIL", 1, "", "unknown"],
  ["npm test && git commit -m a", 1, "Tests  2 passed (2)\nnothing to commit", "passed"],
  ["mocha | grep passing", 0, "  1 passing (5ms)", "unknown"],
  ["mocha | grep -E 'passing|failing'", 0, "  1 passing (5ms)", "passed"],
  ["go test ./... | head -1", 0, "ok  \ta\t0.1s", "unknown"],
  ["go test ./... | head -5", 0, "ok  \ta\t0.1s", "passed"],
  ['tsc; echo "exit: $?"', 0, "exit: 0", "passed"],
  ["tsc > log; echo $?", 0, "2", "failed"],
  ['tsc; code=$?; echo "rc=$code"', 0, "rc=2", "failed"],
  ['tsc | tail; echo "exit: $?"', 0, "exit: 0", "unknown"],
  [`tsc | tail; echo "exit: \${PIPESTATUS[0]}"`, 0, "exit: 0", "passed"],
  ['tsc && echo "fine" || echo "broken"', 0, "fine", "passed"],
  ["tsc || echo broken", 0, "broken", "failed"],
  ["pytest -k zz", 5, "=== 2 deselected in 1.24s ===", "unknown"],
  ["vitest run zz", 1, "No test files found, exiting with code 1", "unknown"],
  ["cargo test zz", 0, "test result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 2 filtered out", "unknown"],
  ["node --test", 0, "# pass 0\n# fail 0\n# skipped 2", "unknown"],
  ["go test -run Z ./...", 0, "ok  \ta\t0.002s [no tests to run]", "unknown"],
  ["cargo test | tail", 0, "    Finished `test` profile [unoptimized] target(s) in 0.01s", "unknown"],
  ["deno check a.ts | tail", 0, "error: Type checking failed.", "failed"],
  ["deno test | tail -1", 0, "error: Test failed", "failed"],
  ["./scripts/go.sh", 0, "", "passed"],
  ["./scripts/loose.sh", 0, "done", "unknown"],
  ["npm run test:loose", 0, "", "unknown"],
])("%s, which exits %s and prints %j, is %s", async (command, exit, text, result) => {
  expect(await results(command, exit, text)).toMatchObject([{ result }]);
});

test("a test that fails under nextest is counted once", async () => {
  const text = "    test result: FAILED. 0 passed; 1 failed\n     Summary [ 0.1s] 2 tests run: 1 passed, 1 failed";

  expect(await results("cargo nextest run", 100, text)).toMatchObject([{ summary: "1 failed, 1 passed" }]);
});

test("each check of a line has its own result", async () => {
  expect(await results("npm test && eslint .", 1, "Tests  2 passed (2)\n✖ 1 problem (1 error, 0 warnings)")).toEqual([
    { kinds: ["test"], isNarrow: false, result: "passed", summary: "2 passed" },
    { kinds: ["lint"], isNarrow: false, result: "failed" },
  ]);
  expect(await results("npm run gate | tail", 0, "Tests  1 failed | 4 passed (5)")).toEqual([
    { kinds: ["lint", "types"], isNarrow: false, result: "passed" },
    { kinds: ["test"], isNarrow: false, result: "failed", summary: "1 failed, 4 passed" },
  ]);
  expect(await results("tsc --noEmit && npm test", 2, "a.ts(1,5): error TS2322: no")).toEqual([
    { kinds: ["types"], isNarrow: false, result: "failed" },
  ]);
});

test("a failing count among any other lines is never a pass behind a pipe", async () => {
  const run = await find("npm test | tail -50");
  const noise = fc.array(fc.oneof(fc.string(), fc.constantFrom(...OUTPUTS.map(([, passing = ""]) => passing))));

  fc.assert(
    fc.property(noise, noise, (before, after) => {
      const text = [...before, "Tests  1 failed (1)", ...after].join("\n");
      expect(run && outcomesOf(run, { exit: 0, text })).toMatchObject([{ result: "failed" }]);
    }),
    { seed: 21 },
  );
});
