import { expect, test, vi } from "vitest";
import { judgeHost } from "./host.js";
import { checkLoaded, judgeAnswer } from "./loaded.js";

const answer = (ending, code, stdout, stderr = "") => ({ ending, code, stdout, stderr, output: stdout + stderr });

test.each([
  ["exited", 0, "1.19.5\r\n", "1.19.5", false, 1],
  ["exited", 0, "1.100.0", "tested on 1.19.5", false, 1],
  ["exited", 0, "1.9.9", "tested on", true, 1],
  ["exited", 0, "opencode v2.2.5\n", "2.2.5", false, 2],
  ["exited", 0, "opencode v2.10.0-beta.1", "tested on 2.2.5", false, 2],
  ["exited", 0, "opencode v2.0.1", "tested on 2.2.5", true, 2],
  ["exited", 0, "opencode v3.0.0", "1 and 2 only", true, undefined],
  ["exited", 0, "12.0.0", "1 and 2 only", true, undefined],
  ["exited", 0, "0.15.2", "1 and 2 only", true, undefined],
  ["exited", 0, "local, built with bun 1.20.0", "no version", true, undefined],
  ["exited", 1, "needs node 22.1.0", "no version", true, undefined],
  ["timeout", null, "", "no answer", true, undefined],
  ["missing", null, "", "PATH", true, undefined],
])("a host that %s with %s and %j", (ending, code, stdout, text, isFinding, expectedMajor) => {
  const { check, major } = judgeHost(answer(ending, code, stdout));

  expect(check.message).toContain(text);
  expect([check.fix !== undefined, major]).toEqual([isFinding, expectedMajor]);
});

test.each([
  [1, answer("exited", 0, 'noise\n{"command": {"idumb:status": {}}}'), "loads iDumb", false],
  [1, answer("exited", 0, '{"plugin": ["file:///idumb"]}'), "without iDumb", true],
  [1, answer("exited", 1, "", "Bad config"), "did not start: Bad config", true],
  [2, answer("exited", 0, '{"output":{"from":"file:///a%20b/dist/","root":"/p"}}'), "from /a b", false],
  [2, answer("exited", 1, '{"type":"rpc.unavailable"}'), "without iDumb", true],
  [2, answer("timeout", null, ""), "no answer", true],
])("OpenCode %i answers %j", (major, result, text, isFinding) => {
  const { message, fix } = judgeAnswer(major, result);
  expect([message, fix !== undefined]).toEqual([expect.stringContaining(text), isFinding]);
});

test("Loaded is a finding with no supported host, and under OPENCODE_PURE", async () => {
  vi.stubEnv("PATH", "").stubEnv("OPENCODE_PURE", "1");

  expect(await checkLoaded(undefined, ".")).toMatchObject({ fix: expect.stringContaining("OpenCode finding") });
  expect(await checkLoaded(1, ".")).toEqual({ message: expect.stringContaining("OPENCODE_PURE"), fix: "Unset it." });
  vi.unstubAllEnvs();
});
