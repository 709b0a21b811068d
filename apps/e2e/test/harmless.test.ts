import { expect, test } from "vitest";
import { bash, call, useHost } from "../src/harness/index.js";

const host = useHost();

test("with no settings, iDumb adds at most 3,000 characters, and leaves no trace", async () => {
  const sizes = [];
  for (const idumb of [false, true]) {
    const project = await host.project({ idumb, files: { "tsconfig.json": {} } });
    const session = await project.session();
    const turn = await session.say("Hello", { replies: [bash("echo hi"), "done"] });
    sizes.push(JSON.stringify(turn.first.body).replaceAll(project.root, "").length);
    await session.compact();
    await session.command("idumb:anchor", "list");
    expect(turn.results).toEqual(["hi\n"]);
    expect(project.git("status", "--porcelain")).toBe("");
    expect(project.toasts).toEqual([]);
  }
  expect(sizes[1] - sizes[0]).toBeGreaterThan(0);
  expect(sizes[1] - sizes[0]).toBeLessThanOrEqual(3000);
  expect(host.output).not.toMatch(/idumb|Answered/i);
});

test("the model is sent each tool's arguments as iDumb describes them", async () => {
  const project = await host.project({ files: { "tsconfig.json": {} } });
  const { tools } = (await (await project.session()).say("Hello")).first.body;
  const own = tools.map((tool) => tool.function).filter(({ name }) => name.startsWith("idumb_"));
  expect(own.map(({ parameters }) => parameters.required)).toEqual(Array(5).fill(["action"]));
  expect(own.find(({ name }) => name === "idumb_style").parameters).toEqual({
    type: "object",
    properties: { action: { type: "string", enum: ["list", "set", "info", "reset"] }, name: { type: "string" } },
    required: ["action"],
  });
});

test("a bad setting is reported once by name, and the turn goes on", async () => {
  const project = await host.project({ settings: { anchors: { budgetChars: "lots" } } });
  await project.cli("anchor", "add", "Never push");
  const session = await project.session();
  await session.say("One");
  expect((await session.say("Two")).first.system).toContain("Never push");
  await project.toast("anchors.budgetChars");
  expect(project.toasts).toHaveLength(1);
});

test("a damaged anchors file is set aside and restored, and a newer one is left alone", async () => {
  const project = await host.project();
  await project.cli("anchor", "add", "Never push");
  project.write(".idumb/brain/anchors.json", "{ broken");
  const session = await project.session();
  expect((await session.say("One")).first.system).toContain("Never push");
  await project.toast("anchors.json");

  const newer = '{"version": 99, "anchors": []}';
  project.write(".idumb/brain/anchors.json", newer);
  expect((await session.say("Two")).error).toBeUndefined();
  await project.toast(/newer/);
  await session.command("idumb:anchor", "Another");
  expect(project.read(".idumb/brain/anchors.json")).toBe(newer);
});

test("when nothing can be stored, the fault is toasted once and the rules are still sent", async () => {
  const files = { ".idumb/brain/anchors.json": '{"anchors": [{"content": "Never push"}]}', ".idumb/sessions": "" };
  const project = await host.project({ files });
  const session = await project.session();
  const turn = await session.say("Go", { replies: [call("idumb_anchor", { action: 5 }), bash("echo hi"), "done"] });
  expect(turn.results).toEqual([expect.stringContaining("Invalid argument action"), "hi\n"]);
  expect(turn.last.system).toContain("Never push");
  await project.toast(".idumb");
  expect(new Set(project.toasts.map(({ message }) => message)).size).toBe(project.toasts.length);
});
