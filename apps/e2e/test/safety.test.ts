import { expect, test } from "vitest";
import { bash, prefixBreaks, task, until, useHost } from "../src/harness/index.js";

const host = useHost();

const RESET = "git reset --hard";
const UNCOMMITTED = "The user's work.\n";

const WITH_SCRIPTS = {
  ".gitignore": ".env\n",
  "app.js": "committed\n",
  "tidy.sh": "git checkout -q -- app.js; rm .env; exit 3\n",
  "slow.sh": "rm notes.txt; sleep 5\n",
};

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

test("a deleted branch is saved, and the slash command brings it back without the model", async () => {
  const project = await host.project({ files: WITH_SCRIPTS });
  const tip = project.git("commit-tree", "-p", "HEAD", "-m", "Spike", "HEAD^{tree}");
  project.git("branch", "spike", tip);

  const session = await project.session();
  await session.say("Tidy up", { replies: [bash("git branch -D spike"), "done"] });
  await project.toast(/Saved the branch spike.*\/idumb:restore/);
  project.git("gc", "--quiet", "--prune=now");

  const [{ id }] = JSON.parse((await project.cli("restore", "--json")).stdout);
  const sent = project.requests.length;
  await session.command("idumb:restore", id);

  expect(project.git("rev-parse", "spike")).toBe(tip);
  expect(project.requests).toHaveLength(sent);
});

test("what a failing script destroyed is reported and comes back, also after kill -9", async () => {
  const project = await host.project({ files: WITH_SCRIPTS });
  project.write("app.js", "mine\n");
  project.write(".env", "PORT=3000\n");
  project.write("notes.txt", "my notes\n");

  const session = await project.session();
  const turn = await session.say("Tidy up", { replies: [bash("sh tidy.sh"), "done"] });
  const [, id] = /reverted while `sh tidy.sh` ran: .env, app.js\..*\/idumb:restore (\w+)/.exec(turn.results[0]);
  await project.toast(new RegExp(id));

  expect(await project.cli("restore", id, "app.js", ".env")).toMatchObject({ code: 0 });
  expect([project.read("app.js"), project.read(".env")]).toEqual(["mine\n", "PORT=3000\n"]);

  const running = await session.start("Go on", { replies: [bash("sh slow.sh"), "done"] });
  running.done.catch(() => {});
  await until(() => !project.exists("notes.txt"));
  await host.restart("crash");

  const [copy] = JSON.parse((await project.cli("restore", "--json")).stdout);
  expect(copy).toMatchObject({ command: "sh slow.sh", paths: ["notes.txt"] });
  await project.cli("restore", copy.id);
  expect(project.read("notes.txt")).toBe("my notes\n");
});
