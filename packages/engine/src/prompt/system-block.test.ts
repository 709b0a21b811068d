import { expect, test } from "vitest";
import { block, count, fakeSession, prefixBreaks, shell } from "../testing/index.js";

const changesIn = ({ conversation }) => count(conversation, "<!-- IDUMB:ANCHORS-CHANGED");

async function idOf(project, content) {
  const { data } = await project.cli("anchor", "list");
  return data.find((anchor) => anchor.content === content).id;
}

test("pinning and unpinning in mid-session reach the model once each, and break no prefix", async () => {
  const session = await fakeSession();
  const { project } = session;
  await session.command("anchor", "Old rule");
  await session.say("One");

  await session.command("anchor", "New rule");
  const pinned = (await session.say("Two")).first;
  expect(block(pinned.user, "ANCHORS-CHANGED")).toMatch(/pinned these.*\n- New rule\n$/);

  await session.command("anchor", `remove ${await idOf(project, "Old rule")}`);
  const unpinned = (await session.say("Three")).first;
  expect(block(unpinned.user, "ANCHORS-CHANGED")).toMatch(/no longer hold:\n- Old rule\n$/);

  await project.restart();
  const { first } = await session.say("Four");
  expect([changesIn(first), count(first.text, "New rule")]).toEqual([2, 1]);
  expect(prefixBreaks(session.requests)).toEqual([]);
});

test.each([false, true])("a compaction moves the changes into the block (history hidden: %s)", async (hidesHistory) => {
  const session = await fakeSession({ hidesHistory });
  await session.command("anchor", "Indent with tabs --topic indent");
  await session.say("One");
  await session.command("anchor", "Indent with spaces --topic indent");
  const changed = (await session.say("Two")).first;
  expect(changed.user).toMatch(/no longer hold:\n- Indent with tabs\n.*\n- Indent with spaces/);

  await session.compact();
  const { first } = await session.say("Three");
  expect(block(first.system, "ANCHORS").match(/^- .*/gm)).toEqual(["- Indent with spaces"]);
  expect(changesIn(first)).toBe(0);
});

test("an anchor pinned from the CLI during a turn follows the newest tool result", async () => {
  const session = await fakeSession();
  const pinMeanwhile = async () => {
    await session.project.cli("anchor", "Pinned meanwhile");
    return shell("echo hi");
  };

  const turn = await session.say("Go", { replies: [pinMeanwhile, shell("echo again")] });
  expect(turn.requests[1].messages.at(-1).text).toContain("- Pinned meanwhile");
  expect(changesIn(turn.last)).toBe(1);
  expect(prefixBreaks(turn.requests)).toEqual([]);
});

test("a change is told again when the message that carried it is undone", async () => {
  const session = await fakeSession();
  await session.say("One");
  await session.command("anchor", "New rule");
  await session.say("Two");

  session.undo();
  const { first } = await session.say("Two, put better");
  expect(block(first.user, "ANCHORS-CHANGED")).toContain("- New rule");
  expect(count(first.text, "New rule")).toBe(1);
});

test("an anchor that is unpinned after its message was undone is never mentioned", async () => {
  const session = await fakeSession();
  await session.say("One");
  await session.command("anchor", "New rule");
  await session.say("Two");

  session.undo();
  await session.command("anchor", `remove ${await idOf(session.project, "New rule")}`);
  expect((await session.say("Three")).first.text).not.toContain("New rule");
});

test("an anchor that is pinned, unpinned and pinned again ends up in force", async () => {
  const session = await fakeSession();
  await session.say("One");
  await session.command("anchor", "The rule");
  await session.say("Two");
  await session.command("anchor", `remove ${await idOf(session.project, "The rule")}`);
  await session.say("Three");
  await session.command("anchor", "The rule");

  const { first } = await session.say("Four");
  expect(first.user).toMatch(/pinned these.*\n- The rule/);
  expect(changesIn(first)).toBe(3);
});

test("in mid-session the budget holds back a minor anchor, and never a critical one", async () => {
  const session = await fakeSession({ settings: { anchors: { budgetChars: 600 } } });
  await session.say("One");
  await session.command("anchor", `${"Minor words. ".repeat(60)} --priority normal`);
  expect((await session.say("Two")).first.text).not.toContain("Minor words.");
  expect(session.project.toasts).toEqual([]);

  await session.command("anchor", "Vital words. ".repeat(60));
  expect(count((await session.say("Three")).first.user, "Vital words.")).toBe(60);
  expect(session.project.toasts).toEqual([expect.stringContaining("600")]);
});

test("an anchor that a newer one crowds out of the budget is not called unpinned", async () => {
  const session = await fakeSession({ settings: { anchors: { budgetChars: 600 } } });
  await session.command("anchor", `${"Minor words. ".repeat(20)} --priority normal`);
  expect((await session.say("One")).first.system).toContain("Minor words.");

  await session.command("anchor", "Vital words. ".repeat(25));
  const change = block((await session.say("Two")).first.user, "ANCHORS-CHANGED");
  expect(change).toContain("Vital words.");
  expect(change).not.toContain("Minor words.");
});

test("another agent gets a new block, with no change left over", async () => {
  const session = await fakeSession();
  await session.say("One");
  await session.command("anchor", "New rule");
  await session.say("Two");

  const { first } = await session.say("Three", { agent: "plan" });
  expect([count(first.system, "New rule"), changesIn(first)]).toEqual([1, 0]);
});

test("anchors that cannot be read are not called unpinned, and those that can are still news", async () => {
  const session = await fakeSession();
  const { project } = session;
  await session.command("anchor", "Never push");
  await session.say("One");
  const readable = project.read(".idumb/brain/anchors.json");

  await session.command("anchor", "--session Only here");
  project.write(".idumb/brain/anchors.json", { version: 99, anchors: [] });
  const change = block((await session.say("Two")).first.user, "ANCHORS-CHANGED");
  expect(change).toContain("Only here");
  expect(change).not.toContain("Never push");

  project.write(".idumb/brain/anchors.json", readable);
  expect(count((await session.say("Three")).first.text, "Never push")).toBe(1);
});
