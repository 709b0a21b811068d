import { expect, test } from "vitest";
import { judgeHost } from "./programs.js";

test.each([
  ["exited", 0, "1.19.5\r\n", "1.19.5", false],
  ["exited", 0, "1.100.0", "tested on", false],
  ["exited", 0, "1.9.9", "tested on", true],
  ["exited", 1, "needs node 22.1.0", "no version", true],
  ["timeout", null, "", "no answer", true],
  ["missing", null, "", "PATH", true],
] as const)("a host that %s with %s and %j", (ending, code, stdout, text, isFinding) => {
  const { message, fix } = judgeHost({ ending, code, stdout, output: stdout, stderr: "" });
  expect([message, fix !== undefined]).toEqual([expect.stringContaining(text), isFinding]);
});
