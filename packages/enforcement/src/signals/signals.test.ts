import { marker, settingsSchema } from "@idumb/core";
import { expect, test } from "vitest";
import {
  CallWatch,
  judgeRepetition,
  newCallHistory,
  noteCall,
  noteFor,
  noteLoopRefusal,
  noteResult,
  overloadOf,
  pathsIn,
  scoreOf,
} from "../index.js";

const sh = (command, output = "ok", isFailure = false) => ({
  call: { tool: "bash", args: { command }, paths: [], sleeps: command.includes("sleep") },
  result: { output, isFailure },
});
const bad = (command, output = "error") => sh(command, output, true);
const edit = (path, change, scope) => ({
  call: { tool: "edit", args: { path, change }, paths: [path], sleeps: false },
  result: { output: "done", isFailure: false, change: path + change, scope },
});
const times = (count, steps) => Array.from({ length: count }, (_, i) => steps(i)).flat();
const edits = (scope, ...paths) => paths.map((path) => edit(path, 1, [scope]));

function watched({ tool, args, paths, sleeps }) {
  const kinds = { bash: { kind: "shell", command: args.command ?? "" }, edit: { kind: "write", changes: [] } };
  return { use: { tool, input: args, kind: "other", ...kinds[tool] }, paths, sleeps };
}

/** Plays the steps with the history stored and read back before each. The deprecated class must say the same. */
function play(steps) {
  let history = newCallHistory();
  const events = steps.flatMap((step, i) => {
    history = JSON.parse(JSON.stringify(history));
    const call = watched(step.call);

    noteCall(history, call);
    if (!judgeRepetition(history, call))
      return noteResult(history, call, step.result).map(({ type }) => `${i + 1}:${type}`);
    return `${i + 1}:${noteLoopRefusal(history).shouldEndTurn ? "hopeless" : "refused"}`;
  });

  expect(playWithCallWatch(steps)).toBe(events.join(" "));
  return events.join(" ");
}

function playWithCallWatch(steps) {
  const watch = new CallWatch();
  return steps
    .flatMap(({ call, result }, i) => {
      const { refusal, isHopeless } = watch.before(call);
      if (refusal) return `${i + 1}:${isHopeless ? "hopeless" : "refused"}`;
      return watch.after(call, result).map(({ type }) => `${i + 1}:${type}`);
    })
    .join(" ");
}

test("a description tells two calls apart, unless it is only a caption", () => {
  const result = { output: "ok", isFailure: false };
  const tries = (tool) => times(5, (i) => ({ call: { ...sh("a").call, tool, args: { description: `${i}` } }, result }));
  expect([play(tries("tickets_comment")), play(tries("bash"))]).toEqual(["", "3:loop 5:refused"]);
});

test.each([1, 1000, 70_000])("calls and results of %i characters are compared to their ends", (size) => {
  const text = "x".repeat(size);
  expect(play(times(3, (i) => sh(text, `${text} ${i}.5s`)))).toBe("3:loop");
  expect(play(times(3, (i) => sh(`${text}${i}`, text)))).toBe("");
  expect(play(times(3, (i) => sh(text, `${text}${i}`)))).toBe("");
});

test.each([
  ["one call", times(7, () => bad("a")), "3:loop 5:refused 6:refused 7:hopeless"],
  ["noise", times(3, (i) => bad("a", `${i}.2s pid ${i} ses_a${i} /tmp/x${i} 10:00:0${i}`)), "3:loop"],
  ["a pair", times(5, () => [sh("a"), sh("b")]), "5:loop 9:refused 10:refused"],
  ["a cycle of five", times(4, () => [..."abcde"].map((name) => sh(name))), "11:loop"],
  ["another call", [...times(5, () => bad("a")), sh("b"), bad("a")], "3:loop 5:refused 7:refused"],
  ["a fix", [...times(5, () => bad("a")), edit("f", 1), bad("a")], "3:loop 5:refused"],
  ["guessing", times(9, (i) => bad(`run ${i}`)), "4:confusion"],
  ["undoing", times(5, (i) => edit("f", i % 2)), "4:confusion"],
  ["straying", edits("src/a.ts", "x/a.ts", "x/b.ts", "y/c.ts", "y/d.ts"), "3:drift"],
])("notices %s", (_name, steps, want) => expect(play(steps)).toBe(want));

test.each([
  ["edit and test rounds", times(30, (i) => [edit("f", i), bad("test"), bad("lint")])],
  ["a falling count", times(9, (i) => bad("test", `${9 - i} failed`))],
  ["polling", times(9, () => [bad("status"), sh("sleep 1")])],
  ["an investigation", times(30, (i) => [sh("git status"), sh(`cat ${i}`)])],
  ["empty searches", times(9, (i) => bad(`grep ${i} f`, ""))],
  ["one revert", times(3, (i) => edit("f", i % 2))],
  ["siblings", edits("src/a.ts", "src/b.ts", "src/c.ts", "src/d.ts")],
  ["a glob", edits("src/**/*.ts", "src/b.ts", "src/c.ts", "src/d.ts")],
  ["tests and task notes", edits("src", "tests/b.ts", "TODO.md", ".opencode/a.md")],
])("leaves %s alone", (_name, steps) => expect(play(steps)).toBe(""));

test("a repeat ignores key order, description and timeout", () => {
  const watch = new CallWatch();
  const seen = (args) => watch.before({ ...sh("").call, args }).isRepeat;
  expect([{ a: 1, b: 2 }, { b: 2, a: 1, timeout: 1, description: "x" }, { a: 2 }].map(seen)).toEqual([
    false,
    true,
    false,
  ]);
});

test("finds paths, not prose", () => {
  const text = "Fix **src/a.ts**, `auth/jwt` and/or docs/ in Node.js, e.g. b.py:12. See https://x.dev/a.md";
  expect(pathsIn(text)).toEqual(["src/a.ts", "auth/jwt", "docs/", "b.py"]);
});

test("overload starts at half of a known limit", () => {
  expect([overloadOf(49, 100), overloadOf(9, 0), overloadOf(85, 100)?.severity]).toEqual([undefined, undefined, 85]);
});

test.each([
  ["contradiction 40 1,contradiction 40 2", { action: "pause", value: 70 }],
  ["loop 90 1", { action: "continue", value: 0 }],
  ["overload 95 2,overload 55 2", { action: "continue", value: 55 }],
  ["drift 70 2,drift 70 2,loop 90 2", { action: "escalate", scores: { drift: 100 } }],
])("scores %s", (list, want) => {
  const signals = list.split(",").map((item) => {
    const [type, severity, turn] = item.split(" ");
    return { type, severity: Number(severity), turn: Number(turn), evidence: item };
  });
  expect(scoreOf(signals, 2, settingsSchema.parse({}).thresholds)).toMatchObject(want);
});

test("a note keeps evidence as text", () => {
  expect(noteFor("loop", [marker("X")])).toMatch(/^LOOP_DETECTED/);
  expect(noteFor("loop", [marker("X")])).not.toContain(marker("X"));
});

test("judging changes nothing, and a history holds no secret and no output", () => {
  const history = newCallHistory();
  const call = watched(sh(`gh ghp_${"a1".repeat(18)}`).call);
  for (let i = 0; i < 4; i++) noteResult(history, call, { output: "private output", isFailure: true });

  const stored = JSON.stringify(history);
  expect(judgeRepetition(history, call)?.code).toBe("LOOP_DETECTED");
  expect(JSON.stringify(history)).toBe(stored);
  expect(stored).not.toMatch(/a1a1|private/);
});

test("a history forgets its oldest calls", () => {
  const history = newCallHistory();
  const isRepeat = (n) => noteCall(history, watched(sh(`echo ${n}`).call)).isRepeat;
  for (let n = 0; n < 600; n++) isRepeat(n);

  expect([isRepeat(599), isRepeat(100), isRepeat(0)]).toEqual([true, true, false]);
});
