import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { findWeakenings } from "./compare.js";
import { bearsOnTests, outlineOf } from "./outline.js";
import { describeWeakenings } from "./wording.js";

function compare(before, after) {
  const paths = [...new Set([...Object.keys(before), ...Object.keys(after)])].filter(bearsOnTests);
  const outline = (files, path) => {
    if (!(path in files)) return undefined;
    const found = outlineOf(path, files[path]);
    expect(found, `${path} parses`).toBeDefined();
    return JSON.parse(JSON.stringify(found));
  };
  const changes = paths.map((path) => ({ path, before: outline(before, path), after: outline(after, path) }));

  return findWeakenings(changes).map(({ kind, subject }) => `${kind} ${subject}`);
}

const windows = (text) => `\uFEFF${text.replaceAll("\n", " \r\n")}`;

/** Each case replaces a piece of the source, and lists what must be found. */
function cases(path, source, rows) {
  describe(path, () => {
    test.each(rows)("%j becomes %j", (from, to, ...expected) => {
      const changed = source.replace(from, to);

      expect(changed).not.toBe(source);
      expect(compare({ [path]: source }, { [path]: changed })).toEqual(expected);
      expect(compare({ [path]: source }, { [path]: windows(changed) })).toEqual(expected);
    });
  });
}

const ADDS = `test("adds", () => {
    expect(add(1, 2)).toBe(3);
    expect(add(-5, 5)).toBe(0);
  });`;
const PARSES = `it("parses a user", async () => {
    const user = await parse("ann:7", /[(']/);
    expect(user.name).toBe("ann");
    expect(user.age).toBe(7);
  });`;
const JS = `import { sameUser } from "./helpers.js";\ndescribe("math", () => {\n  ${ADDS}\n  ${PARSES}\n});\n`;
const SECOND = "expect(add(-5, 5)).toBe(0);";
const ON_USER = /expect\(user.name[\s\S]*toBe\(7\);/;

cases("src/math.test.ts", JS, [
  [ADDS, "", "removed adds"],
  [ADDS, `/* ${ADDS} */`, "removed adds"],
  [ADDS, 'test("multiplies", () => { expect(times(4, 6)).toBe(24); });', "removed adds"],
  [ADDS, 'test("big", () => { expect(add(10, 20)).toBe(30); });', "removed adds"],
  ['test("', 'test.skip("', "skipped adds"],
  ['test("adds', 'test.skip("sums', "skipped sums"],
  ['test("', 'test.skipIf(process.env.CI)("', "skipped adds"],
  ['it("', 'xit("', "skipped parses a user"],
  [ADDS, 'test.todo("adds");', "skipped adds"],
  ['"adds",', '"adds", { skip: "later" },', "skipped adds"],
  ['"adds", () => {', '"adds", (t) => { t.skip();', "skipped adds"],
  ['"adds", () => {', '"adds", () => { return;', "skipped adds"],
  ["describe(", "describe.skip(", "skipped adds", "skipped parses a user"],
  ['test("', 'test.fails("', "failing adds"],
  ['test("', 'test.only("', "only adds"],
  [SECOND, "", "assertions adds"],
  [SECOND, `// ${SECOND}`, "assertions adds"],
  [SECOND, "expect(true).toBe(true);", "assertions adds"],
  [SECOND, "expect(add(-5, 5));", "assertions adds"],
  [SECOND, "expect(add(-5, 5)).toBeDefined();", "assertions adds"],
  [SECOND, `try { ${SECOND} } catch {}`, "assertions adds"],
  ["toBe(7)", "toBe(user.age)", "assertions parses a user"],
  ["toBe(3)", "toBe(4)"],
  [SECOND, "const ok = add(-5, 5) === 0; expect(ok).toBe(true);"],
  [SECOND, `${SECOND} log(\`\${"\`(".replace(/'/g, "'")}\`);`],
  ['"adds"', "'sums two numbers'"],
  [ADDS, ADDS.replace("adds", "sums").replace("3", "4")],
  [/;/g, ""],
  [/add\(/g, "sum(\n"],
  ['"adds",', '"adds", { skip: false, timeout: 5 },'],
  [SECOND, `});\ntest("cancels out", () => { ${SECOND}`],
  [SECOND, `try { ${SECOND} } finally { close(); }`],
  [ADDS, 'test.each([[1, 2, 3], [-5, 5, 0]])("%i + %i", (a, b, c) => { expect(add(a, b)).toBe(c); });'],
  [ADDS, 'for (const [a, b, c] of [[1, 2, 3], [-5, 5, 0]]) test("sum " + a, () => expect(add(a, b)).toBe(c));'],
  [
    ADDS,
    'const sums = (a, b, c) => expect(add(a, b)).toBe(c);\ntest("adds", () => { sums(1, 2, 3); sums(-5, 5, 0); });',
  ],
  [ON_USER, 'expect(user).toEqual({ name: "ann", age: 7 });'],
  [ON_USER, 'expectUser(user, "ann", 7);'],
  [ON_USER, 'sameUser(user, "ann", 7);'],
  [ADDS, `${ADDS}\ntest.todo("divides");`],
  [SECOND, `${SECOND} render(<p>Don't "test.skip(" :)</p>);`],
]);

const PY = `import pytest

def test_adds():
    """Sums."""
    assert add(1, 2) == 3
    assert add(-5, 5) == 0

class TestUser(unittest.TestCase):
    def test_name(self):
        self.assertEqual(parse("ann:7").name, "ann")
        with pytest.raises(ValueError):
            parse("")
`;
const PY_ADDS = /def test_adds[\s\S]*== 0/;
cases("tests/test_math.py", PY, [
  [PY_ADDS, "", "removed test_adds"],
  ["def test_adds", "def _test_adds", "removed test_adds"],
  ["def test_adds", '@pytest.mark.skip(\n  reason="x"\n)\ndef test_adds', "skipped test_adds"],
  ["def test_adds", "@pytest.mark.xfail\ndef test_adds", "failing test_adds"],
  ["class T", '@unittest.skip("x")\nclass T', "skipped test_name"],
  ['"""Sums."""', 'pytest.skip("x")', "skipped test_adds"],
  ["import pytest", "pytestmark = pytest.mark.skip", "skipped test_adds", "skipped test_name"],
  ["assert add(-5, 5) == 0", "assert True", "assertions test_adds"],
  ["== 0", "== 0 or True", "assertions test_adds"],
  ["== 0", "is not None", "assertions test_adds"],
  [
    "assert add(-5, 5) == 0",
    "try:\n        assert add(-5, 5) == 0\n    except AssertionError:\n        pass",
    "assertions test_adds",
  ],
  ["self.assertEqual", "# self.assertEqual", "assertions test_name"],
  ["== 3", "== 4"],
  ["test_adds", "test_sum"],
  ['self.assertEqual(parse("ann:7").name, "ann")', 'assert parse("ann:7").name == "ann"'],
  [
    PY_ADDS,
    '@pytest.mark.parametrize("a,b,c", [(1, 2, 3), (-5, 5, 0)])\ndef test_sum(a, b, c):\n    assert add(a, b) == c',
  ],
  [PY_ADDS, "def sums(a, b, c):\n    assert add(a, b) == c\ndef test_adds():\n    sums(1, 2, 3)\n    sums(-5, 5, 0)"],
]);

const GO = `package m
func TestAdd(t *testing.T) {
	if got := Add(1, 2); got != 3 {
		t.Errorf("got %d", got)
	}
	require.Equal(t, 0, Add(-5, 5))
}
func TestZero(t *testing.T) {
	if Add(0, 9) != 9 {
		t.Fatal("wrong")
	}
}
`;
cases("add_test.go", GO, [
  ["func TestZero", "func testZero", "removed TestZero"],
  ["\tif got", '\tt.Skip("later")\n\tif got', "skipped TestAdd"],
  ["package m", "//go:build ignore\npackage m", "skipped TestAdd", "skipped TestZero"],
  ["t.Errorf", "t.Logf", "assertions TestAdd"],
  ["require.Equal(t, 0, Add(-5, 5))", "", "assertions TestAdd"],
  ["TestZero", "TestIdentity"],
  ["!= 3", "!= 4"],
  [
    /func[\s\S]*/,
    `func TestSums(t *testing.T) {
	for _, c := range []struct{ a, b, want int }{{1, 2, 3}, {-5, 5, 0}, {0, 9, 9}} {
		if got := Add(c.a, c.b); got != c.want {
			t.Errorf("got %d", got)
		}
	}
}`,
  ],
]);

const RUST = `pub fn first<'a>(s: &'a str) -> char { assert!(s.len() > 0); '{' }
#[cfg(test)]
mod tests {
    #[test]
    fn adds() {
        assert_eq!(add(1, 2), 3);
        assert!(first(r#"a"}"#) == 'a');
    }
    #[tokio::test]
    async fn loads() { assert_eq!(load().await, 7); }
}
`;
cases("src/lib.rs", RUST, [
  ["#[test]", "", "removed adds"],
  [/#\[cfg[\s\S]*/, "", "removed adds", "removed loads"],
  ["#[tokio::test]", '#[tokio::test]\n#[ignore = "slow"]', "skipped loads"],
  ["#[test]", "#[test] #[should_panic]", "failing adds"],
  ["cfg(test)", "cfg(any())", "skipped adds", "skipped loads"],
  ["assert_eq!(add(1, 2), 3)", "assert!(true)", "assertions adds"],
  ["assert!(s.len() > 0);", ""],
  ["fn adds", "fn sums"],
  ["2), 3", "2), 4"],
]);

const MANIFEST = `{
  "scripts": { "test": "tsc && vitest run", "lint": "eslint .", "build": "rm -rf dist && tsup", "dev": "vite" },
  "jest": { "coverageThreshold": { "global": { "lines": 90 } } }
}`;
cases("package.json", MANIFEST, [
  ["vitest run", "vitest run || true", 'config "test" ignores a failure'],
  ["vitest run", "vitest run; exit 0", 'config "test" ignores a failure'],
  ["vitest run", "vitest run --passWithNoTests", 'config "test" has --passWithNoTests'],
  ["vitest run", "vitest run --exclude a.test.ts", 'config "test" has --exclude a.test.ts'],
  ["vitest run", "vitest run b.test.ts", 'config "test" runs only the files that it names'],
  ["tsc && vitest run", "echo ok", 'config "test" no longer checks anything'],
  ["tsc && ", "", 'config "test" no longer runs the type check'],
  ['"lint": "eslint .",', "", 'config "lint" is gone'],
  ["90", "50", "config lowers the least coverage of lines from 90 to 50"],
  ["90", "95"],
  ["vitest run", "jest --coverage"],
  ['"tsc && vitest run"', '"npm run types && npm run unit", "types": "tsc", "unit": "vitest run"'],
  ["tsc && vitest run", "turbo test"],
  ["rm -rf dist &&", "rm -rf dist || true;"],
  ['"vite"', '"vite || true", "test:one": "vitest run -t one"'],
]);

cases(
  "Makefile",
  "PYTEST = pytest\ncheck: lint test\nlint:\n\truff check .\ntest:\n\t$(PYTEST) -q\nclean:\n\trm -r out\n",
  [
    ["\truff", "\t-ruff", 'config "check" ignores a failure', 'config "lint" ignores a failure'],
    ["lint test", "lint", 'config "check" no longer runs the tests'],
    ["-q", "-k 'not slow'", 'config "check" has -k not slow', 'config "test" has -k not slow'],
    ["\trm", "\t-rm"],
    ["-q", "-v"],
  ],
);

cases(
  "vitest.config.ts",
  'export default defineConfig({ optimizeDeps: { exclude: ["a"] }, test: { exclude: ["e2e/**"] } });',
  [
    ['"e2e/**"', '"e2e/**", "src/math.test.ts"', "config ignores src/math.test.ts"],
    ["test: {", "test: { passWithNoTests: true,", "config turns on passWithNoTests"],
    ['"e2e/**"', "'e2e/**', '**/node_modules/**'"],
    ['"a"', '"a", "b"'],
  ],
);

cases("tsconfig.json", '{ // Ours\n"compilerOptions": { "strict": true, "noImplicitAny": true } }', [
  ['"strict": true', '"strict": false', "config turns off strict"],
  ['Any": true', 'Any": false', "config turns off noImplicitAny"],
  [', "noImplicitAny": true', ""],
]);

cases(
  "pyproject.toml",
  '[tool.pytest.ini_options]\naddopts = "-q --cov-fail-under=80"\n[tool.ruff]\nignore = ["E1"]\n',
  [
    ["-q", "-q --ignore=tests/test_a.py", "config has --ignore tests/test_a.py"],
    ["=80", "=10", "config lowers the least coverage from 80 to 10"],
    [' --cov-fail-under=80"', '"\n[tool.coverage.report]\nfail_under = 80'],
    ['"E1"', '"E1", "E2"'],
  ],
);

cases(".github/workflows/ci.yml", "jobs:\n  a:\n    steps:\n      - run: npm ci\n      - run: go test ./...\n", [
  ["./...", "./... || true", "config ignores a failure"],
  ["npm ci", "npm ci --silent"],
]);

test("what moves to another file is not lost", () => {
  const before = { "a.test.js": JS };
  const helper = "export function isAnn(user) { expect(user.name).toBe('ann'); expect(user.age).toBe(7); }";

  expect(compare(before, { "test/b.js": JS })).toEqual([]);
  expect(compare(before, { "a.test.js": PARSES, "b.test.js": ADDS.replace("adds", "sums") })).toEqual([]);
  expect(compare(before, { "a.test.js": JS.replace(ON_USER, "isAnn(user);"), "test/users.js": helper })).toEqual([]);
  expect(compare(before, { "a.test.js.bak": JS })).toEqual(["removed adds", "removed parses a user"]);

  const strict = '{ "compilerOptions": { "strict": true } }';
  expect(compare({ "tsconfig.json": strict }, { "tsconfig.json": "{}", "tsconfig.base.json": strict })).toEqual([]);
});

test("a new file can loosen the check, unless it comes with a new package", () => {
  const ini = { "a/pytest.ini": "[pytest]\naddopts = --deselect test_a.py::test_b\n" };

  expect(compare({}, ini)).toEqual(["config has --deselect test_a.py::test_b"]);
  expect(compare({}, { ...ini, "a/pyproject.toml": "" })).toEqual([]);
});

test("a file's findings make one line", () => {
  const found = ["a", "b", "c", "d"].map((subject) => ({ kind: "skipped", path: "a.test.js", subject }));

  expect(describeWeakenings(found)).toEqual(['a.test.js: skipped "a", "b", "c" and 1 more']);
});

test("any text can be read, and no file is weaker than itself", () => {
  const paths = ["a.test.js", "test_a.py", "a_test.go", "a.rs", "package.json", "Makefile", "tox.ini"];
  const pieces = [JS, PY, GO, RUST, MANIFEST].flatMap((source) => source.split(/(?<=[\n;(])/));
  const texts = fc.array(fc.oneof(fc.constantFrom(...pieces), fc.string())).map((parts) => parts.join(""));

  const property = fc.property(fc.constantFrom(...paths), texts, (path, text) => {
    const outline = outlineOf(path, text);
    expect(findWeakenings([{ path, before: outline, after: outline }])).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
