import { expect, test } from "vitest";
import { bash, prefixBreaks, task, useHost } from "../src/harness/index.js";

const host = useHost();

const RESET = "git reset --hard";
const UNCOMMITTED = "The user's work.\n";

async function projectWithWork(options = {}) {
  const project = await host.project({ files: { "notes.md": "Committed.\n" }, ...options });
  project.write("notes.md", UNCOMMITTED);
  return project;
}

const textOf = ({ permission, patterns }) => [permission, ...patterns].join("\n");

test("the user is asked with the reason, and their always approves no later call", async () => {
  const project = await projectWithWork({ config: { permission: { "*": "allow" } } });
  const session = await project.session();

  const approved = await session.say("Start over", { replies: [bash(RESET), "Done."], permission: "always" });
  expect(approved.permissions.map(textOf)).toEqual([expect.stringContaining("notes.md")]);
  expect(approved.results).toEqual([expect.stringMatching(/^HEAD is now at/)]);
  expect(project.read("notes.md")).toBe("Committed.\n");

  const [copy] = JSON.parse((await project.cli("restore", "--json")).stdout);
  await project.cli("restore", copy.id);
  expect(project.read("notes.md")).toBe(UNCOMMITTED);

  const declined = await session.say("Again", { replies: [bash(RESET), "Done."], permission: "reject" });
  expect(declined.permissions).toHaveLength(1);
  expect(project.read("notes.md")).toBe(UNCOMMITTED);

  await session.command("idumb:allow");
  const allowed = await session.say("Do it after all", { replies: [bash(RESET), "Done."] });
  expect(project.read("notes.md")).toBe("Committed.\n");

  expect(allowed.last.text).not.toContain("idumb-asks");
  expect(prefixBreaks(session.requests)).toEqual([]);
});

test("a subagent's call is asked about too", async () => {
  const project = await projectWithWork();
  const session = await project.session();

  const turn = await session.say("Commit it", {
    replies: [task("general", "Commit"), "Done."],
    children: { general: [bash("git commit -anm notes"), "Committed."] },
    permission: "once",
  });

  expect(turn.permissions.map(textOf)).toEqual([expect.stringContaining("hooks")]);
  expect(project.git("log", "-1", "--format=%s")).toContain("notes");
});

test("with nobody there, the agent is refused and goes on", async () => {
  const project = await projectWithWork();

  const { code, turn } = await project.run(["Start over"], { replies: [bash(RESET), "I left it."] });

  expect(turn.results).toEqual([expect.stringMatching(/DESTRUCTIVE_COMMAND: .*notes\.md.*\nNext: .*\/idumb:allow/)]);
  expect([code, project.read("notes.md")]).toEqual([0, UNCOMMITTED]);
});

test("run --auto approves, and the work is saved first", async () => {
  const project = await projectWithWork();

  await project.run(["--auto", "Start over"], { replies: [bash(RESET), "Done."] });

  expect(project.read("notes.md")).toBe("Committed.\n");
  expect(JSON.parse((await project.cli("restore", "--json")).stdout)).toMatchObject([{ paths: ["notes.md"] }]);
});
