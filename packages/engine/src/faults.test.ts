import { exportSchema } from "@idumb/core";
import { expect, test, vi } from "vitest";
import { BASE_PROMPT, call, fakeProject, fakeSession, shell } from "./testing/index.js";

test("with no settings, iDumb adds nothing to a request, and leaves no trace", async () => {
  const session = await fakeSession();
  const turn = await session.say("Hello", { replies: [shell("echo hi"), "done"] });
  await session.compact();
  await session.command("anchor", "list");

  expect(turn.last.text).toBe(`${BASE_PROMPT}\nHello\nhi\n`);
  expect(session.project.git("status", "--porcelain")).toBe("");
  expect(session.project.toasts).toEqual([]);
});

test("a bad setting is reported once by name, and the turn goes on", async () => {
  const project = fakeProject({ settings: { anchors: { budgetChars: "lots" } } });
  await project.cli("anchor", "add Never push");
  const session = await project.session();
  await session.say("One");
  expect((await session.say("Two")).first.system).toContain("Never push");
  expect(project.toasts.join("\n")).toContain("anchors.budgetChars");
  expect(project.toasts).toHaveLength(1);
});

test("a damaged anchors file still holds its rules, and it and a newer one are left alone", async () => {
  const project = fakeProject();
  await project.cli("anchor", "add Never push");
  project.write(".idumb/brain/anchors.json", "{ broken");
  const session = await project.session();
  expect((await session.say("One")).first.system).toContain("Never push");
  expect(project.toasts.join("\n")).toContain("anchors.json");
  expect(project.read(".idumb/brain/anchors.json")).toBe("{ broken");

  const newer = '{"version": 99, "anchors": []}';
  project.write(".idumb/brain/anchors.json", newer);
  expect((await session.say("Two")).error).toBeUndefined();
  expect(project.toasts.join("\n")).toMatch(/newer/);
  await session.command("anchor", "Another");
  expect(project.read(".idumb/brain/anchors.json")).toBe(newer);
});

test("when nothing can be stored, the fault is toasted once and the rules are still sent", async () => {
  const files = { ".idumb/brain/anchors.json": '{"anchors": [{"content": "Never push"}]}', ".idumb/sessions": "" };
  const project = fakeProject({ files });
  const session = await project.session();
  const turn = await session.say("Go", { replies: [call("idumb_anchor", { action: 5 }), shell("echo hi"), "done"] });
  expect(turn.results).toEqual([expect.stringContaining("Invalid argument action"), "hi\n"]);
  expect(turn.last.system).toContain("Never push");
  expect(project.toasts.join("\n")).toContain(".idumb");
  expect(new Set(project.toasts).size).toBe(project.toasts.length);
});

test("a new session reports a planted fault once, and a turn leaves a valid export", async () => {
  const project = fakeProject({
    files: { "TODO.md": "### 1. Orphan\n- **Status**: [NOT STARTED]\n- **Parent**: 9\n" },
  });
  await project.session();
  expect(project.toasts.join("\n")).toMatch(/idumb validate/);
  expect(await project.cli("validate")).toMatchObject({
    isFinding: true,
    text: expect.stringContaining("BROKEN_LINK"),
  });
  await (await project.session()).say("Hello");
  expect(project.toasts).toHaveLength(1);

  const secret = "ghp_abcdefghijklmnopqrstuvwxyz0123456789";
  const turn = await (await project.session()).say("Go", { agent: "plan", replies: [shell(`touch ${secret}`), "ok"] });
  const text = project.read(`.idumb/sessions/${turn.first.session}/export.json`);
  expect(exportSchema.parse(JSON.parse(text)).refusals).toMatchObject([{ code: "ROLE_DENIED" }]);
  expect(text).not.toContain(secret);
});

test("a fault in a command is its answer, and is logged with its stack", async () => {
  const session = await fakeSession();
  const { project } = session;
  vi.spyOn(project.host, "history").mockRejectedValue(new Error("The host is away"));

  await session.command("rewind", "save");
  await session.command("rewind", "save");
  await project.engine.faults.settle();

  expect(session.notices).toEqual(["The host is away", "The host is away"]);
  expect(project.toasts).toEqual([expect.stringContaining("The host is away")]);
  expect(project.read(".idumb/logs/idumb.log")).toMatch(/The host is away[\s\S]*faults\.test\.ts/);
});

test("two projects in one process keep apart, though their sessions have the same id", async () => {
  const [one, other] = [await fakeSession(), await fakeSession()];
  await one.command("anchor", '--session No files --deny-command "touch *"');

  expect(other.id).toBe(one.id);
  expect([(await one.shell("touch a")).kind, (await other.shell("touch a")).kind]).toEqual(["deny", "allow"]);
  expect((await other.say("Hello")).first.text).not.toContain("No files");
});

test("a deleted session is forgotten", async () => {
  const { project, id } = await fakeSession();
  expect(project.memory.sessions.peek(id)).toBeDefined();

  project.engine.sessionDeleted(id);
  expect(project.memory.sessions.peek(id)).toBeUndefined();
});
