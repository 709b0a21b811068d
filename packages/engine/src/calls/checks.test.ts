import { SessionChanges, SessionChecks } from "@idumb/core";
import { expect, test } from "vitest";
import { call, delegate, fakeSession, shell, write } from "../testing/index.js";

/** It reports like pytest, and fails while `broken` exists. */
const files = {
  "run-tests.sh": 'if [ -e broken ]; then echo "1 failed, 1 passed in 0.1s"; exit 1; fi\necho "2 passed in 0.1s"\n',
};
const PIPED = "sh run-tests.sh | tail -3";

const storageOf = (session) => session.project.engine.runtime.workspace.storage;
const checksOf = (session) => new SessionChecks(storageOf(session), session.id).read();

test("a run behind a pipe is recorded by its summary, and only a pass makes a checkpoint", async () => {
  const session = await fakeSession({ files, settings: { safety: { enabled: false } } });
  const replies = [
    shell(PIPED),
    write("broken"),
    shell(`${PIPED} # again`),
    shell("grep -c passed run-tests.sh"),
    "Done.",
  ];
  await session.say("Go", { replies });

  expect(await checksOf(session)).toMatchObject([
    { command: PIPED, kinds: ["test"], isNarrow: false, result: "passed", summary: "2 passed" },
    { result: "failed", summary: "1 failed, 1 passed" },
  ]);
  expect(await new SessionChanges(storageOf(session), session.id).read()).toMatchObject([
    { files: [{ path: "broken" }] },
  ]);

  await session.command("rewind", "--json");
  expect(JSON.parse(session.notices.at(-1))).toMatchObject([{ label: `${PIPED} passed` }]);
});

test("a check that runs before and after an edit is not failed by its first run", async () => {
  const session = await fakeSession({ files: { ...files, broken: "" } });
  await session.say("Go", { replies: [shell(`${PIPED}; mv broken mended; ${PIPED}`), "Done."] });

  expect(await checksOf(session)).toMatchObject([{ result: "unknown" }]);
});

test("a subagent's hidden failure is on its receipt and on the record of the top session", async () => {
  const session = await fakeSession({ files: { ...files, broken: "" } });
  const children = { general: [shell(PIPED), "Done."] };
  const turn = await session.say("Go", { replies: [delegate("general", "Test it"), "Done."], children });

  expect(turn.results[0]).toContain("failed, by its output (1 failed, 1 passed)");
  expect(turn.results[0]).toContain("Warning: it finished although its last check failed.");
  expect(await checksOf(session)).toMatchObject([{ result: "failed" }]);
});

test("a task is not completed on a check that prints failures and exits with 0", async () => {
  const settings = { workflow: { checkCommand: PIPED } };
  const session = await fakeSession({ files: { ...files, broken: "" }, settings });
  await session.command("task", "add Mend it");
  await session.say("Begin", {
    replies: [call("idumb_todo", { action: "set", number: 1, status: "in progress" }), "Begun."],
  });

  const complete = call("idumb_todo", { action: "set", number: 1, status: "completed" });
  const turn = await session.say("Go", { replies: [complete, shell("rm broken"), complete, "Done."] });

  expect(turn.results[0]).toContain("CHECK_FAILED");
  expect((await checksOf(session)).map(({ result }) => result)).toEqual(["failed", "passed"]);
});

test("a wrapper that is known as a check is still closed to a restricted role", async () => {
  const session = await fakeSession({ files });
  const children = { explore: [shell("mise exec -- ./run-tests.sh"), "Done."] };
  const turn = await session.say("Go", { replies: [delegate("explore", "Test it"), "Done."], children });

  expect(turn.child("explore").results[0]).toMatch(/^[A-Z_]+: |\[[A-Z_]+\]/);
  expect(await checksOf(session)).toEqual([]);
});
