import { expect, test } from "vitest";
import { block, fakeProject, fakeSession, prefixBreaks, shell } from "../testing/index.js";

const conflictsShown = ({ project }) => project.toasts.filter((toast) => toast.includes("ANCHOR_CONFLICT"));

test("a request that a rule denies is shown once, with a command that lifts the anchor", async () => {
  const session = await fakeSession();
  await session.command("anchor", 'Releases are mine --deny-command "git push*"');

  const turn = await session.say("Looks good. Commit and push.");
  const conflict = /Releases are mine.*Commit and push.*\/idumb:anchor (remove a_\w+)/;
  expect(block(turn.first.user, "NOTE")).toMatch(conflict);
  await session.say("Commit and push.");
  expect(conflictsShown(session)).toEqual([expect.stringMatching(conflict)]);
  expect((await session.project.cli("log")).text).toContain("ANCHOR_CONFLICT");

  await session.command("anchor", conflict.exec(conflictsShown(session)[0])[1]);
  await session.say("Run `git push`.");
  expect(conflictsShown(session)).toHaveLength(1);
  expect(prefixBreaks(session.requests)).toEqual([]);
});

test("pasted text raises no conflict, and a higher threshold silences one", async () => {
  const session = await fakeSession();
  await session.command("anchor", "Never push to main");
  await session.say("Review this:\n\n```\nPush to main\n```\n\n> Push to main");

  const quiet = await fakeSession({ settings: { thresholds: { contradiction: 100 } } });
  await quiet.command("anchor", "Never push to main");
  await quiet.say("Push to main");

  expect([conflictsShown(session), conflictsShown(quiet)]).toEqual([[], []]);
});

test("two anchors that conflict are reported when the second is added, and by validate", async () => {
  const project = fakeProject();
  const [id] = /a_\w+/.exec((await project.cli("anchor", 'add "Use tabs"')).text);

  const added = await project.cli("anchor", 'add "Use spaces"');
  expect(added.text).toMatch(new RegExp(`Use spaces.*ANCHOR_CONFLICT.*Use tabs.*idumb anchor remove ${id}`, "s"));
  expect((await project.cli("anchor", 'add "Write tests"')).text).not.toContain("ANCHOR_CONFLICT");
  expect((await project.cli("validate")).text).toMatch(new RegExp(`Use tabs.*Use spaces.*remove ${id}`, "s"));

  await project.cli("anchor", `remove ${id}`);
  expect((await project.cli("validate")).text).toContain("No findings");
});

test("a rule for one branch is in conflict only on that branch", async () => {
  const session = await fakeSession();
  await session.command("anchor", 'Never commit --deny-command "git commit*" --on-branch release');

  await session.say("Commit the changes.");
  expect(conflictsShown(session)).toEqual([]);

  await session.say("Switch", { replies: [shell("git switch -c release"), "ok"] });
  await session.say("Commit the changes.");
  expect(conflictsShown(session)).toHaveLength(1);
});
