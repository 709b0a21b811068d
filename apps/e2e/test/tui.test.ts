import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { bash, bundleFolder, count, task, useHost, write, writesArtifact } from "../src/harness/index.js";
import { hasTmux, Terminal } from "../src/harness/terminal.js";

const host = useHost();

test("the sidebar follows a session, and the pickers act on it", async ({ skip }) => {
  skip(!hasTmux, "tmux is not installed");
  const project = await host.project({ config: { snapshot: true } });
  // Git and tarball installs are cached under a path with a colon.
  const installed = join(project.host.folder, "git+file:", "idumb");
  cpSync(bundleFolder(), installed, { recursive: true });
  project.write("tui.json", { plugin: [installed] });
  await project.cli("anchor", "add", "Never push to main");
  project.write("TODO.md", "# TODO\n\n### 1. Fix the login redirect\n- **Status**: [IN PROGRESS]\n");

  const terminal = new Terminal(project, 200, 45);
  onTestFinished(() => terminal.close());
  const palette = async (query, title) => {
    terminal.press("C-p");
    await terminal.shows("Commands");
    terminal.press(...query);
    await terminal.hides("Switch model");
    expect(count(await terminal.shows(title), title)).toBe(1);
    terminal.press("Enter");
  };
  let finish = (_?: unknown) => {};
  const finished = new Promise((resolve) => {
    finish = resolve;
  });
  terminal.script({
    replies: [task("explore", "Look", { description: "Find the redirect" }), "All done.", "Second answer."],
    children: { explore: [bash("rm README.md"), () => finished.then(() => "Found it.")] },
  });

  await terminal.shows("Ask anything");
  await palette("checkpoint", "Return to checkpoint");
  await terminal.shows("Checkpoints belong to a session");

  await terminal.enter("Why does login loop?");
  const screen = await terminal.shows("Refused: ROLE_DENIED");
  expect(screen).toMatch(/Style: default.*\n.*Anchors: 1.*\n.*Task 1: Fix the login redirect/);
  expect(screen).toMatch(/└ explore +\d+ min left.*\n.*Find the redirect/);
  terminal.resize(80, 30);
  // tmux crops the old picture at once. The hint is back only when the host has laid out anew.
  expect(await terminal.shows("ctrl+p commands")).not.toContain("Anchors: 1");
  terminal.press("C-x", "b");
  await terminal.shows(/└ explore +\d+ min left/);
  terminal.resize(200, 45);
  await terminal.shows(/.{120}Anchors: 1/);
  finish();
  await terminal.shows("All done.");
  await terminal.hides("min left");

  await palette("outputstyle", "Choose output style");
  await terminal.shows("Output style");
  terminal.press("Down", "Enter");
  await terminal.shows(/Style: (?!default)\w/);

  await palette("anchors", "Review anchors");
  await terminal.shows("Never push to main");
  terminal.press("Enter");
  await terminal.shows("It still holds");
  terminal.press("Down", "Enter");
  await terminal.shows("Remove this project anchor?");
  expect(project.read(".idumb/brain/anchors.json")).toContain("Never push");
  terminal.press("Enter");
  await terminal.shows("Removed ");
  expect(project.read(".idumb/brain/anchors.json")).not.toContain("Never push");

  await terminal.enter("/idumb:rewind save Before the fix");
  await terminal.shows("Saved checkpoint");
  await terminal.enter("Now fix it");
  await terminal.shows("Second answer.");
  await terminal.hides("interrupt");
  await palette("checkpoint", "Return to checkpoint");
  await terminal.shows(/\d\. Before the fix/);
  terminal.press("Enter");
  await terminal.shows(/Return to checkpoint \d\?/);
  terminal.press("Enter");
  expect(await terminal.hides("Second answer.")).toContain("All done.");
});

test("a task goes from the home screen to its commit, at 80 columns", async ({ skip }) => {
  skip(!hasTmux, "tmux is not installed");
  const project = await host.project({ settings: { workflow: { checkCommand: "test -f retry.js" } } });
  const terminal = new Terminal(project, 80, 40);
  onTestFinished(() => terminal.close());
  await terminal.shows("Ask anything");
  await terminal.enter("/task Add retry");
  await terminal.shows("Added task 1. Add retry [NOT STARTED]");
  for (const [step, status, work] of [
    ["research", "RESEARCHED", writesArtifact("Findings")],
    ["plan", "PLANNED", writesArtifact("### Phase 1: Write it [NOT STARTED]\n")],
    ["implement", "COMPLETED", writesArtifact("Done", write("retry.js"))],
  ]) {
    terminal.script({ children: { [`${step} task 1`]: work } });
    await terminal.enter(`/${step} 1`);
    await terminal.shows(new RegExp(`\\[${status}\\].*(\\n.*){1,6}Committed`));
    expect(project.git("log", "-1", "--format=%s")).toBe(`Task 1: ${step} Add retry`);
  }
  expect(project.git("status", "--porcelain")).toBe("");
});
