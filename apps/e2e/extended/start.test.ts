import { cpSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { bash, bundleFolder, until, useHost } from "../src/harness/index.js";
import { launch, tempFolder } from "../src/harness/processes.js";
import { hasTmux, Terminal } from "../src/harness/terminal.js";

const host = useHost();

const readPage = (path: string): string => readFileSync(new URL(`../../../${path}`, import.meta.url), "utf8");

/** A shell block with the output that the page shows for it, or a quoted message to the agent. */
const STEP = /^```sh\n(?<script>.*?)\n```\n(?:\n```text\n(?<shown>.*?)\n```\n)?|^> (?<message>[^\n]+)/gms;
const EXAMPLE_ID = "3f9a01c2";

/** Sends the message in the real TUI, to a model that runs the command in it, and allows that command. */
async function approveInTerminal(project, message: string): Promise<void> {
  const terminal = new Terminal(project, 100, 30);
  onTestFinished(() => terminal.close());
  terminal.script({ replies: [bash(message.replace(/^Run /, "")), "All done."], permission: "wait" });

  await terminal.shows("model scripted");
  await terminal.enter(message);

  // OpenCode 2 drops an Enter that comes while it is still starting.
  await until(() => {
    if (project.titles.length + project.requests.length > 0) return true;
    terminal.press("Enter");
  }, 60_000);

  await terminal.shows(/Permission required.*notes\.md.*Allow once/s);
  terminal.press("Enter");
  await terminal.shows("Saved notes.md. To bring it back: /idumb:restore");
  await terminal.shows("All done.");
  terminal.close();
}

test.skipIf(!hasTmux)("a new user can follow docs/start.md", async () => {
  const [build, ...steps] = [...readPage("docs/start.md").matchAll(STEP)].map(({ groups }) => groups);

  // The run's own bundle stands in for the build, which the packaging tests cover.
  expect(readPage("README.md")).toContain(build.script);
  const clone = tempFolder();
  cpSync(bundleFolder(), join(clone, "apps/opencode-plugin"), { recursive: true });

  // The page's folder starts with one file, which points OpenCode at the scripted model.
  const project = await host.project({ idumb: false, git: false });
  rmSync(project.path("README.md"));
  symlinkSync(project.root, join(host.home, "idumb-tour"));

  const prefix = tempFolder();
  const PATH = join(prefix, "bin") + delimiter + host.env.PATH;
  const env = { ...host.env, PATH, npm_config_prefix: prefix, npm_config_offline: "true" };

  let cwd = clone;
  let printed = "";
  for (const { script, shown = "", message } of steps) {
    if (message) {
      await approveInTerminal(project, message);
      expect(project.read("notes.md")).not.toContain("Tuesday");
      continue;
    }

    const typed = script.replace(EXAMPLE_ID, () => /\b[\da-f]{8}\b/.exec(printed)[0]);
    const { code, stdout, stderr } = await launch("bash", ["-ec", typed], cwd, env).exited;

    // `idumb check` exits with 1 for a command that would be refused.
    expect(code, `${typed}\n${stdout}${stderr}`).toBe(script.startsWith("idumb check") ? 1 : 0);
    expect(stdout).toContain(shown);

    printed = stdout;
    if (script.includes("\ncd ~/idumb-tour\n")) cwd = project.root;
  }

  expect(project.read("notes.md")).toContain("Tuesday");
});
