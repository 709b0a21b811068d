import { readFileSync, writeFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { bash, edit, until, useHost, write } from "../src/harness/index.js";
import { Session, type SessionProject } from "../src/harness/session.js";

const host = useHost();

const CONFIG = ".idumb/brain/config.json";
const USERS = [".idumb/brain/anchors.json", CONFIG, "TODO.md", ".opencode/specs/state.json"];

async function forkOf<P extends SessionProject>(session: Session<P>): Promise<Session<P>> {
  const { id } = await session.api<{ id: string }>("POST", "/fork", {});

  return new Session(session.project, id);
}

test("an undo takes back the agent's work, and leaves what the user added during its shell call", async () => {
  const project = await host.project({ files: { "a.txt": "start" }, config: { snapshot: true }, settings: {} });
  const contents = () => USERS.map((path) => project.exists(path) && readFileSync(project.path(path), "hex"));
  const session = await project.session();

  const slow = bash("echo changed > a.txt; until test -f go; do sleep 0.05; done");
  const turn = session.start("Work", { replies: [slow, "done"] });
  await until(() => project.read("a.txt") === "changed\n");
  await project.cli("anchor", "add", "Never push");
  await project.cli("task", "add", "Mine");
  writeFileSync(project.path(CONFIG), Buffer.from('\uFEFF{"staleness":{"hours":3}}', "utf16le"));
  project.write("go", "");
  await turn.done;
  const before = contents();

  await session.undo((await session.messages())[0].id);
  await project.toast(/Your own changes/);
  expect([project.read("a.txt"), contents()]).toEqual(["start", before]);

  await project.cli("anchor", "add", "Added before the redo");
  const later = contents();
  await session.redo();
  await expect.poll(() => [project.read("a.txt"), contents()]).toEqual(["changed\n", later]);
});

test("a fork, and a fork of that, have their origin's session rules", async () => {
  const project = await host.project();
  const session = await project.session();
  await session.command("idumb:anchor", 'Make no markers --session --deny-command "touch *"');
  await session.say("One");

  const fork = await forkOf(await forkOf(session));
  const turn = await fork.say("Two", { replies: [bash("touch marker"), "ok"] });

  expect(turn.first.system).toContain("Make no markers");
  expect([turn.results[0], project.exists("marker")]).toEqual([expect.stringContaining("ANCHOR_DENIED"), false]);
  expect((await (await project.session()).say("Three")).first.system).not.toContain("Make no markers");
});

test("an agent can edit TODO.md, but cannot lose its uncommitted tasks", async () => {
  const project = await host.project();
  await project.cli("task", "add", "Mine");
  const before = project.read("TODO.md");
  const session = await project.session();

  const losses = [write("TODO.md", "- [ ] My plan\n"), edit("TODO.md", "### 1. Mine\n", ""), bash("rm TODO.md")];
  const refused = await session.say("Tidy up", { replies: [...losses, "done"] });
  expect(refused.results).toEqual(losses.map(() => expect.stringMatching(/PROTECTED_FILE.*1\. Mine/)));
  expect(project.read("TODO.md")).toBe(before);

  const unforeseen = bash(`node -e "fs.writeFileSync('TODO.md', '')"`);
  const turn = await session.say("Go on", { replies: [unforeseen, edit("TODO.md", "Mine", "Renamed"), "done"] });
  expect(turn.results[0]).toContain("put back");
  expect((await project.cli("task", "list")).stdout).toBe("1. Renamed [NOT STARTED]\n");
});

test("settings change in a running host, the project's over the user's, and never by an agent", async () => {
  const project = await host.project({ files: { [CONFIG]: "{\r\n  // Ours.\r\n}\r\n" } });
  const session = await project.session();
  const touch = async () => (await session.say("Touch", { replies: [bash("touch made"), "ok"] })).results[0];

  await project.cli("config", "--global", "roles.build", "reader");
  onTestFinished(async () => void (await project.cli("config", "--global", "--unset", "roles")));
  expect([await touch(), project.exists("made")]).toEqual([expect.stringContaining("ROLE_DENIED"), false]);

  await session.command("idumb:config", "roles.build builder");
  await touch();
  expect(project.exists("made")).toBe(true);

  const attempts = [bash("idumb config --unset roles"), bash("rm ~/.config/idumb/config.json")];
  const turn = await session.say("Loosen up", { replies: [...attempts, "ok"] });
  expect(turn.results).toEqual(attempts.map(() => expect.stringContaining("PROTECTED_FILE")));
  expect(project.read(CONFIG)).toBe('{\r\n  // Ours.\r\n  "roles": { "build": "builder" }\r\n}\r\n');
});
