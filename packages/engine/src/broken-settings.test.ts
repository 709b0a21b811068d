import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { codesOf, fakeProject, write } from "./testing/index.js";

const CONFIG = ".idumb/brain/config.json";
const agents = { docs: {}, coder: {} };

async function canWrite(project, agent) {
  const path = `${crypto.randomUUID()}.txt`;
  const turn = await (await project.session()).say("Go", { agent, replies: [write(path), "ok"] });

  if (!project.exists(path)) expect(codesOf(turn.results)).toEqual(["ROLE_DENIED"]);
  return project.exists(path);
}

test.each([
  ["a brace left open above", '{"gate": {"allowCommands": [],\n"roles": {"docs": "reader"}}'],
  ["a brace too many", '{"gate": {}},\r\n"roles": {"docs": "reader"}}'],
  ["single quotes", "{'roles': {'docs': 'Reader'}}"],
  ["no quotes", "{roles: {docs: reader}}"],
  ["no outer braces", '"roles": {"docs": "reader"}'],
  ["conflict markers", '{"roles": {\n<<<<<<< a\n"docs": "reader"\n=======\n"docs": "builder"\n>>>>>>> b\n}}'],
  ["a role in a comment", '{"roles": {"docs": "reader"\n// "coder": "reader"\n}'],
])("with %s in the settings, a reader stays one and other agents work on", async (_, text) => {
  const project = fakeProject({ agents, files: { [CONFIG]: text } });

  expect([await canWrite(project, "docs"), await canWrite(project, "coder")]).toEqual([false, true]);
  expect(project.toasts.join("\n")).toContain("config.json: Line");
});

test.each([
  ["too large", (project) => project.write(CONFIG, " ".repeat(1_000_001))],
  ["nested too deeply", (project) => project.write(CONFIG, "[".repeat(200_000))],
  ["a folder", (project) => mkdirSync(join(project.root, CONFIG), { recursive: true })],
])("settings that are %s leave only known builders free to write, until that is mended", async (_, damage) => {
  const project = fakeProject({ agents });
  damage(project);

  expect([await canWrite(project, "docs"), await canWrite(project, "build")]).toEqual([false, true]);
  expect(project.toasts.join("\n")).toContain("config.json: The file cannot be read");

  rmSync(join(project.root, CONFIG), { recursive: true });
  expect(await canWrite(project, "docs")).toBe(true);
});

test("the roles that were last read hold while the file cannot be read", async () => {
  const project = fakeProject({ agents, settings: { roles: { build: "reader", coder: "builder" } } });
  expect(await canWrite(project, "build")).toBe(false);

  project.write(CONFIG, " ".repeat(1_000_001));
  expect([await canWrite(project, "build"), await canWrite(project, "coder")]).toEqual([false, true]);
});
