import { settingsJsonSchema, Workspace } from "@idumb/core";
import { GROUPS, Input, server } from "@idumb/plugin";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { groupFacts, helpFacts, jsonFacts, schemaFacts, serverFacts } from "./facts.js";
import released from "./facts.json" with { type: "json" };
import { ScratchProject } from "./scratch.js";

const lost = (before, now) => before.filter((fact) => !now.includes(fact));

function scratchProject() {
  const project = new ScratchProject();
  onTestFinished(() => project.remove());
  return project;
}

describe("the CLI", () => {
  const project = new ScratchProject();
  afterAll(() => project.remove());

  test.each(Object.entries(released.help))("%s keeps its arguments and flags", (command, facts) => {
    const now = helpFacts(project, command);
    // An argument may become optional.
    const asRequired = now.map((fact) => fact.replace(/^\[(.*)\]$/, "<$1>"));

    expect(lost(facts, [...now, ...asRequired])).toEqual([]);
  });

  test("keeps the exit code and the JSON keys of each command", () => {
    // The commands run in order, since some work on what an earlier one added.
    for (const { args, facts } of released.json) {
      expect.soft(lost(facts, jsonFacts(project, args)), args.join(" ")).toEqual([]);
    }
  });
});

test("the settings keep their keys, defaults and choices", () => {
  expect(lost(released.settings, schemaFacts(settingsJsonSchema()))).toEqual([]);
});

test("OpenCode 1 gets the same tools, slash commands and agents", async () => {
  expect(lost(released.server, await serverFacts(server, scratchProject().root))).toEqual([]);
});

test("GROUPS keeps its commands, arguments and options", () => {
  expect(lost(released.groups, groupFacts(GROUPS))).toEqual([]);
});

test.each([
  ["cli", "user", "idumb anchor remove"],
  ["slash", "user", "/idumb:anchor remove"],
  ["tool", "agent", "Pinned"],
])("a command of GROUPS run at the door %s speaks for the %s", async (door, author, text) => {
  const add = GROUPS.flatMap(({ commands }) => commands).find(({ name }) => name === "anchor add");
  const context = { workspace: new Workspace(scratchProject().root), door, lineage: ["ses_new"] };

  const outcome = await add.run(new Input({ text: "Keep it short" }), context);

  expect(outcome).toMatchObject({ text: expect.stringContaining(text), data: { content: "Keep it short", author } });
});
