import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { registerAgents } from "./agents.js";
import { agentsIn } from "./profiles.js";

const leanProject = mkdtempSync(join(tmpdir(), "idumb-agents-"));
writeFileSync(join(leanProject, "lakefile.toml"), "");
afterAll(() => rmSync(leanProject, { recursive: true }));

function registered(config = {}, root = join(leanProject, "plain")) {
  registerAgents(config, root);
  return config;
}
const plans = "*.opencode/specs/*/plans/*";

test("registers the agents with short descriptions and whole prompts", () => {
  const { agent } = registered({}, leanProject);
  expect(Object.keys(agent)).toHaveLength(9);
  expect(agent["idumb-error-diagnostics"].hidden).toBe(true);
  expect(Object.keys(registered().agent).join()).not.toContain("lean");
  for (const { description, prompt } of Object.values(agent)) {
    expect(description.length).toBeLessThanOrEqual(55);
    expect(prompt).toMatch(/## Inputs.*## Method.*## When to stop.*## Working with tools/s);
  }
  expect(agent["idumb-supreme-coordinator"].permission).toEqual({ edit: "deny", task: "allow", question: "allow" });
});

test.each([
  [{}, { edit: { "*": "deny", [plans]: "allow" }, task: "allow" }],
  [
    { edit: "ask", task: "deny" },
    { edit: { "*": "deny", [plans]: "ask" }, task: "deny" },
  ],
  [{ "*": "deny" }, { edit: "deny", task: "deny" }],
  [
    { "*": "ask", task: "allow" },
    { edit: { [plans]: "ask" }, task: "allow" },
  ],
  [
    { edit: { "*.md": "ask" }, "t*": { general: "deny" } },
    { edit: { [plans]: "ask" }, task: { general: "deny" } },
  ],
  [{ edit: { "*.env": "deny" } }, { edit: { [plans]: "allow", "*.env": "deny" } }],
])("does not loosen %j", (permission, want) => {
  expect(registered({ permission }).agent["idumb-planner"].permission).toMatchObject(want);
});

test.each([
  [{}, { "lake env lean*": "allow" }],
  [{ bash: "ask" }, { "lake env lean*": "ask" }],
  [{ "*": "deny" }, { "lake env lean*": "deny" }],
  [{ bash: { "lake *": "deny" } }, { "lake env lean*": "deny" }],
  [{ bash: { "rm *": "ask", "git *": "allow" } }, { "lake env lean*": "allow" }],
  [{ bash: { "*": "ask", "lake env lean *": "allow" } }, { "lake env lean *": "allow" }],
  [{ bash: { "*--run*": "deny", "*.lean": "ask" } }, { "lake env lean*": "ask", "*--run*": "deny" }],
])("names the Lean researcher's command under %j", (permission, want) => {
  expect(registered({ permission }, leanProject).agent["idumb-lean-research"].permission.bash).toEqual(want);
});

test("the user's keys win, and a second run changes nothing", () => {
  const config = registered({
    agent: {
      "idumb-builder": { model: "a/b", prompt: "", permission: { "*": "ask" } },
      "idumb-planner": { disable: true },
      "idumb-verifier": { prompt: "Mine" },
    },
  });
  expect(config.agent["idumb-builder"]).toMatchObject({ model: "a/b", prompt: expect.stringContaining("implement") });
  expect(Object.keys(config.agent["idumb-builder"].permission)).toEqual(["task", "*"]);
  const agents = agentsIn(config);
  expect(["idumb-builder", "idumb-planner", "build", "nobody"].filter(agents.has)).toEqual(["idumb-builder", "build"]);
  expect(agents.profileOf("idumb-verifier").prompt).toBe("Mine");
  const before = JSON.stringify(config);
  expect(JSON.stringify(registered(config))).toBe(before);
});
