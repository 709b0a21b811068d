import { expect, test } from "vitest";
import {
  block,
  call,
  delegate,
  fakeProject,
  fakeSession,
  prefixBreaks,
  shell,
  times,
  write,
} from "../testing/index.js";

const marks = (results) =>
  results
    .map((result) => (result.startsWith("LOOP_DETECTED") ? "R" : result.includes("LOOP_DETECTED") ? "N" : "."))
    .join("");
const signalsOf = (project, { id }) => JSON.parse(project.read(`.idumb/sessions/${id}/session.json`)).signals ?? [];

test("a repeated failure and a cycle are noted, then refused, and the next turn works", async () => {
  const project = fakeProject();
  const [session, sibling] = [await project.session(), await project.session()];
  const missing = call("read", { path: "missing.txt" });
  const repeated = await session.say("Go", {
    replies: [...times(5, () => missing), shell("echo other"), call("idumb_state", { action: "score" }), "ok"],
  });
  expect(marks(repeated.results.slice(0, 6))).toBe("..N.R.");
  expect(repeated.results[6]).toMatch(/loop.*missing\.txt/s);
  expect(marks((await sibling.say("Go", { replies: [missing, "ok"] })).results)).toBe(".");

  const cycle = await session.say("Again", {
    replies: [missing, ...times(5, () => [shell("sh -c 'exit 1'"), shell("cat README.md")]), "ok"],
  });
  expect(marks(cycle.results)).toMatch(/^\.{5}(N\.|\.N)\.\.RR$/);
  await project.restart();
  await session.say("And on");
  expect(prefixBreaks(session.requests)).toEqual([]);
});

test("an agent that keeps at it has its turn ended, and a parent hears why", async () => {
  const project = fakeProject();
  const session = await project.session();
  const stuck = await session.say("Go", { replies: () => shell("cat nothing") });
  expect(stuck.requests.length).toBeLessThanOrEqual(8);
  expect(session.notices).toEqual([expect.stringMatching(/LOOP_DETECTED[\s\S]*\/idumb:rewind/)]);
  const next = await session.say("Delegate", {
    replies: [delegate("general", "Try"), "ok"],
    children: { general: () => shell("cat nothing") },
  });
  expect(next.results[0]).toContain('"code":"LOOP_DETECTED"');
});

test("30 honest edit and test rounds, and polling, raise nothing", async () => {
  const project = fakeProject({ files: { "test.sh": "echo 1 failed; exit 1", "step.sh": "echo x >> log.txt" } });
  const session = await project.session();
  const rounds = times(30, (n) => [write("a.txt", `attempt ${n}`), shell("sh test.sh")]);
  const polling = times(6, () => shell("sleep 0.01; cat README.md"));
  const turn = await session.say("Go", { replies: [...rounds, ...polling, "ok"] });
  expect(turn.last.text).not.toMatch(/LOOP_DETECTED|IDUMB:NOTE/);
  expect(signalsOf(project, session)).toEqual([]);
});

test("a tool whose description is its content makes a new change each time, so a failure between is no loop", async () => {
  const project = fakeProject({ settings: { gate: { writingTools: ["ticket"] } } });
  const rounds = times(6, (n) => [call("ticket", { description: `Fault ${n}` }), shell("cat nothing")]);
  const turn = await (await project.session()).say("Go", { replies: [...rounds, "ok"] });
  expect(turn.results[0]).toBe("Done.");
  expect(marks(turn.results)).toBe(".".repeat(12));
});

test("users who change their own words get no note, and nor do ordinary follow-ups", async () => {
  const project = fakeProject();
  const pairs = [
    [
      "Use tabs for indentation.",
      "Use spaces for indentation.",
      "Actually, indent with tabs.",
      "Indent with spaces.",
      "No, go back to tabs.",
    ],
    [
      "Store sessions in Redis.",
      "Wait, store sessions in Postgres instead.",
      "Keep the sessions in Redis.",
      "Actually, put sessions in Postgres.",
      "Store sessions in Redis.",
    ],
    [
      "Enable caching.",
      "Turn caching off.",
      "Actually, enable caching.",
      "Disable caching.",
      "On second thought, turn caching on.",
    ],
    [
      "Listen on port 3000.",
      "Actually, use port 8080.",
      "Listen on port 3000.",
      "No, make it port 9000.",
      "Use port 3000.",
    ],
  ];
  const session = await project.session();
  for (const text of pairs.flat()) await session.say(text);
  expect(session.requests.at(-1).text).not.toContain("IDUMB:NOTE");
  expect([project.toasts, signalsOf(project, session)]).toEqual([[], []]);

  const calm = await project.session();
  const ordinary = [
    "Add a retry to the uploader.",
    "Actually, also add a test for it.",
    "Use tabs in the Makefile.",
    "Wait, what does this function do?",
    "Use spaces in the YAML files.",
    "No worries, carry on.",
    "Remove the unused import.",
    "Actually that looks great.",
    "Add logging to the parser.",
    "Hold on, let me check the docs.",
    "Rename the helper to parseDate.",
    "Instead of guessing, run the tests.",
    "Don't touch the migrations.",
    "Actually, I forgot to mention the README.",
    "Update the changelog.",
    "Wait for the build to finish.",
    "Make the timeout 30 seconds.",
    "No, I have not seen that error before.",
    "Commit the work.",
    "Never mind the warning, it is old.",
  ];
  for (const text of ordinary) await calm.say(text);
  expect(calm.requests.at(-1).text).not.toContain("IDUMB:NOTE");
});

test("drift and confusion fire, and their near misses do not", async () => {
  const project = fakeProject();
  const session = await project.session();
  await session.command("anchor", "src/upload/retry.ts --type focus");
  const notesIn = async (replies) =>
    (await session.say("Go", { replies: [...replies, "ok"] })).results
      .map((result) => block(result, "NOTE"))
      .filter(Boolean);
  expect(
    await notesIn(times(3, (n) => [write(`docs/${n}.md`), write(`lib/${n}.ts`), write("src/upload/retry.ts", `${n}`)])),
  ).toEqual([]);
  expect(await notesIn(times(8, (n) => write(`billing/${n}.ts`)))).toEqual([
    expect.stringContaining("src/upload/retry.ts"),
  ]);
  expect(await notesIn(times(3, (n) => [shell(`cat a${n}`), shell(`cat b${n}`), shell(`echo ${n}`)]))).toEqual([]);
  expect(await notesIn(times(7, (n) => shell(`cat gone${n}`)))).toEqual([expect.stringMatching(/re-read/i)]);
  expect(signalsOf(project, session).map(({ type }) => type)).toEqual(["drift", "confusion"]);
});

test("edits far from the files of the task in progress are drift", async () => {
  const session = await fakeSession();
  await session.command("task", "Retry --file src/upload/retry.ts");
  await session.call("idumb_todo", { action: "set", number: 1, status: "in_progress" });

  const turn = await session.say("Go", { replies: times(8, (n) => write(`billing/${n}.ts`)) });
  expect(block(turn.last.conversation, "NOTE")).toContain("task 1. Retry");
});

test.each([
  ["in the same command", (n) => [shell(`sleep 0.00${n}; sh status.sh`)]],
  ["in a call of its own", (n) => [shell(`sleep 0.00${n}`), shell("sh status.sh")]],
])("polling with a sleep %s is noted at the 30th result, and never refused", async (_name, round) => {
  const session = await fakeSession({ files: { "status.sh": "echo pending, pid $$" } });
  const turn = await session.say("Wait for CI", { replies: [...times(33, round), "ok"] });

  const polls = turn.results.filter((result) => result.includes("pending"));
  expect(marks(polls)).toBe(`${".".repeat(29)}N...`);
  expect(polls[29]).not.toContain("refused");
  expect(prefixBreaks(session.requests)).toEqual([]);
});

test("retries of a script that differ in trifles are a loop", async () => {
  const session = await fakeSession({ files: { "try.sh": "echo Error in process $$ at $(date +%s%N); exit 1" } });
  const replies = times(5, (n) => shell(`sh ${" ".repeat(n)}try.sh 2>&1 | tail -${10 + n}`));

  expect(marks((await session.say("Go", { replies: [...replies, "ok"] })).results)).toBe("..N.R");
});
