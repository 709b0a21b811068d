import { expect, test } from "vitest";
import { isOwnAgent, registerAgents } from "./index.js";

function registered(config = {}) {
  registerAgents(config);
  return config;
}
const plans = "*.opencode/specs/*/plans/*";

test("registers six agents with short descriptions and whole prompts", () => {
  const { agent } = registered();
  expect(Object.keys(agent)).toHaveLength(6);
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
  const names = ["idumb-builder", "idumb-planner", "idumb-verifier", "build"];
  expect(names.filter((name) => isOwnAgent(name, config))).toEqual(["idumb-builder"]);
  const before = JSON.stringify(config);
  expect(JSON.stringify(registered(config))).toBe(before);
});
