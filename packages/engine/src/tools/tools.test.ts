import { expect, test } from "vitest";
import { DECLINED, fakeProject, fakeSession } from "../testing/index.js";
import { TOOLS } from "./index.js";

/** Gives a function that calls one tool, and gives its result. */
async function toolIn(name, options) {
  const session = await fakeSession(options);
  return { session, use: async (input, more) => (await session.call(name, input, more)).text };
}

test("each tool needs only its action, and all five fit in 3,000 characters", () => {
  const described = TOOLS.map((tool) => ({
    name: tool.name,
    description: tool.description,
    input: tool.jsonSchema,
  }));

  expect(described.map(({ input }) => input.required)).toEqual(Array(5).fill(["action"]));
  expect(described.find(({ name }) => name === "idumb_style").input).toEqual({
    type: "object",
    properties: { action: { type: "string", enum: ["list", "set", "info", "reset"] }, name: { type: "string" } },
    required: ["action"],
  });
  expect(JSON.stringify(described).length).toBeLessThan(3000);
});

test("idumb_errors is offered only where there is a build", () => {
  const offeredIn = ({ engine }) => TOOLS.filter((tool) => tool.isUseful(engine.workspace)).map(({ name }) => name);

  expect(offeredIn(fakeProject())).toEqual(["idumb_style", "idumb_anchor", "idumb_todo", "idumb_state"]);
  expect(offeredIn(fakeProject({ files: { "tsconfig.json": {} } }))).toContain("idumb_errors");
});

test.each([
  ["idumb_anchor", { action: "remove", id: "" }, /needs "id"/],
  ["idumb_errors", { action: "plan", group: null }, /needs "group"/],
  ["idumb_state", { action: "recall", id: "prt_9" }, /no output "prt_9"/],
  ["idumb_style", { action: "paint" }, /^Invalid argument action/],
  ["idumb_todo", { action: "set", number: 1, status: "sleepy" }, /^Invalid argument status/],
])("%s says what is wrong with %j", async (name, input, message) => {
  const { use, session } = await toolIn(name);

  expect(await use(input)).toMatch(message);
  expect(session.project.toasts).toEqual([]);
});

test("idumb_anchor adds, lists, confirms and removes the agent's own note", async () => {
  const { use } = await toolIn("idumb_anchor");
  const [id] = /a_\w+/.exec(await use({ action: "add", text: "Uses port 81", topic: null, reason: "" }));

  expect(await use({ action: "list" })).toContain("Uses port 81");
  expect(await use({ action: "confirm", id })).toMatch(/^Confirmed/);
  await use({ action: "remove", id });
  expect(await use({ action: "list" })).not.toContain("Uses port 81");
});

test("idumb_anchor does not ask the user about a pin that would change nothing", async () => {
  const { use, session } = await toolIn("idumb_anchor");
  await session.command("anchor", "Shared fact");

  expect(await use({ action: "add", text: "Shared fact", scope: "project" })).toMatch(/already/i);
  expect(await use({ action: "add", text: "New fact", scope: "project" })).toBe(DECLINED);
});

test("idumb_style lists, describes, sets and resets", async () => {
  const { use } = await toolIn("idumb_style");

  expect(await use({ action: "info", name: "learning" })).toMatch(/^learning/);
  await use({ action: "set", name: "terse" });
  expect(await use({ action: "list" })).toContain("* terse");
  await use({ action: "reset" });
  expect(await use({ action: "list" })).toContain("* default");
});

test("idumb_todo adds, lists and shows tasks, and knows which can start", async () => {
  const { use } = await toolIn("idumb_todo");
  await use({ action: "add", title: "First" });
  await use({ action: "add", title: "Second", depends: 1, priority: "high" });

  expect(await use({ action: "list" })).toMatch(/First[\s\S]*Second/);
  expect(await use({ action: "ready" })).not.toContain("Second");
  expect(await use({ action: "show", number: 2 })).toMatch(/Second[\s\S]*high/i);
  expect(await use({ action: "show", number: 9 })).toMatch(/^TASK_NOT_FOUND/);

  await use({ action: "set", number: 1, status: "in progress" });
  await use({ action: "set", number: 1, status: "done" });
  expect(await use({ action: "ready" }, { agent: "explore" })).toContain("Second");
});

test("idumb_state gives the status, the score and the findings, and saves a checkpoint", async () => {
  const { use, session } = await toolIn("idumb_state");
  await session.command("anchor", "Never push");

  expect(await use({ action: "status" })).toMatch(/Anchors: +1\n/);
  expect(await use({ action: "score" })).toMatch(/^Score: 0/);
  expect(await use({ action: "checkpoint" })).toMatch(/^Saved checkpoint 1/);
  session.project.write("TODO.md", "### 1. Orphan\n- **Status**: [NOT STARTED]\n- **Parent**: 9\n");
  expect(await use({ action: "validate" })).toContain("BROKEN_LINK");
});
