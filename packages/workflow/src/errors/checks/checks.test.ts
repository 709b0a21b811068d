// The logs in testing/ are what the real tools printed for one small project, which stood in /project.

import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { Collector } from "../build/collector.js";
import { parseFile } from "../registry/file.js";
import { mergeReport } from "../registry/merge.js";

const root = mkdtempSync(join(tmpdir(), "checks-"));
afterAll(() => rmSync(root, { recursive: true }));

function write(file, text = "") {
  mkdirSync(dirname(join(root, file)), { recursive: true });
  writeFileSync(join(root, file), text, { flag: "a" });
}
write("go.mod", "module example.com/shop\n");
write("package.json", '{ "workspaces": ["libs/*"] }');
for (const member of ["a", "b"]) write(`libs/${member}/package.json`, `{ "name": "@shop/${member}" }`);
write("cart/cart_test.go", "package cart\n\nfunc TestSilent(t *testing.T) {}\n");

const log = (name, folder = root) =>
  readFileSync(new URL(`testing/${name}.txt`, import.meta.url), "utf8").replaceAll("/project", folder);
const plain = (name) => stripVTControlCharacters(log(name));
const prefixed = (prefix, text) => text.replace(/^/gm, prefix);

/** With a command, the text is that command's output. */
function read(text, command, ending = "failed") {
  const collector = new Collector(root);
  const stream = collector.open();
  if (command) collector.start(command);
  stream.write(text);
  stream.end();

  const report = collector.report(command ?? "log", command && ending);
  for (const { file, line } of report.diagnostics) if (line && !file.startsWith("/")) write(file);
  return report;
}

function registry(...first) {
  const tracked = parseFile();
  const update = (...args) => mergeReport(tracked, read(...args), "now");
  update(...first);
  return { book: tracked.book, update };
}

const nameOf = ({ file, line, test, error_code }) => [`${file}:${line}`, test ?? error_code].join(" ").trim();
const resolvedBy = (first, ...second) =>
  registry(first)
    .update(...second)
    .resolved.map(nameOf);

function groupsIn({ errors, error_groups }) {
  const names = new Map(errors.map((error) => [error.id, nameOf(error)]));
  return error_groups
    .map(({ error_ids }) =>
      error_ids
        .map((id) => names.get(id))
        .sort()
        .join(" + "),
    )
    .sort();
}

const NODE = [
  "node/a.test.js:1 + node/b.test.js:1",
  "node/cart.test.js:5 counts nothing + node/cart.test.js:6 counts again",
  "node/cart.test.js:7 adds",
  "node/cart.test.js:8 subtracts",
];
const PYTEST = [
  "tests/test_cart.py:11 test_nothing + tests/test_cart.py:17 TestCart::test_again",
  "tests/test_cart.py:21 test_adds",
  "tests/test_cart.py:26 test_names[1.5] + tests/test_cart.py:26 test_names[a - b]",
  "tests/test_cart.py:7 test_saves",
];
const GO = [
  "broken/broken_test.go:5",
  "cart/cart_test.go:11 TestTable/one_item + cart/cart_test.go:11 TestTable/two",
  "cart/cart_test.go:3 TestSilent",
  "cart/cart_test.go:6 TestAdds",
  "price/price_test.go:6 TestFirst",
];
const CARGO = [
  "Cargo.toml:0 tests::returns",
  "src/lib.rs:16 tests::adds",
  "src/lib.rs:21 tests::panics",
  "src/lib.rs:5 tests::again + src/lib.rs:5 tests::nothing",
];
const RUFF = [
  "shop/price.py:1 F401 + shop/price.py:2 F401 + shop/price.py:3 F401",
  "shop/price.py:7 F841",
  "shop/price.py:8 F821",
];
const MYPY = ["3 import-not-found", "7 assignment", "8 name-defined", "9 return-value"].map(
  (end) => `shop/price.py:${end}`,
);
const GROUPS = {
  vitest: [
    "test/a.test.mjs:1 + test/b.test.mjs:1",
    "test/cart.test.mjs:4 cart > counts nothing + test/cart.test.mjs:5 cart > counts again",
    "test/cart.test.mjs:6 cart > adds",
    "test/cart.test.mjs:7 cart > subtracts",
  ],
  "vitest-hooks": [
    "more/x.test.mjs:2 case 1 + more/x.test.mjs:2 case 2",
    "more/x.test.mjs:3 slow",
    "more/x.test.mjs:4 Unhandled error",
    "more/x.test.mjs:5 db",
    "more/y.test.mjs:0",
  ],
  jest: [
    "jest/a.test.js:1 + jest/b.test.js:1",
    "jest/cart.test.js:3 cart > counts nothing + jest/cart.test.js:4 cart > counts again",
    "jest/cart.test.js:5 cart > adds",
    "jest/cart.test.js:6 cart > subtracts",
  ],
  "node-spec": NODE,
  "node-tap": NODE,
  eslint: [
    "lint/a.js:1 no-unused-vars + lint/b.js:1 no-unused-vars",
    "lint/a.js:2 eqeqeq",
    "lint/a.js:3 no-debugger + lint/b.js:2 no-debugger",
    "lint/c.js:1 syntax",
  ],
  biome: [
    "lint/a.js:1 lint/correctness/noUnusedVariables + lint/b.js:1 lint/correctness/noUnusedVariables",
    "lint/a.js:2 lint/suspicious/noDoubleEquals",
    "lint/a.js:3 lint/suspicious/noDebugger + lint/b.js:2 lint/suspicious/noDebugger",
    "lint/b.js:0 format + lint/c.js:0 format",
    "lint/c.js:1 syntax + lint/c.js:1 syntax",
  ],
  pytest: PYTEST,
  "pytest-quiet": PYTEST,
  "pytest-native": ["tests/test_cart.py:11 test_nothing"],
  "pytest-collect": ["broken/test_a.py:1 + broken/test_b.py:1"],
  ruff: [...RUFF, "syntax.py:1 syntax + syntax.py:1 syntax"],
  "ruff-concise": [...RUFF, "syntax.py:1 syntax + syntax.py:2 syntax"],
  mypy: MYPY,
  "mypy-pretty": MYPY,
  go: GO,
  "go-verbose": GO,
  cargo: CARGO,
  "cargo-nocapture": CARGO,
  "cargo-all": [...CARGO, "src/lib.rs:1 src/lib.rs - first", "tests/api.rs:2 outside"].sort(),
};
const NAMES = Object.keys(GROUPS);
const CLEAN = ["vitest", "jest", "node", "biome", "pytest", "ruff", "mypy", "go", "cargo"];

describe.each(NAMES)("%s", (name) => {
  test("is read and grouped by cause", () => {
    expect(groupsIn(registry(log(name)).book)).toEqual(GROUPS[name]);
  });

  test("reads the same with CRLF, other colours, or a prefix", () => {
    const { diagnostics } = read(log(name));
    const prefixes = ["\x1b[31m", "@shop/web:test: ", ". lint: ", "[0] ", "web-1  | ", "2026-01-02T03:04:05.678Z "];
    const variants = [
      plain(name),
      log(name).replaceAll(" ", "\u00a0"),
      log(name).replaceAll("\n", "\r\n"),
      ...prefixes.map((each) => prefixed(each, log(name))),
    ];

    for (const variant of variants) expect(read(variant).diagnostics).toEqual(diagnostics);
  });

  test("keeps its ids and groups when lines move", () => {
    const { book, update } = registry(log(name));
    const before = structuredClone(book.error_groups);
    const moved = plain(name).replace(/(?<=\.(?:m?js|py|go|rs):)\d+/g, (line) => Number(line) + 1);

    expect(update(moved)).toMatchObject({ added: [], resolved: [], book: { error_groups: before } });
  });

  test("is not resolved by a clean run of another tool", () => {
    for (const other of CLEAN.filter((tool) => !name.startsWith(tool))) {
      expect(resolvedBy(log(name), log(`${other}-clean`))).toEqual([]);
      expect(resolvedBy(log(name), log(`${other}-clean`), "make check", "passed")).toEqual([]);
    }
  });

  test("resolves nothing when either end is cut off", () => {
    const lines = log(name).split("\n");
    const property = fc.property(fc.nat(lines.length), fc.boolean(), (at, keepsStart) => {
      const cut = keepsStart ? lines.slice(0, at) : lines.slice(at);
      expect(resolvedBy(log(name), cut.join("\n"))).toEqual([]);
    });

    fc.assert(property, { seed: 1, numRuns: 40 });
  });

  test("is resolved when the command that reported it passes", () => {
    expect(registry(log(name), "make check").update("", "make check", "passed").book.error_count).toBe(0);
  });
});

test("all the tools are read from one log, in any order", () => {
  const names = ["vitest", "jest", "node-spec", "eslint", "biome", "pytest", "ruff", "mypy", "go", "cargo"];
  const each = names.flatMap((name) => read(log(name)).diagnostics);
  const property = fc.property(fc.shuffledSubarray(names, { minLength: names.length }), (order) => {
    expect(new Set(read(order.map((name) => log(name)).join("")).diagnostics)).toEqual(new Set(each));
  });

  fc.assert(property, { seed: 1, numRuns: 20 });
});

test("packages that print at once keep their own folders, and one does not speak for another", () => {
  const linesOf = (name, folder) => prefixed(`${folder} test: `, log(name, join(root, folder))).split("\n");
  const [web, api] = [linesOf("vitest", "apps/web"), linesOf("jest", "apps/api")];
  const mixed = web.flatMap((line, at) => [line, api[at] ?? ""]).join("\n");

  expect(
    read(mixed)
      .diagnostics.map(({ file }) => dirname(file))
      .sort(),
  ).toEqual([...Array(6).fill("apps/api/jest"), ...Array(6).fill("apps/web/test")]);
  expect(resolvedBy(mixed, prefixed("apps/docs test: ", "      Tests  1 passed (1)"))).toEqual([]);
  expect(resolvedBy(mixed, prefixed("apps/web test: ", "      Tests  1 passed (1)"))).toHaveLength(6);
});

test.each(["jest", "node-spec"])("under `npm test --workspaces`, %s's failures keep their package", (name) => {
  const ran = (member, text) => `\n> @shop/${member}@1.0.0 test\n> run\n\n${log(text, join(root, "libs", member))}`;

  const alone = read(log(name)).diagnostics.map(({ file }) => file);
  const both = read(ran("a", name) + ran("b", name)).diagnostics.map(({ file }) => file);

  expect(both).toEqual(["a", "b"].flatMap((member) => alone.map((file) => `libs/${member}/${file}`)));
});

test.each([
  ["pytest tests/test_cart.py", 6],
  ["pytest tests/test_cart.py::test_other", 0],
])("a clean `%s` resolves %i tests of that file", (command, count) => {
  const later = log("pytest-clean").replace("test_ok", "test_cart");

  expect(resolvedBy(log("pytest"), later, command, "passed")).toHaveLength(count);
});

test("causes are named", () => {
  const causes = (name) => registry(log(name)).book.error_groups.map(({ root_cause }) => root_cause);

  expect(causes("vitest")).toEqual([
    "Missing import `left-padd`",
    "TypeError: Cannot read properties of undefined (reading 'items') in src/cart.js",
    "cart > adds: AssertionError: expected 2 to be 3 // Object.is equality",
    "cart > subtracts: AssertionError: expected 2 to be 3 // Object.is equality",
  ]);
  expect(causes("node-spec")).toEqual(
    causes("node-tap").map((text) => text.replace("AssertionError", "$& [ERR_ASSERTION]")),
  );
  expect(causes("pytest")).toContain("KeyError: 'items' in shop/cart.py");
  expect(causes("go")).toContain("panic: runtime error: index out of range [0] with length 0 in price/price.go");
  expect(causes("eslint")).toContain("eslint: no-unused-vars");
});

test("a test that fails in another way is still the same error", () => {
  const merge = registry(log("pytest")).update(log("pytest-bare").replaceAll("KeyError", "OSError"));

  expect(merge).toMatchObject({ added: [], resolved: [] });
});

test.each(CLEAN)("a clean log of %s has passed, and resolves no compiler's error", (name) => {
  expect(read(log(`${name}-clean`))).toMatchObject({ ending: "passed", diagnostics: [] });
  expect(resolvedBy("a.ts(1,1): error TS2304: x", log(`${name}-clean`))).toEqual([]);
});

test.each([
  ["vitest", log("vitest-clean").replace("ok.test", "cart.test"), 4],
  ["jest", log("jest-clean").replace("ok.test", "cart.test"), 4],
  ["node-tap", log("node-clean").replaceAll("fine", "adds"), 3],
  ["pytest", log("pytest-clean").replace("test_ok", "test_cart"), 6],
  ["pytest", "..\n2 passed in 0.01s", 6],
  ["go", "ok  \texample.com/shop/cart\t0.006s", 4],
  ["go", log("go-clean").replaceAll("TestPasses", "TestAdds"), 1],
  ["cargo", log("cargo-clean").replace("passes", "adds"), 1],
  ["biome", log("biome-clean"), 9],
  ["ruff", log("ruff-clean"), 7],
  ["mypy", log("mypy-clean"), 4],
  [
    "eslint",
    `${root}/lint/a.js\n  3:1  error  Unexpected 'debugger' statement  no-debugger\n\n✖ 1 problem (1 error, 0 warnings)`,
    5,
  ],
  // Other tests ran, or none did.
  ["vitest", log("vitest-clean"), 0],
  ["jest", log("jest-clean"), 0],
  ["pytest", log("pytest-clean"), 0],
  ["pytest", log("pytest-collect"), 0],
  ["pytest", log("pytest-native"), 0],
  ["go", log("go-clean"), 0],
  ["go", "cart/cart.go:1:1: undefined: x\nFAIL\texample.com/shop/cart [build failed]", 0],
  ["cargo", log("cargo-clean"), 0],
  ["cargo", "error[E0425]: cannot find function `x` in this scope\n --> src/lib.rs:2:12", 0],
  ["vitest", "a.ts(1,1): error TS2304: x", 0],
  ["mypy", log("mypy-syntax"), 0],
])("case %#: of %s, a later log resolves what it ran", (name, later, count) => {
  expect(resolvedBy(log(name), later)).toHaveLength(count);
});

test("a test file that no longer loads resolves none of its tests", () => {
  const broken = log("jest")
    .replace(/^[\s\S]*?(?=PASS)/, "")
    .replaceAll("b.test", "cart.test")
    .replace("4 failed, ", "")
    .replace("3 failed", "2 failed");

  const { resolved } = registry(log("jest"), "jest").update(broken, "jest");
  expect(resolved.filter(({ test }) => test)).toEqual([]);
});

test.each([
  ["eslint . && vitest run", log("vitest"), 6],
  ["npm run check", `> eslint .\n\n> vitest run\n${log("vitest")}`, 6],
  ["vitest run && eslint .", log("vitest"), 0],
  ["eslint .; vitest run", `Oops! Something went wrong! :(\n${log("vitest")}`, 0],
  ["vitest run", log("vitest"), 0],
])("ESLint passes in silence only where `%s` has run it", (command, output, count) => {
  expect(resolvedBy(log("eslint"), output, command)).toHaveLength(count);
});

test("a suite whose hook fails resolves none of its tests", () => {
  const { update } = registry(plain("vitest-hooks").replace("> slow", "> db > a"), "vitest");

  expect(update(log("vitest-hooks"), "vitest").resolved).toEqual([]);
});

test("a Go test is resolved while others in its package fail, unless a panic kept it from running", () => {
  const { update } = registry(log("go"), "go test ./...");
  const fixed = log("go")
    .replace(/--- FAIL: TestAdds.*\n.*\n/, "")
    .replaceAll("TestFirst", "TestEarlier");

  expect(update(fixed, "go test ./...").resolved.map(nameOf)).toEqual(["cart/cart_test.go:6 TestAdds"]);
});

test("tsc's errors are resolved when only the tests after it fail", () => {
  const error = "a.ts(1,1): error TS2304: x";

  expect(resolvedBy(error, log("vitest"), "tsc && vitest run")).toHaveLength(1);
  expect(resolvedBy(error, log("vitest"), "vitest run && tsc")).toEqual([]);
});

test("lines of all the tools in any mixture are read without a fault", () => {
  const lines = fc.constantFrom(...NAMES.flatMap((name) => log(name).split("\n")));
  const property = fc.property(fc.array(lines, { size: "large" }), (mixture) => {
    const collector = new Collector(root);
    const stream = collector.open();
    stream.write(mixture.join("\n"));
    stream.end();

    for (const { file, line } of collector.report("log").diagnostics) expect(file && line >= 0).toBe(true);
  });

  fc.assert(property, { seed: 1, numRuns: 50 });
});
