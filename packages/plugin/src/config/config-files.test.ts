import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { readHostConfig } from "./config-files.js";

function read(files) {
  const home = mkdtempSync(join(tmpdir(), "idumb-config-"));
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(home, { recursive: true });
  });
  for (const name of Object.keys(process.env)) if (name.startsWith("OPENCODE_")) vi.stubEnv(name, "");
  for (const name of ["HOME", "USERPROFILE", "XDG_CONFIG_HOME"]) vi.stubEnv(name, home);
  vi.stubEnv("OPENCODE_CONFIG", join(home, "custom.json"));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), text);
  }
  const problems = [];
  return { ...readHostConfig(join(home, "p"), join(home, "p/sub"), (text) => problems.push(text)), problems };
}

const order = [
  "opencode/opencode.json",
  "custom.json",
  "p/opencode.json",
  "p/opencode.jsonc",
  "p/sub/opencode.json",
  "p/sub/.opencode/opencode.json",
  "p/.opencode/opencode.json",
];
test.each(order)("%s wins over those before it", (last) => {
  const files = order
    .slice(0, order.indexOf(last) + 1)
    .map((path) => [path, JSON.stringify({ agent: { a: { model: path } } })]);
  expect(read(Object.fromEntries(files)).agent.a.model).toBe(last);
});

test("turns legacy tools and string permissions into rules", () => {
  expect(
    read({
      "p/opencode.jsonc":
        '\uFEFF{"$schema": "a://b", // note\r\n"tools": {"patch": false,}, /* x */ "permission": "ask",}',
      "p/.opencode/agents/team/a.md":
        "---\ntools:\n  write: false\n  bash: false\npermission:\n  bash: ask\nx: 1\n---\nHi\n",
    }),
  ).toMatchObject({
    permission: { edit: "deny", "*": "ask" },
    agent: { "team/a": { prompt: "Hi", options: { x: 1 }, permission: { edit: "deny", bash: "ask" } } },
    problems: [],
  });
});

test("a bad file is named and hides no other", () => {
  const { agent, problems } = read({
    "p/opencode.json": "{",
    "p/.opencode/agent/bad.md": "---\npermission:\n  edit: never\n---\n",
    "p/.opencode/agent/good.md": "Hi",
  });
  expect(Object.keys(agent)).toEqual(["good"]);
  expect(problems).toEqual([expect.stringContaining("opencode.json"), expect.stringContaining("bad.md")]);
});
