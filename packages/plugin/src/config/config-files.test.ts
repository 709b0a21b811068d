import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { matchesWildcard } from "@idumb/enforcement";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { readHostConfig } from "./config-files.js";
import { permissionMapOf, rulesOf } from "./permission-lists.js";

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

const rule = (action, resource, effect) => ({ action, resource, effect });

test("reads OpenCode 2's agents and permission lists, from JSON and from agent files", () => {
  const config = read({
    "p/opencode.json": JSON.stringify({
      permissions: [rule("shell", "git push *", "deny")],
      agents: {
        critic: { system: "Review.", permissions: [rule("edit", "*", "deny"), rule("subagent", "explore", "allow")] },
        off: { disabled: true },
      },
    }),
    "p/.opencode/agents/scribe.md":
      '---\r\nmode: subagent\r\npermissions:\r\n  - { action: edit, resource: "*", effect: deny }\r\n' +
      "  - { action: edit, resource: docs/*, effect: allow }\r\n---\r\nWrite docs.",
  });

  expect(config).toEqual({
    permission: { bash: { "git push *": "deny" } },
    agent: {
      critic: { prompt: "Review.", options: {}, permission: { edit: "deny", task: { explore: "allow" } } },
      off: { disable: true, options: {}, permission: {} },
      scribe: {
        mode: "subagent",
        prompt: "Write docs.",
        options: {},
        permission: { edit: { "*": "deny", "docs/*": "allow" } },
      },
    },
    problems: [],
  });
});

test("a stronger file's list comes after a weaker file's rules", () => {
  const { agent } = read({
    "opencode/opencode.json": JSON.stringify({
      agent: { a: { permission: { edit: { "*": "ask", "x/*": "allow" } } } },
    }),
    "p/opencode.json": JSON.stringify({ agents: { a: { permissions: [rule("*", "*", "deny")] } } }),
  });
  expect(agent.a.permission).toEqual({ "*": "deny", edit: "deny" });
});

test.each([
  [{ edit: "deny" }, "must be a list"],
  [[rule("edit", "*", "deny"), rule("edit", "*", "never")], "Rule 2"],
  [[{ action: "edit", effect: "deny" }], "Rule 1"],
])("the bad list %j is named", (permissions, problem) => {
  expect(read({ "p/opencode.json": JSON.stringify({ permissions }) }).problems).toEqual([
    expect.stringContaining(problem),
  ]);
});

test("a list and its map decide alike", () => {
  const anyRule = fc.record({
    action: fc.constantFrom("*", "edit", "bash"),
    resource: fc.constantFrom("*", "a*", "ab", "b"),
    effect: fc.constantFrom("allow", "ask", "deny"),
  });
  const call = fc.tuple(fc.constantFrom("edit", "bash", "read"), fc.constantFrom("ab", "ac", "b", "c"));
  const decide = (rules, [action, resource]) =>
    rules.findLast((one) => matchesWildcard(action, one.action) && matchesWildcard(resource, one.resource))?.effect;

  const property = fc.property(fc.array(anyRule), call, (rules, made) => {
    expect(decide(rulesOf(permissionMapOf(rules)), made)).toBe(decide(rules, made));
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
