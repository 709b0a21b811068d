import { cpSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { bash, block, bundleFolder, count, task, useHost, write, writesArtifact } from "../src/harness/index.js";
import { hasTmux, Terminal } from "../src/harness/terminal.js";

const host = useHost();

/** Git and tarball installs are cached under a path with a colon, so the bundle is loaded from one. */
async function openTerminal(options, columns) {
  const installed = join(host.folder, "git+file:", "idumb");
  cpSync(bundleFolder(), installed, { recursive: true });

  const project = await host.project({
    ...options,
    config: { plugin: [installed], snapshot: true },
    files: { ...options.files, "tui.json": { plugin: [installed] } },
  });
  const terminal = new Terminal(project, columns, 40);
  onTestFinished(() => terminal.close());

  // OpenCode 2 ignores Enter until it has loaded the model. It loads the commands separately.
  await terminal.shows("model scripted");
  terminal.press("/idumb:rew");
  await terminal.shows("/idumb:rewind");
  terminal.press("C-u");
  await terminal.hides("/idumb:rew");

  return { project, terminal };
}

async function palette(terminal, title) {
  terminal.press("C-p");
  await terminal.shows("Commands");
  terminal.press(...title.toLowerCase().replaceAll(" ", ""));
  await terminal.hides("Switch model");

  expect(count(await terminal.shows(title), title)).toBe(1);
  terminal.press("Enter");
}

/** Sends a message, waits for the last of the replies, and gives the turn's first request. */
async function say({ project, terminal }, text, replies) {
  const earlier = project.requests.length;
  terminal.script({ replies });

  await terminal.enter(text);
  await terminal.shows(replies.at(-1));
  await terminal.hides("interrupt");
  return project.requests[earlier];
}

describe.skipIf(!hasTmux)("in the terminal", () => {
  test("the prompt shows iDumb's reason, and an approval brings the way to restore", async () => {
    const { project, terminal } = await openTerminal({ files: { "notes.md": "Committed.\n" } }, 160);
    project.write("notes.md", "Uncommitted.\n");
    terminal.script({ replies: [bash("git reset --hard"), "All done."], permission: "wait" });

    await terminal.enter("Start over");
    await terminal.shows(/Permission required.*iDumb: .*notes\.md.*Allow once/s);
    terminal.press("Enter");

    await terminal.shows("/idumb:restore");
    await terminal.shows("All done.");

    // iDumb's coordinator must not come between the host's own two agents.
    for (const agent of [/Plan · model scripted/, /Coordinator\S* · model scripted/]) {
      terminal.press(host.version === 1 ? "Tab" : "BTab");
      await terminal.shows(agent);
    }
  });

  test("the sidebar follows a session, a refusal stays readable, and the pickers act", async () => {
    const files = { "TODO.md": "# TODO\n\n### 1. Fix the login redirect\n- **Status**: [IN PROGRESS]\n" };
    const opened = await openTerminal({ files }, 160);
    const { project, terminal } = opened;
    await project.cli("anchor", "add", "Leave the lockfile alone", "--deny-path", "*.lock");

    await palette(terminal, "Return to checkpoint");
    await terminal.shows("Checkpoints belong to a session");

    let finish = (_?: unknown) => {};
    const finished = new Promise((resolve) => {
      finish = resolve;
    });
    terminal.script({
      replies: [task("explore", "Look", { description: "Find the redirect" }), write("a.lock"), "All done."],
      children: { explore: [bash("rm README.md"), () => finished.then(() => "Found it.")] },
    });
    await terminal.enter("Why does login loop?");

    await terminal.shows(/.{110}Refused: ROLE_DENIED/);
    await terminal.shows(/Style: default.*\n.*Anchors: 1 \(1 enforced\).*\n.*Task 1: Fix the login redirect/);
    await terminal.shows(/└ explore +\d+ min left.*\n.*Find the redirect/);
    await terminal.hides("Show refusals");

    // At 80 columns the host hides the sidebar, and shows no reason under a refused write.
    terminal.resize(80, 24);
    await terminal.shows(/Refused: ROLE_DENIED +Palette: Show refusals.*\n +explore is a reader/);
    finish();
    await terminal.shows("ANCHOR_DENIED: ");
    await terminal.hides("ANCHOR_DENIED: ");
    await terminal.shows(/Refused: ANCHOR_DENIED.*\n(.*\n)?.*lockfile/);

    await say(opened, "Try something else", ["Second answer."]);
    await terminal.hides("Refused: ");

    await palette(terminal, "Show refusals");
    await terminal.shows("explore is a reader");
    terminal.press("Down", "Enter");
    await terminal.shows(/ROLE_DENIED for explore[\s\S]*\(README\.md\)/);
    terminal.press("Escape");
    await terminal.hides("ROLE_DENIED for explore");

    terminal.resize(160, 40);
    expect(await terminal.shows(/.{110}Anchors: 1/)).not.toContain("min left");

    await say(opened, "Write it down", [write("notes.txt"), "Noted."]);
    await terminal.shows(/.{110}Receipt +\d\d:\d\d.*\n.{110,}Changed 1 file: notes\.txt/);

    await palette(terminal, "Choose output style");
    await terminal.shows("Output style");
    terminal.press("Down", "Enter");
    await terminal.shows(/Style: (?!default)\w/);

    await palette(terminal, "Review anchors");
    await terminal.shows(/Anchors +esc/);
    terminal.press("Enter");
    await terminal.shows("It still holds");
    terminal.press("Down", "Enter");
    await terminal.shows("Remove this project anchor?");
    expect(project.read(".idumb/brain/anchors.json")).toContain("lockfile");
    terminal.press("Enter");
    await terminal.shows("Removed ");
    expect(project.read(".idumb/brain/anchors.json")).not.toContain("lockfile");
  });

  test("a task goes to its commit, and rewinds take back conversation and files, at 80 columns", async () => {
    const files = { "a.txt": "start", "package.json": { scripts: { test: "grep -q good a.txt" } } };
    const opened = await openTerminal({ files, settings: { workflow: { checkCommand: "test -f retry.js" } } }, 80);
    const { project, terminal } = opened;

    const runStep = async (step, status, work) => {
      terminal.script({ children: { [`${step} task 1`]: work } });
      await terminal.enter(`/${step} 1`);
      await terminal.shows(new RegExp(`\\[${status}\\].*(\\n.*){1,6}Committed`));
      await terminal.hides("interrupt");
      expect(project.git("log", "-1", "--format=%s")).toBe(`Task 1: ${step} Add retry`);
    };

    await terminal.enter("/task Add retry");
    await terminal.shows("Added task 1. Add retry [NOT STARTED]");
    await runStep("research", "RESEARCHED", writesArtifact("Findings"));
    await runStep("plan", "PLANNED", writesArtifact("### Phase 1: Write it [NOT STARTED]\n"));

    await terminal.enter("/idumb:rewind save Before the work");
    const [, saved] = /Saved checkpoint (\d+)/.exec(await terminal.shows(/Saved checkpoint \d/));
    await runStep("implement", "COMPLETED", writesArtifact("Done", write("retry.js")));
    expect(project.git("status", "--porcelain")).toBe("");

    // A passing test makes a checkpoint in mid-turn. The anchor is pinned during a step that is then undone.
    const pinMeanwhile = async () => {
      await project.cli("anchor", "add", "Pinned since");
      return write("b.txt");
    };
    const work = [write("a.txt", "good"), bash("npm test"), write("a.txt", "broken"), pinMeanwhile, bash("npm test")];
    await say(opened, "Make the test pass", [...work, "It went wrong."]);

    await palette(terminal, "Return to checkpoint");
    await terminal.shows(/\d\. npm test passed/);
    terminal.press("Enter");
    await terminal.shows(/Return to checkpoint \d\?/);
    terminal.press("Enter");
    await terminal.shows(/Returned to checkpoint \d: npm test passed.*\n.*2 files restored/);
    await terminal.hides("It went wrong.");
    expect([project.read("a.txt"), project.exists("b.txt")]).toEqual(["good", false]);

    const afterTest = await say(opened, "Try another way", ["Trying again."]);
    expect(afterTest.text).toContain("Pinned since");
    expect(block(afterTest.conversation, "REWIND")).toMatch(/a\.txt[\s\S]*Failed then:\n- npm test/);
    expect(afterTest.conversation).toContain("Make the test pass");
    expect(afterTest.conversation).not.toMatch(/It went wrong|broken|Returned to checkpoint/);

    // This checkpoint lies between turns, and before the /implement.
    await terminal.enter(`/idumb:rewind ${saved}`);
    await terminal.shows(`Returned to checkpoint ${saved}: Before the work`);
    await terminal.hides("Trying again.");
    expect([project.read("a.txt"), project.exists("retry.js")]).toEqual(["start", false]);
    expect(project.read("TODO.md")).toContain("[PLANNED]");

    const afterWork = await say(opened, "Start over", ["Starting."]);
    expect(afterWork.text).toContain("Pinned since");
    expect(count(afterWork.conversation, "The user returned to a checkpoint")).toBe(1);
    expect(block(afterWork.conversation, "REWIND")).toContain("retry.js");
    expect(afterWork.conversation).toContain("[PLANNED]");
    expect(afterWork.conversation).not.toMatch(/Trying again|\[COMPLETED\]/);

    // A note that still waits for the next message starts no turn when the user compacts.
    await terminal.enter(`/idumb:rewind ${saved}`);
    await terminal.hides("Starting.");
    await terminal.shows("0 files restored");
    const earlier = project.requests.length;
    terminal.script({});
    await terminal.enter("/compact");
    await terminal.shows("Some work was done");
    await terminal.hides("interrupt");

    await say(opened, "Carry on", ["Carrying on."]);
    expect(project.requests.slice(earlier).map(({ kind }) => kind)).toEqual(["compaction", "chat"]);
  });
});

// Only a client can revert on OpenCode 2.
test.runIf(host.version === 2)("with no terminal, a rewind says so and changes nothing", async () => {
  const project = await host.project({ config: { snapshot: true } });
  const session = await project.session();
  await session.say("One");
  await session.command("idumb:rewind", "save");
  await session.say("Two", { replies: [write("a.txt"), "Written."] });

  await session.command("idumb:rewind", "1");
  expect((await session.notices()).at(-1)).toMatch(/only the terminal interface can rewind.*Nothing was changed/);
  expect(project.exists("a.txt")).toBe(true);

  const { first } = await session.say("Three");
  expect(first.conversation).toContain("Written.");
  expect(first.conversation).not.toContain("REWIND");
});
