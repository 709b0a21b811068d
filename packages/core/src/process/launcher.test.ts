import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { runProgram } from "./run.js";

test("a program that Windows has as a .cmd file starts by its plain name, and its arguments stay text", async () => {
  const cwd = mkdtempSync(join(tmpdir(), "idumb launcher-"));
  onTestFinished(() => rmSync(cwd, { recursive: true, force: true }));

  // npm is installed in this way, with one launcher for each system.
  writeFileSync(join(cwd, "tool.js"), "console.log(JSON.stringify(process.argv.slice(2)));");
  writeFileSync(join(cwd, "tool"), '#!/bin/sh\nexec node tool.js "$@"\n', { mode: 0o755 });
  writeFileSync(join(cwd, "tool.cmd"), "@node tool.js %*\r\n");

  const args = ["two words", "a & b", "$HOME"];
  const env = { PATH: `${cwd}${delimiter}${process.env.PATH}` };
  const { code, stdout } = await runProgram("tool", args, { cwd, env });

  expect(code).toBe(0);
  expect(JSON.parse(stdout)).toEqual(args);
});
