import { expect, test } from "vitest";
import { block, count, delegate, fakeProject, fakeSession, returns, shell, write } from "../testing/index.js";

test("a rewind restores the files, keeps the anchors and leaves a note", async () => {
  const files = { "a.txt": "start", "package.json": { scripts: { test: "grep -q good a.txt" } } };
  const project = fakeProject({ files, hasSnapshots: true });
  await project.cli("anchor", "add Old rule");
  const session = await project.session();
  const pinMeanwhile = async () => {
    await project.cli("anchor", "add Pinned since");
    return write("b.txt");
  };
  await session.say("Work", {
    replies: [
      write("a.txt", "good"),
      shell("npm test"),
      write("a.txt", "broken"),
      pinMeanwhile,
      shell("npm test"),
      "Oh no",
    ],
  });
  await session.say("Do it", {
    replies: [delegate("idumb-builder", "Do it")],
    children: { "idumb-builder": [write("c.txt"), returns()] },
  });
  await session.command("rewind");
  expect(session.notices.at(-1)).toMatch(/^1 .*npm test passed/);
  await session.command("rewind", "1");
  expect([project.read("a.txt"), project.exists("b.txt"), project.exists("c.txt")]).toEqual(["good", false, false]);
  const { first } = await session.say("Try another way");
  expect([count(first.text, "- Old rule"), count(first.text, "- Pinned since")]).toEqual([1, 1]);
  expect([first.results.length, first.conversation.includes("Oh no")]).toEqual([2, false]);
  expect(block(first.conversation, "REWIND")).toMatch(/a\.txt[\s\S]*Failed then:\n- npm test/);
});

test("where files cannot be restored, the user is told before anything changes", async () => {
  const project = fakeProject();
  const session = await project.session();
  await session.say("One");
  await session.command("rewind", "save before the mess");
  await session.say("Two", { replies: [write("a.txt"), "ok"] });
  await session.command("rewind", "1");
  expect(session.notices.at(-1)).toMatch(/cannot restore the files.*Nothing was changed/);
  expect((await session.say("Three")).first.conversation).toContain("Two");
  await session.command("rewind", "1 --conversation-only");
  expect([(await session.say("Four")).first.results, project.exists("a.txt")]).toEqual([[], true]);
});

test("a rewind that cannot be made says why, and changes nothing", async () => {
  const session = await fakeSession({ hasSnapshots: true, hidesHistory: true });
  const answerTo = async (line) => {
    await session.command("rewind", line);
    return session.notices.at(-1);
  };
  expect(await answerTo("")).toMatch(/^No checkpoints yet/);
  expect(await answerTo("save")).toMatch(/nothing to save yet/);

  await session.say("One");
  await answerTo("save");
  expect(await answerTo("1")).toBe("Nothing has happened since checkpoint 1.");
  expect(await answerTo("7")).toMatch(/^There is no checkpoint 7\.\n1 /);
  expect((await session.say("Two", { replies: [() => answerTo("1")] })).requests).toHaveLength(1);
  expect(session.notices.at(-1)).toMatch(/busy/);

  await answerTo("save");
  session.undo();
  expect(await answerTo("2")).toMatch(/undone with its message/);

  await session.compact();
  expect(await answerTo("1")).toMatch(/before a compaction/);
  expect(session.messages).toHaveLength(3);
});

test("only a check that is seen to pass makes a checkpoint", async () => {
  const session = await fakeSession({ settings: { workflow: { checkCommand: "test -f good" } } });

  await session.shell("test -f good");
  await session.shell("test -f good | cat");
  await session.shell("touch good");
  await session.shell("test -f good");

  await session.command("rewind", "--json");
  expect(JSON.parse(session.notices[0])).toMatchObject([{ label: "test -f good passed" }]);
});
