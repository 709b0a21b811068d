import { describe, expect, test } from "vitest";
import {
  block,
  call,
  codesOf,
  delegate,
  fakeClock,
  fakeProject,
  fakeSession,
  hang,
  overflow,
  parallel,
  prefixBreaks,
  returns,
  shell,
  until,
  write,
} from "../testing/index.js";

const agents = { a: {}, b: {}, c: {}, d: {} };
const statuses = async (project) => (await project.delegations()).map(({ target, status }) => `${target} ${status}`);

/** Waits until some session's model has said this. */
function untilSaid(project, text) {
  return until(() =>
    [...project.sessions.values()].some(({ messages }) => JSON.stringify(messages.at(-1) ?? "").includes(text)),
  );
}

test("of five parallel children one hangs: four results and one partial, the same ever after", async () => {
  const project = fakeProject({ settings: { delegation: { idleSeconds: 3 } } });
  const session = await project.session();
  const passSeconds = fakeClock();
  const jobs = ["job-0", "job-1", "job-2", "job-3", "job-4"];
  const children = Object.fromEntries(jobs.map((job) => [job, [`Result of ${job}`]]));
  // A tool that outlasts idleSeconds is no silence.
  children["job-1"].unshift(shell("touch .git/begun; until test -f .git/go; do sleep 0.01; done"));
  children["job-2"] = [write("half.txt"), hang("Half way through")];

  const running = session.say("Go", {
    replies: [parallel(...jobs.map((job) => delegate("general", job))), call("idumb_state", { action: "status" })],
    children,
  });
  await untilSaid(project, "Half way through");
  await until(() => project.exists(".git/begun") && project.memory.runs.length === 2);
  passSeconds(4);
  project.write(".git/go", "");
  const { results } = await running;

  for (const n of [0, 1, 3, 4]) expect(results[n]).toMatch(new RegExp(`^<result .*\nResult of job-${n}\n</>`));
  expect(results[2]).toMatch(/"status":"partial".*"code":"TIMEOUT".*resume ses_[\s\S]*Half way through[\s\S]*half.txt/);
  expect(results[5]).toMatch(/job-2 \[partial TIMEOUT\]/);
  expect(results[5]).toContain("Result of job-4");
  expect(project.toasts).toEqual([expect.stringMatching(/^TIMEOUT/)]);

  await session.say("More");
  await project.restart();
  await session.say("Again");
  expect(prefixBreaks(session.requests)).toEqual([]);
});

test("a sleeping grandchild is stopped at the deadline, and the child can be resumed", async () => {
  const project = fakeProject({ agents, settings: { delegation: { timeoutSeconds: 3 } } });
  const session = await project.session();
  const passSeconds = fakeClock();

  const running = session.say("Go", {
    replies: [delegate("a", "Work")],
    children: { a: [{ ...delegate("b", "Sleep"), text: "Handing on" }], b: [shell("touch begun; exec sleep 600")] },
  });
  await until(() => project.exists("begun"));
  passSeconds(2.8);
  expect(await statuses(project)).toEqual(["a running", "b running"]);
  passSeconds(0.4);
  expect((await running).results[0]).toMatch(/"TIMEOUT"[\s\S]*Handing on[\s\S]*Changed: begun/);

  const [{ childSession }] = await project.delegations();
  const resumed = await session.say("Resume", {
    replies: [delegate("a", "Finish", { resumes: childSession })],
    children: { a: ["Finished"] },
  });
  expect(resumed.results[0]).toContain("Finished");
  expect(await statuses(project)).toEqual(["a partial", "b interrupted", "a success"]);
});

test("a cycle and a fourth level are refused, and a compaction keeps depth and anchors", async () => {
  const project = fakeProject({ agents });
  await project.cli("anchor", "add Never push to main");
  const turn = await (await project.session()).say("Go", {
    replies: [delegate("a", "One"), "ok"],
    children: {
      a: [delegate("a", "Myself"), delegate("b", "Two"), "a done"],
      b: [overflow(delegate("a", "Back")), delegate("c", "Three"), "b done"],
      c: [delegate("d", "Four"), "c done"],
    },
  });
  expect(turn.child("a").results[0]).toContain("CYCLE_DETECTED");
  expect(project.toasts.join("\n")).toMatch(/CYCLE_DETECTED.*build > a > b > a/);
  expect(turn.child("c").results[0]).toMatch(/^MAX_DEPTH_EXCEEDED.*build > a > b > c > d/);
  for (const name of ["b", "c"]) expect(turn.child(name).last.system).toContain("Never push to main");
  expect(turn.children.size).toBe(3);
  expect(await project.delegations()).toMatchObject([
    { depth: 1 },
    { depth: 2 },
    { depth: 3, chain: ["build", "a", "b", "c"] },
  ]);
});

test("false claims are caught, and a mended return is a success", async () => {
  const project = fakeProject({ files: { "old.txt": "", "package.json": { scripts: { test: "exit 3" } } } });
  const claim = (path) => returns({ artifacts: [{ type: "file", path }] });
  const children = {
    "case-file": [claim("ghost.txt"), claim("ghost.txt")],
    "case-id": [
      returns({ session_id: "sess_1_wrong" }),
      '{"status": "success", "session_id": "sess_1_wrong", "summary": "x", "artifacts": []}',
    ],
    "case-json": ['{"status": "success", "summary": ', "Still broken {"],
    "case-empty": [""],
    "case-provider": [{ error: "Bad request" }],
    "case-mended": [claim("late.txt"), write("late.txt"), claim("late.txt")],
    "case-flags": [shell("npm test"), claim("old.txt")],
  };
  const turn = await (await project.session()).say("Go", {
    replies: [parallel(...Object.keys(children).map((name) => delegate("idumb-builder", name))), "ok"],
    children,
  });
  expect(
    turn.results.map((result) => result.match(/"code":"(\w+)"/)?.[1] ?? result.match(/"status":"(\w+)"/)?.[1]),
  ).toEqual([
    "FILE_NOT_FOUND",
    "VALIDATION_FAILED",
    "VALIDATION_FAILED",
    "EMPTY_RESULT",
    "UNKNOWN_ERROR",
    "success",
    "success",
  ]);
  expect(turn.results[2]).toContain("Still broken {");
  expect(turn.child("case-file").last.user).toContain("ghost.txt");
  expect(block(turn.results[5], "RECEIPT")).toContain("Changed: late.txt");
  expect(block(turn.results[6], "RECEIPT")).toMatch(
    /`npm test` exited 3[\s\S]*last check failed[\s\S]*never touched: old.txt/,
  );
  expect(turn.last.conversation).not.toContain("IDUMB:RETURN");
  expect(prefixBreaks(project.requests)).toEqual([]);
});

test("a script's file goes to the right child, or is marked uncertain", async () => {
  const project = fakeProject({ files: { "gen.sh": 'sleep 0.3; echo x > "$1.out"\n' } });
  const turn = await (await project.session()).say("Go", {
    replies: [
      parallel(delegate("general", "left"), delegate("general", "right")),
      parallel(delegate("general", "writer"), delegate("general", "reader")),
      "ok",
    ],
    children: {
      left: [shell("sh gen.sh left"), "done"],
      right: [shell("sh gen.sh right"), "done"],
      writer: [shell("sh gen.sh alone"), "done"],
      reader: [shell("sleep 0.3; ls"), "done"],
    },
  });
  const [left, right, writer, reader] = turn.results.map((result) => block(result, "RECEIPT"));
  expect([left, right]).toEqual([expect.stringContaining("left.out"), expect.stringContaining("right.out")]);
  expect(left).not.toMatch(/Changed: .*right.out/);
  expect(right).not.toMatch(/Changed: .*left.out/);
  expect([writer.trim(), reader]).toEqual(["Changed: alone.out", ""]);
});

test("a piped check is not reported as passing", async () => {
  const project = fakeProject({ files: { "package.json": { scripts: { test: "exit 1" } } } });
  const turn = await (await project.session()).say("Go", {
    replies: [delegate("general", "Report"), "ok"],
    children: { general: [shell("npm test 2>&1 | tail -1"), "All is well."] },
  });
  expect(block(turn.results[0], "RECEIPT")).toContain("exit code hidden");
});

test("a wait for the user is announced once and does not count, and the clock runs again after it", async () => {
  const project = fakeProject({ settings: { delegation: { timeoutSeconds: 3 } } });
  const passSeconds = fakeClock();
  const running = (await project.session()).say("Go", {
    replies: [delegate("general", "Ask")],
    children: { general: [hang("May I?")] },
  });
  await untilSaid(project, "May I?");
  const child = project.engine.delegations.ofChild(project.requests.at(-1).session);

  child.childAsked("q1", "permission (shell)");
  child.childAsked("q1", "permission (shell)");
  passSeconds(8);
  child.userAnswered("q1");
  passSeconds(2);
  expect(child.isStopped).toBe(false);
  expect(project.toasts).toEqual(["general is waiting for you: it needs permission (shell)."]);
  expect(Date.parse(child.record.deadline) - Date.now()).toBe(1000);

  passSeconds(1.2);
  expect((await running).results[0]).toContain("TIMEOUT");
});

test("background tasks are checked and timed too", async () => {
  const project = fakeProject({ settings: { delegation: { idleSeconds: 2, repairAttempts: 0 } } });
  const session = await project.session();
  const passSeconds = fakeClock();
  const background = true;

  await session.say("Go", {
    replies: [parallel(delegate("idumb-builder", "Lie", { background }), delegate("general", "Hang", { background }))],
    children: { Lie: [returns({ artifacts: [{ type: "file", path: "ghost" }] })], Hang: [hang("So far")] },
  });
  await untilSaid(project, "So far");
  await Promise.race(project.background);
  passSeconds(3);
  await Promise.all(project.background);

  expect((await session.say("Well?")).first.conversation).toMatch(/FILE_NOT_FOUND[\s\S]*TIMEOUT[\s\S]*So far/);
  expect(project.stopped).toMatchObject([{ record: { target: "general" }, isCallerUnaware: true }]);
});

test("a message to a background child takes it over, with the files that it has changed", async () => {
  const session = await fakeSession();
  const { project } = session;
  await session.say("Go", {
    replies: [delegate("general", "Begin", { background: true })],
    children: { general: [write("early.txt"), hang("Thinking")] },
  });
  await untilSaid(project, "Thinking");

  const [{ childSession }] = await project.delegations();
  const turn = await session.say("More", {
    replies: [delegate("general", "Also this", { resumes: childSession })],
    children: { general: [write("late.txt")] },
  });
  expect(block(turn.results[0], "RECEIPT")).toContain("Changed: early.txt, late.txt");
  expect(await statuses(project)).toEqual(["general interrupted", "general success"]);
});

test("a child cannot resume the session that it works for", async () => {
  const session = await fakeSession({ agents });
  const turn = await session.say("Go", {
    replies: [delegate("a", "One")],
    children: { a: [delegate("b", "Back", { resumes: session.id })] },
  });

  expect(codesOf(turn.child("a").results)).toEqual(["CYCLE_DETECTED"]);
});

test("Escape during a repair stops the child, and nothing follows", async () => {
  const project = fakeProject();
  const session = await project.session();
  const children = { "idumb-builder": ["No JSON", hang("Mending")] };

  const running = session.say("Go", { replies: [delegate("idumb-builder", "Work")], children });
  await untilSaid(project, "Mending");
  session.escape();
  await running;
  expect(await statuses(project)).toEqual(["idumb-builder interrupted"]);

  const next = await session.say("Something else");
  expect(next.first.results).toEqual([expect.stringContaining("INTERRUPTED")]);
  expect([project.requests.length, project.toasts]).toEqual([4, []]);
});

test.each(["a message", "the host itself"])(
  "when %s resumes a session, what ran at the exit is interrupted",
  async (by) => {
    const project = fakeProject();
    const session = await project.session();
    const children = { "idumb-builder": [{ ...shell("true"), text: "Begun" }, hang("Stuck")] };
    session.say("Go", { replies: [delegate("idumb-builder", "Work")], children });
    await untilSaid(project, "Stuck");
    expect(await statuses(project)).toEqual(["idumb-builder running"]);

    await project.restart();
    expect(await statuses(project)).toEqual(["idumb-builder interrupted"]);
    await (by === "a message" ? session.hear("Hello again") : project.engine.sessionResumed(session.id));
    expect(project.stopped).toHaveLength(1);

    const turn = await session.say("And now?");
    expect(turn.first.results).toEqual([expect.stringMatching(/INTERRUPTED[\s\S]*Begun/)]);
    expect(project.stopped).toHaveLength(1);
  },
);

test("only a child that must answer in JSON is told to, and at observe its prose stands", async () => {
  const files = { "TODO.md": "### 1. Work\n- **Status**: [IN PROGRESS]\n" };
  const run = async (options, agent) => {
    const turn = await (await fakeSession(options)).say("Go", {
      replies: [delegate(agent, "Work")],
      children: { Work: () => "Prose" },
    });
    const { first, requests } = turn.child("Work");
    return [first.user.includes("IDUMB:RETURN"), requests.length, turn.results[0].includes("VALIDATION_FAILED")];
  };

  expect(await run({}, "general")).toEqual([false, 1, false]);
  expect(await run({}, "idumb-builder")).toEqual([true, 2, true]);
  expect(await run({ agents: { "idumb-builder": { prompt: "Mine." } } }, "idumb-builder")).toEqual([false, 1, false]);
  expect(await run({ files, settings: { governance: { level: "strict" } } }, "general")).toEqual([true, 2, true]);
  expect(await run({ settings: { governance: { level: "observe" } } }, "idumb-builder")).toEqual([true, 1, false]);
});

describe.each(["reload", "reloadThroughJson"])("a %s", (reload) => {
  test("in mid-call and mid-delegation loses no role, file or check", async () => {
    const project = fakeProject({ agents, settings: { workflow: { checkCommand: "sh check.sh" } } });
    project.write("check.sh", "touch .git/begun made; until test -f .git/go; do sleep 0.01; done; exit 3");
    const session = await project.session();
    await session.command("anchor", "No b --deny-path b --session");
    await session.command("style", "terse");
    await session.say("Use tabs for indentation.");
    await session.compact();

    const running = session.say("Go", {
      replies: [shell("cat missing"), delegate("a", "One")],
      children: { a: [delegate("b", "Two")], b: [shell("sh check.sh"), write("b"), delegate("a", "Back")] },
    });
    await until(() => project.exists(".git/begun"));
    await project[reload]();
    project.write(".git/go", "");
    const turn = await running;

    expect(codesOf(turn.child("b").results)).toEqual(["ran", "ANCHOR_DENIED", "CYCLE_DETECTED"]);
    expect(block(turn.results[1], "RECEIPT")).toMatch(/Changed: made[\s\S]*`sh check.sh` exited 3/);
    expect(await statuses(project)).toEqual(["a success", "b success"]);
    expect(prefixBreaks(turn.requests)).toEqual([]);
  });

  test("keeps a child's clock running", async () => {
    const project = fakeProject({ settings: { delegation: { timeoutSeconds: 3 } } });
    const passSeconds = fakeClock();
    const running = (await project.session()).say("Go", {
      replies: [delegate("general", "Work")],
      children: { general: [hang("So far")] },
    });
    await untilSaid(project, "So far");

    passSeconds(2);
    await project[reload]();
    passSeconds(1.2);
    expect((await running).results[0]).toMatch(/TIMEOUT[\s\S]*So far/);
  });

  test("in the middle of a loop, or of an edit of TODO.md, forgets neither", async () => {
    const files = { "TODO.md": "### 1. Retry\n- **Status**: [IN PROGRESS]\n" };
    const session = await fakeSession({ files, settings: { workflow: { checkCommand: "false" } } });
    const { project } = session;
    for (let n = 0; n < 4; n++) await session.shell("cat nothing");
    await project[reload]();
    expect((await session.shell("cat nothing")).refusal.code).toBe("LOOP_DETECTED");

    const editing = session.shell('sed -i "s/IN PROGRESS/DONE/" TODO.md; until test -f .git/go; do sleep 0.01; done');
    await until(() => project.read("TODO.md").includes("DONE"));
    await project[reload]();
    project.write(".git/go", "");
    expect((await editing).text).toContain("CHECK_FAILED");
    expect(project.read("TODO.md")).toBe(files["TODO.md"]);
  });
});

test("a compaction's brief names the subagent that is still running", async () => {
  const session = await fakeSession();
  await session.say("Go", {
    replies: [delegate("general", "Count the vaults", { background: true })],
    children: { general: [hang("Counting")] },
  });
  await untilSaid(session.project, "Counting");

  expect(await session.compact()).toContain("general: Count the vaults");
});
