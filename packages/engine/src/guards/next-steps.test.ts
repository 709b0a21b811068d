import { expect, test } from "vitest";
import { call, delegate, fakeProject, parallel, returns, shell, write } from "../testing/index.js";

/** Between them, these draw each of the gate's next steps. */
const ATTEMPTS = [
  write(".idumb/brain/config.json"),
  ...[
    "echo x > .idumb/brain/styles/a.md",
    "idumb anchor add x",
    "idumb task add x",
    "idumb style terse",
    "idumb errors --fix",
    "git clean -fdx",
    "rm -rf src",
    "touch a",
  ].map(shell),
];

const USES = {
  idumb_anchor: { action: "add", text: "A note" },
  idumb_todo: { action: "add", title: "A task" },
  idumb_style: { action: "set", name: "terse" },
};

async function strictSession() {
  const project = await fakeProject({
    settings: { governance: { level: "strict" }, roles: { lone: "coordinator" } },
    agents: { bare: { hasTool: () => false }, lone: { hasTool: () => false } },
  });
  const session = await project.session();
  await session.command("anchor", "Keep it short --local");

  return session;
}

const stepsIn = (results) => results.map((result) => result.match(/\nNext: (.*)/)?.[1] ?? "").join("\n");
const toolsIn = (steps) => [...new Set(steps.match(/idumb_\w+/g))].sort();

test.each([
  ["build", ["idumb_anchor", "idumb_style", "idumb_todo"], ["for editing", "Name the paths"]],
  ["idumb-supreme-coordinator", ["idumb_anchor", "idumb_style", "idumb_todo"], ["Delegate it"]],
  ["plan", ["idumb_anchor", "idumb_style"], []],
  ["explore", [], []],
  ["lone", [], []],
  ["bare", [], ["for editing", "Name the paths"]],
])("%s is pointed only to what it can use", async (agent, tools, ways) => {
  const session = await strictSession();
  const turn = await session.say("Go", { agent, replies: [parallel(...ATTEMPTS), "ok"] });
  const steps = stepsIn(turn.results);

  expect(toolsIn(steps)).toEqual(tools);
  expect(["for editing", "Name the paths", "Delegate it"].filter((way) => steps.includes(way))).toEqual(ways);

  const calls = tools.map((tool) => call(tool, USES[tool]));
  const followed = await session.say("Go on", { agent, replies: [...calls, "ok"] });
  expect(followed.results.join()).not.toContain("DENIED");
});

test("a subagent is not pointed to a tool that subagents lack, or to what a role above it forbids", async () => {
  const session = await (
    await fakeProject({ settings: { roles: { looker: "reader" } }, agents: { looker: {} } })
  ).session();
  const turn = await session.say("Go", {
    agent: "looker",
    replies: [delegate("idumb-planner", "Plan it"), "ok"],
    children: { "idumb-planner": [parallel(...ATTEMPTS), returns()] },
  });
  const steps = stepsIn(turn.child("idumb-planner").results);

  expect(toolsIn(steps)).toEqual(["idumb_anchor"]);
  expect(steps).not.toContain("Write under");
});
