import { join } from "node:path";
import type { Check, ProjectCheck } from "./check.js";
import { find, has, read } from "./files.js";

const PYTEST_FILES = ["pytest.ini", "conftest.py", "tests/conftest.py", "test/conftest.py"];
const PYTEST_MENTIONS = ["pyproject.toml", "setup.cfg", "tox.ini", "requirements.txt", "requirements-dev.txt"];
const ENVIRONMENTS = [".venv", "venv", "env"];
const TEST_FILES = "{test_*,*_test}.py";
const MAX_SAMPLED = 20;

export function pythonTests(root: string, folder: string): ProjectCheck[] {
  const path = join(root, folder);

  const isUsed =
    PYTEST_FILES.some((file) => has(path, file)) ||
    PYTEST_MENTIONS.some((file) => /\bpytest\b/i.test(read(path, file).replace(/#.*/g, ""))) ||
    holdsPytestTests(path);

  return isUsed ? [{ ...pytestFor(root, path), folder }] : [];
}

/** pytest fails when it finds no test, and a project may list it long before it has one. */
export function hasPythonTestFiles(path: string): boolean {
  return find(path, [`**/${TEST_FILES}`]).length > 0;
}

function pytestFor(root: string, path: string): Check {
  const inEnvironments = ENVIRONMENTS.flatMap((name) => [`${name}/bin/pytest`, `${name}/Scripts/pytest.exe`]);

  for (const folder of [path, root]) {
    const local = inEnvironments.find((file) => has(folder, file));
    if (local) return { program: join(folder, local), args: [] };
  }

  if (has(path, "uv.lock")) return { program: "uv", args: ["run", "pytest"] };
  if (has(path, "poetry.lock")) return { program: "poetry", args: ["run", "pytest"] };
  return { program: "pytest", args: [] };
}

/** unittest names its files the same way, but keeps its tests in classes. */
function holdsPytestTests(path: string): boolean {
  return ["", "tests", "test"].some((name) => {
    const folder = join(path, name);
    const files = find(folder, [TEST_FILES]).slice(0, MAX_SAMPLED);

    return files.some((file) => /^(import pytest|from pytest|def test_)/m.test(read(folder, file)));
  });
}
