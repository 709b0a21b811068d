import { expect, test } from "vitest";
import { runProgram, runShell } from "./run.js";
import { isRunning } from "./status.js";

const cwd = process.cwd();

test("passes input and variables, and keeps the end of the output", async () => {
  const result = await runShell("cat; printf $WORD >&2; exit 3", {
    cwd,
    input: "abcdef",
    env: { WORD: "w" },
    maxChars: 2,
  });
  expect(result).toMatchObject({ code: 3, stdout: "ef", stderr: "w", ending: "exited" });
});

test.each(["./absent", "a\0b"])("%j cannot start", async (program) => {
  expect(await runProgram(program, [], { cwd })).toMatchObject({ code: null, ending: "missing" });
});

test("stops a program that ignores TERM", async () => {
  const stop = new AbortController();
  const options = { cwd, signal: stop.signal, onOutput: () => stop.abort() };
  const { ending, stdout } = await runShell("trap '' TERM; echo $$; exec sleep 30", options);

  expect(ending).toBe("aborted");
  await expect.poll(() => isRunning(Number.parseInt(stdout, 10)), { timeout: 3000 }).toBe(false);
});

test("times out", async () => {
  expect((await runShell("sleep 30", { cwd, timeoutMs: 10 })).ending).toBe("timeout");
});

test("returns while a grandchild holds the pipes", async () => {
  const { stdout } = await runShell("sleep 30 & echo $!", { cwd });
  expect(process.kill(Number.parseInt(stdout, 10))).toBe(true);
});
