import { expect, test } from "vitest";
import {
  bash,
  block,
  call,
  hang,
  httpError,
  overflow,
  parallel,
  prefixBreaks,
  returns,
  task,
  until,
  useHost,
  write,
} from "../src/harness/index.js";

const host = useHost({ env: { OPENCODE_EXPERIMENTAL_BACKGROUND_SUBAGENTS: "1" } });

const delegating = { mode: "all", permission: { task: "allow" } };
const agent = { a: delegating, b: delegating, c: delegating, d: delegating };
// OpenCode 2 lets no plugin raise its limit, so `idumb init` writes this one. On OpenCode 1, the plugin sets it.
const nesting = host.version === 2 ? 3 : undefined;
/** Matches a subagent's result that holds this text and nothing more. */
const bareResult = (text) =>
  host.version === 1
    ? new RegExp(`^<task .*\n<task_result>\n${text}\n</task_result>\n</task>$`)
    : new RegExp(`^<subagent .*\n${text}\n</subagent>$`);
const registry = async (project) => JSON.parse((await project.cli("status", "--json")).stdout).delegations;

test("of five parallel children one hangs: four results and one partial, the same ever after", async () => {
  const project = await host.project({ settings: { delegation: { idleSeconds: 3 } } });
  const session = await project.session();
  const jobs = ["job-0", "job-1", "job-2", "job-3", "job-4"];
  const children = Object.fromEntries(jobs.map((job) => [job, [`Result of ${job}`]]));
  // A tool that outlasts idleSeconds is no silence.
  children["job-1"].unshift(bash("sleep 4"));
  children["job-2"] = [write("half.txt"), hang("Half way through")];
  const turn = await session.say("Go", {
    replies: [
      parallel(...jobs.map((job) => task("general", job, { description: job }))),
      call("idumb_state", { action: "status" }),
      "ok",
    ],
    children,
  });
  for (const n of [0, 1, 3, 4]) expect(turn.results[n]).toMatch(bareResult(`Result of job-${n}`));
  expect(turn.results[2]).toMatch(
    /"status":"partial".*"code":"TIMEOUT".*(task_id|sessionID)[\s\S]*Half way through[\s\S]*Changed: half.txt/,
  );
  expect(turn.results[5]).toMatch(/job-2 \[partial TIMEOUT\]/);
  expect(turn.results[5]).toContain("Result of job-4");
  for (const { description, childSession } of await registry(project)) {
    const { user } = project.requests.find((request) => request.session === childSession);
    expect(user.replace("You are a subagent spawned by another session.\n", "")).toBe(description);
  }
  await session.say("More");
  await project.close();
  await session.say("Again");
  expect(prefixBreaks(session.requests)).toEqual([]);
  await project.toast("TIMEOUT");
});

test("a sleeping grandchild is stopped at the deadline, and the child can be resumed", async () => {
  const project = await host.project({ config: { agent }, nesting, settings: { delegation: { timeoutSeconds: 3 } } });
  const session = await project.session();
  const turn = await session.say("Go", {
    replies: [task("a", "Work"), "ok"],
    children: {
      a: [{ ...task("b", "Sleep"), text: "Handing on" }],
      b: [bash("echo $$ > pid; exec sleep 600")],
    },
  });
  expect(turn.results[0]).toMatch(/"TIMEOUT"[\s\S]*Handing on[\s\S]*Changed: pid/);
  expect(() => process.kill(Number(project.read("pid")), 0)).toThrow();
  const [first] = await registry(project);
  const resumed = await session.say("Resume", {
    replies: [task("a", "Finish", { resumes: first.childSession }), "ok"],
    children: { a: ["Finished"] },
  });
  expect(resumed.results[0]).toContain("Finished");
  expect((await registry(project)).map(({ target, status }) => `${target} ${status}`)).toEqual([
    "a partial",
    "b interrupted",
    "a success",
  ]);
});

test("a cycle and a fourth level are refused, and a compaction keeps depth and anchors", async () => {
  const project = await host.project({ config: { agent }, nesting });
  await project.cli("anchor", "add", "Never push to main");
  const turn = await (await project.session()).say("Go", {
    replies: [task("a", "One"), "ok"],
    children: {
      a: [task("a", "Myself"), task("b", "Two"), "a done"],
      b: [overflow(task("a", "Back")), task("c", "Three"), "b done"],
      c: [task("d", "Four"), "c done"],
    },
  });
  expect(turn.child("a").results[0]).toContain("CYCLE_DETECTED");
  // The refusal is in the summariser's request, or on OpenCode 2 in the one after it.
  expect(turn.compactions[0].text + turn.child("b").requests[1].text).toMatch(/CYCLE_DETECTED.*build > a > b > a/);
  expect(turn.child("c").results[0]).toMatch(/^MAX_DEPTH_EXCEEDED.*build > a > b > c > d/);
  for (const name of ["b", "c"]) expect(turn.child(name).last.system).toContain("Never push to main");
  expect(turn.children.size).toBe(3);
  expect(await registry(project)).toMatchObject([
    { depth: 1 },
    { depth: 2 },
    { depth: 3, chain: ["build", "a", "b", "c"] },
  ]);
});

test("false claims are caught, and a mended return is a success", async () => {
  const project = await host.project({ files: { "old.txt": "", "package.json": { scripts: { test: "exit 3" } } } });
  const claim = (path) => returns({ artifacts: [{ type: "file", path }] });
  const children = {
    "case-file": [claim("ghost.txt"), claim("ghost.txt")],
    "case-id": [
      returns({ session_id: "sess_1_wrong" }),
      '{"status": "success", "session_id": "sess_1_wrong", "summary": "x", "artifacts": []}',
    ],
    "case-json": ['{"status": "success", "summary": ', "Still broken {"],
    "case-empty": [""],
    "case-provider": [httpError(400)],
    "case-mended": [claim("late.txt"), write("late.txt"), claim("late.txt")],
    "case-flags": [bash("npm test"), claim("old.txt")],
  };
  const turn = await (await project.session()).say("Go", {
    replies: [parallel(...Object.keys(children).map((name) => task("idumb-builder", name))), "ok"],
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
  expect(JSON.stringify(turn.last.body.messages)).not.toContain("IDUMB:RETURN");
  expect(prefixBreaks(project.requests)).toEqual([]);
});

test("a wait for the user is announced, and does not count", async () => {
  const config = { agent: { a: { mode: "subagent", permission: { bash: "ask" } } } };
  const project = await host.project({ config, settings: { delegation: { timeoutSeconds: 3 } } });
  const turn = (await project.session()).start("Go", {
    replies: [task("a", "Ask"), "ok"],
    children: { a: [bash("echo hi"), "Allowed"] },
    permission: "wait",
  });
  await project.toast("a is waiting for you");
  await new Promise((resolve) => setTimeout(resolve, 3500));
  await project.answer(turn.permissions[0], "once");
  expect((await turn.done).results[0]).toMatch(bareResult("Allowed"));
});

test("background tasks are checked and timed too", async () => {
  const project = await host.project({ settings: { delegation: { idleSeconds: 2, repairAttempts: 0 } } });
  const session = await project.session();
  const launch = parallel(
    task("idumb-builder", "Lie", { background: true }),
    task("general", "Hang", { background: true }),
  );
  await session.say("Go", {
    replies: (_, step) => (step === 0 ? launch : "ok"),
    children: {
      "idumb-builder": [returns({ artifacts: [{ type: "file", path: "ghost" }] })],
      general: [hang("So far")],
    },
  });
  const { conversation } = await until(() =>
    session.requests.find((request) => request.conversation.includes("TIMEOUT")),
  );
  expect(conversation).toMatch(/FILE_NOT_FOUND[\s\S]*TIMEOUT[\s\S]*So far/);
});

// On OpenCode 2 a subtask command runs in the background, with no tool call for iDumb to see.
const command = {
  job: { template: "Do the job", agent: "idumb-builder", subtask: true },
  self: { template: "Again", agent: "a", subtask: true },
};

test.runIf(host.version === 1)(
  "a refused subtask command leaves the session usable, and /review still works",
  async () => {
    const project = await host.project({ config: { agent, command } });
    const session = await project.session();
    const refused = await session.command("self", "", { agent: "a" });
    expect(refused.first.results).toEqual([expect.stringMatching(/^CYCLE_DETECTED/)]);
    expect((await session.say("Next", { replies: ["fine"] })).error).toBeUndefined();
    const review = await session.command("review", "", { agent: "build", children: { build: ["Looks good"] } });
    expect(review.first.results.at(-1)).toContain("Looks good");
  },
);

test.each(host.version === 1 ? ["tool", "subtask"] : ["tool"])(
  "Escape during the repair of a %s call stops the child, and nothing follows",
  async (via) => {
    const project = await host.project({ config: { command } });
    const session = await project.session();
    const children = { "idumb-builder": ["No JSON", hang("Mending")] };
    const done =
      via === "tool"
        ? session.say("Go", { replies: [task("idumb-builder", "Work")], children })
        : session.command("job", "", { children, replies: [] });
    await until(() => project.requests.filter(({ parent }) => parent).length === 2);
    const sent = project.requests.length;
    await session.abort();
    await done;
    await until(async () => (await registry(project))[0].status === "interrupted");
    expect(await project.busySessions()).toEqual([]);
    expect(project.requests).toHaveLength(sent);
    const next = await session.say("Something else", { replies: ["fine"] });
    expect(next.first.text).not.toContain("TIMEOUT");
    expect(project.requests).toHaveLength(sent + 1);
  },
);

test("after kill -9, what was running is interrupted, and a subtask does not run again", async () => {
  const project = await host.project({ config: { command } });
  const [first, second] = [await project.session(), await project.session()];
  const children = { "idumb-builder": [{ ...bash("true"), text: "Begun" }, hang()] };
  first.start("Go", { replies: [task("idumb-builder", "Work")], children });
  if (host.version === 1) second.command("job", "", { children }).catch(() => {});
  else second.start("Go", { replies: [task("idumb-builder", "Work")], children });
  await until(() => project.requests.filter(({ parent }) => parent).length === 4);
  expect(await registry(project)).toMatchObject([{ status: "running" }, { status: "running" }]);
  await host.restart("crash");
  expect(await registry(project)).toMatchObject([{ status: "interrupted" }]);
  for (const session of [first, second]) {
    const turn = await session.say("Hello again", { replies: ["fine"] });
    expect(turn.first.results).toEqual([expect.stringMatching(/INTERRUPTED[\s\S]*Begun/)]);
  }
});

test("a huge answer stays cut, and a piped check is not reported as passing", async () => {
  const project = await host.project({ files: { "package.json": { scripts: { test: "exit 1" } } } });
  const turn = await (await project.session()).say("Go", {
    replies: [task("general", "Report"), "ok"],
    children: { general: [bash("npm test 2>&1 | tail -1"), "A long line of findings.\n".repeat(8000)] },
  });
  expect(turn.results[0].length).toBeLessThan(60_000);
  expect(block(turn.results[0], "RECEIPT")).toContain("exit code hidden");
});
