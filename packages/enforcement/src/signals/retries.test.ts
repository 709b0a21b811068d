import fc from "fast-check";
import { expect, test } from "vitest";
import { judgeRepetition, newCallHistory, noteCall, noteResult } from "./index.js";
import { withoutNoise } from "./noise.js";

const times = (count, steps) => Array.from({ length: count }, (_, n) => steps(n)).flat();
const sh = (command, output = "Error", change = undefined) => ({ command, output, change });

/** Gives the numbers of the calls that were noted or refused. Every call exits 0, as it does behind a pipe. */
function play(steps) {
  const history = newCallHistory();

  const events = steps.flatMap(({ command, output, change }, index) => {
    const use = { kind: "shell", tool: "shell", input: { command }, command };
    const call = { use, paths: [], sleeps: command.includes("sleep") };

    noteCall(history, call);
    if (judgeRepetition(history, call)) return `${index + 1}:refused`;
    return noteResult(history, call, { output, isFailure: false, change }).map(({ type }) => `${index + 1}:${type}`);
  });
  return events.join(" ");
}

test.each([
  ["2026-03-01T10:00:01.123Z down", "2026-03-02T11:20:09.9Z down"],
  ["[01/Mar/2026:10:00:01 +0000] 502", "[01/Mar/2026:10:07:44 +0000] 502"],
  ["-rw-r--r-- 1 a 12 Mar  1 10:00 out", "-rw-r--r-- 1 a 12 Mar  1 10:02 out"],
  ["see run-20260301-100001.log", "see run-20260301-100109.log"],
  ["===== 1 failed in 9.91s =====", "==== 1 failed in 10.02s ====="],
  ["Time: 00:00.012", "Time: 00:01.340"],
  ["real\t0m59.2s", "real\t1m0.1s"],
  ['{"elapsed_ms": 12, "ts": 1772359201.25}', '{"elapsed_ms": 340, "ts": 1772359299.5}'],
  ["queued about a minute ago", "queued about 3 minutes ago"],
  ["run.sh: line 2: 4411 Killed", "run.sh: line 2: 4502 Killed"],
  ["thread 'a' (811) panicked", "thread 'a' (907) panicked"],
  ["==41==leak, app[4411]: x", "==57==leak, app[4502]: x"],
  ["/tmp/pytest-of-a/pytest-7/x0", "/tmp/pytest-of-a/pytest-8/x0"],
  ["C:\\Temp\\a1\\x", "C:\\Temp\\zq\\x"],
  ["<A at 0x7f3a2c1b9d60> B@1b6d3586", "<A at 0x7fe0aa01c2f0> B@4554617c"],
  ["refused 127.0.0.1:41231", "refused 127.0.0.1:53007"],
  ["Error: ETIMEDOUT 104.16.2.35:443", "Error: ETIMEDOUT 104.16.9.1:443"],
  ["failed job 3f2b8c1e-0a4d-4e6f-9b1a-7c5d2e8f0a13", "failed job 9a1c7e55-2b3d-4f60-8c2e-1d4b6a9f3e70"],
  ["TypeError in box 3f2b8c1e0a4d", "TypeError in box 9a1c7e552b3d"],
  ["error req_8fK2mQ9xLp", "error req_Zt4Vb7Hn1c"],
  ["x-request-id: abc", "x-request-id: qrs"],
  ["Randomized with seed 4411", "Randomized with seed 90"],
  ["\u001b[31mFAIL\u001b[0m a\r\n", "FAIL a\n"],
  ["ok a\nFAIL b\n..F. [100%]", "FAIL b\nok a\nF... [100%]"],
  ["[gw0] [ 50%] PASSED a\n[gw1] [100%] FAILED b", "[gw0] [ 50%] FAILED b\n[gw1] [100%] PASSED a"],
  [
    "100 12 100 12 0 0 4567 0 --:--:-- --:--:-- --:--:-- 6000",
    "100 12 100 12 0 0 11k 0 --:--:-- --:--:-- --:--:-- 12k",
  ],
])("%j and %j are one result", (one, other) => {
  expect(play(times(3, (n) => sh("try", n % 2 ? one : other)))).toBe("3:loop");
});

test.each([
  ["a falling count", (n) => `${40 - n} failed in 1.${n}s`],
  ["a growing log", (n) => "10:00:01 tick\n".repeat(n + 1)],
  ["a percentage", (n) => `0%\r${n}% at 1.${n}MB/s`],
  ["a bar", (n) => `[${"=".repeat(n)}>${" ".repeat(40 - n)}]`],
  ["dots", (n) => ".".repeat(n)],
  ["bytes", (n) => `${1_700_000_000 + n} bytes`],
  ["another line", (n) => `Error at a.ts:${n}:12`],
  ["another test", (n) => `FAILED test_case${n} batch${n}Upload`],
  ["another value", (n) => `Error: expected 1000000, got ${2_000_000 + n}`],
  ["a count of records", (n) => `process ${100 + n} of 900`],
  ["a count after a label", (n) => `took ${n} steps`],
  ["new records", (n) => `{"id":"3f2b8c1e-0a4d-4e6f-9b1a-7c5d2e8f0a${10 + n}","error":null}`],
  ["new commits", (n) => `HEAD is now at 3f2b8c${10 + n}`],
])("%s is progress, with or without a sleep", (_name, output) => {
  expect(play(times(35, (n) => sh("look", output(n))))).toBe("");
  expect(play(times(35, (n) => [sh("sleep 1", ""), sh("pgrep job", "7"), sh("look", output(n))]))).toBe("");
});

test.each([
  ["spacing", (n) => `npm ${" ".repeat(n)}test${n % 2 ? " && " : "&&"}ls `],
  ["a time limit", (n) => `timeout ${n + 1}0 npm test`],
  ["2>&1", (n) => `npm test${n % 2 ? " 2>&1" : ""}`],
  ["a tail", (n) => (n ? `npm test 2>&1 | tail ${n % 2 ? "-n " : "-"}${n}0` : "npm test")],
])("calls that differ in %s are one call", (_name, command) => {
  expect(play(times(5, (n) => sh(command(n))))).toBe("3:loop 5:refused");
});

test.each([
  ["quoted spacing", (n) => `grep 'a${" ".repeat(n)}b' f`],
  ["a here-document", (n) => `python <<X\n${" ".repeat(n)}a\nX`],
  ["a page", (n) => `tail -n +${n}00 f | head -100`],
  ["a page by head", (n) => `head -${n}00 f | tail -100`],
])("calls that differ in %s are not", (_name, command) => {
  expect(play(times(6, (n) => sh(command(n))))).toBe("");
});

test("asking for more of a stuck call's output is not refused, and two views of it are still a cycle", () => {
  expect(play([...times(4, () => sh("t | tail -5")), sh("t | tail -90", "More")])).toBe("3:loop");
  expect(play(times(5, () => [sh("t | tail -5"), sh("t | tail -90", "More")]))).toBe("5:loop 9:refused 10:refused");
});

test.each([
  ["one command", times(61, (n) => sh(`sleep ${n}m && ci`)), "30:loop 60:loop"],
  ["a sleep of its own", times(40, (n) => [sh(`sleep ${n}`, ""), sh("ci")]), "60:loop"],
  ["two polls", times(40, () => [sh("a"), sh("b"), sh("sleep 1", "")]), "88:loop"],
  ["sleep alone", times(40, (n) => sh(`sleep ${n}`, "")), "30:loop"],
  ["a poll that logs", times(40, (n) => sh("sleep 1; ci | tee -a log", "queued", `${n}`)), "30:loop"],
  ["sleeps between new calls", times(40, (n) => [sh("sleep 1", ""), sh(`get ${n}`)]), ""],
  ["edits between", times(40, (n) => [sh(`edit ${n}`, "", `${n}`), sh("sleep 1; ci")]), ""],
  ["a habit", [sh("sleep 1"), ...times(40, (n) => [sh("git status", "clean"), sh(`cat ${n}`)])], ""],
])("polling: %s", (_name, steps, want) => expect(play(steps)).toBe(want));

test("the order of lines never matters, and a count always does", () => {
  const lines = fc.array(fc.stringMatching(/^[a-z0-9 .:%]{0,30}$/));

  fc.assert(
    fc.property(lines, fc.nat(9999), (some, count) => {
      const quiet = (all) => withoutNoise(all.join("\n"), true);

      expect(quiet(some.toReversed())).toBe(quiet(some));
      expect(quiet([...some, `${count} failed`])).not.toBe(quiet([...some, `${count + 1} failed`]));
    }),
    { seed: 1 },
  );
});
