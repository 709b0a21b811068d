import { expect, test } from "vitest";
import { bash, useHost, write } from "../src/harness/index.js";

const host = useHost();

test("a turn that changed files gets one receipt, which the model never sees and which outlasts opencode run", async () => {
  const project = await host.project({
    files: { "a.js": "good", "package.json": { scripts: { test: "grep -q good a.js" } } },
  });
  const session = await project.session();

  const turn = await session.say("Change it", { replies: [write("a.js", "bad"), bash("npm test"), "It fails now."] });
  await project.toast("Changed 1 file: a.js. Last check: npm test failed; nothing changed after it.");
  const talk = await session.say("Thanks");
  expect([turn.requests.length, talk.requests.length, project.toasts.length]).toEqual([3, 1, 1]);
  expect(talk.last.text + JSON.stringify(await session.messages())).not.toContain("Last check");

  await session.command("idumb:report", "");
  expect((await session.notices()).at(-1)).toContain("Ran npm test: failed");

  await project.run(["Mend it"], { replies: [write("a.js", "good"), bash("npm test"), write("b.js"), "Mended."] });
  const report = JSON.parse((await project.cli("report", "--json")).stdout);
  expect(report).toMatchObject({
    title: expect.stringContaining("Mend it"),
    receipts: [{ changed: { first: ["a.js", "b.js"] }, check: { result: "passed", changedAfter: 1 } }],
  });
  expect(project.read(`.idumb/sessions/${report.session}/receipts.jsonl`)).toContain("b.js");
});
