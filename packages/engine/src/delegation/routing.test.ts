import { expect, test } from "vitest";
import { delegate, fakeSession, returns } from "../testing/index.js";

const files = {
  "lakefile.toml": 'name = "demo"\n',
  "TODO.md": [
    "### 1. Prove it\n- **Status**: [IN PROGRESS]\n- **Language**: Lean\n",
    "### 2. Write it up\n- **Status**: [IN PROGRESS]\n- **Language**: markdown\n",
  ].join("\n"),
};
const LEAD = "idumb-supreme-coordinator";

test.each([
  [LEAD, "idumb-builder", "Do task 1", "idumb-lean-implementation"],
  [LEAD, "idumb-research-synthesizer", "Find a lemma for task #1", "idumb-lean-research"],
  [LEAD, "idumb-builder", "Do task 2", "idumb-builder"],
  [LEAD, "general", "Do task 1", "idumb-lean-implementation"],
  [LEAD, "explore", "Look at task 1", "explore"],
  ["build", "idumb-builder", "Do task 1", "idumb-builder"],
])("when %s asks %s to '%s', %s runs", async (agent, asked, prompt, target) => {
  const session = await fakeSession({ files });
  const turn = await session.say("Go", {
    agent,
    replies: [delegate(asked, prompt)],
    children: { [target]: returns() },
  });

  expect([...turn.children.keys()]).toEqual([target]);
  expect(await session.project.delegations()).toMatchObject([{ target, status: "success" }]);
});

test("a Lean task stays with the generic agent when the Lean one is disabled", async () => {
  const session = await fakeSession({ files });
  session.project.agents.delete("idumb-lean-implementation");

  const turn = await session.say("Go", { agent: LEAD, replies: [delegate("idumb-builder", "Do task 1")] });
  expect([...turn.children.keys()]).toEqual(["idumb-builder"]);
});
