import { join, posix } from "node:path";
import type { Check, ProjectCheck } from "./check.js";
import { find, has } from "./files.js";
import { javascriptBuild, javascriptTests } from "./javascript.js";
import { hasPythonTestFiles, pythonTests } from "./python.js";
import { goTests, leanBuild, rustTests } from "./toolchains.js";

const LANGUAGES = [javascriptTests, rustTests, goTests, leanBuild, pythonTests];
const PART_MANIFESTS = "*/{package.json,Cargo.toml,go.mod,go.work,pyproject.toml,pytest.ini,requirements.txt}";
const NOT_A_PART =
  /^(docs?|examples?|samples?|demos?|templates?|fixtures?|testdata|third[-_]party|external|deps|dist|build|out|tmp)$/i;

/**
 * The commands that tell whether the project works: the tests of each of its languages, or else a script that builds.
 * A language with no tests at the root is looked for one folder down, as in `backend/`.
 */
export function detectChecks(root: string): ProjectCheck[] {
  const parts = partsOf(root);

  const found = LANGUAGES.map((testsIn) => {
    const atRoot = testsIn(root, ".");
    return { testsIn, checks: atRoot.length > 0 ? atRoot : parts.flatMap((part) => testsIn(root, part)) };
  });

  const tests = found.flatMap(({ testsIn, checks }) =>
    checks.filter(({ folder }) => testsIn !== pythonTests || hasPythonTestFiles(join(root, folder))),
  );
  if (tests.some(({ folder }) => folder === ".")) return tests;

  // Test files may have names of the project's own choosing, so a root with nothing else still gets its pytest.
  const pytest = tests.length === 0 ? pythonTests(root, ".") : [];
  return pytest.length > 0 ? pytest : [...tests, ...javascriptBuild(root)];
}

/** The first of the project's checks that runs at its root. */
export function detectCheck(root: string): Check | undefined {
  const check = detectChecks(root).find(({ folder }) => folder === ".");

  return check && { program: check.program, args: check.args };
}

/** The root's subfolders that are projects of their own. A submodule is someone else's. */
function partsOf(root: string): string[] {
  const folders = new Set(find(root, [PART_MANIFESTS]).map((manifest) => posix.dirname(manifest)));

  return [...folders].filter((folder) => !NOT_A_PART.test(folder) && !has(join(root, folder), ".git"));
}
