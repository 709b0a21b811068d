import { expect, test } from "vitest";
import { isSourceFile } from "./source-files.js";

test.each([
  "src/a.ts",
  "package.json",
  "Makefile",
  "src/license.py",
  "docs/conf.py",
  "CMakeLists.txt",
  "requirements-dev.txt",
  "pkg/testdata/expected.md",
  "src/coverage/report.ts",
])("%s is source", (path) => expect(isSourceFile(path)).toBe(true));

test.each([
  "README.MD",
  "TODO.md",
  "docs/a.png",
  "LICENSE-MIT",
  ".gitignore",
  ".idumb/config.json",
  "a/__pycache__/b.pyc",
  "test.log",
  "/tmp/try.py",
  "C:/Temp/try.py",
  ...["fix.patch", "a.js.bak", ".env.example"],
])("%s is no source", (path) => expect(isSourceFile(path)).toBe(false));
