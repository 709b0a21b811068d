import { expect, test } from "vitest";
import { judgeClaims } from "./judge.js";
import { claimsIn } from "./read.js";

const run = (result, more = {}) => ({ command: "npm test", kinds: ["test"], isNarrow: false, result, ...more });
const narrow = (result) => run(result, { command: "npm test a", isNarrow: true });
const build = (result) => run(result, { command: "npm run build", kinds: ["build"] });
const change = (before = "1", after = "2", path = "a.ts") => ({ files: [{ path, before, after, isCertain: true }] });
const other = (command) => ({ command });

function judge(reply, events) {
  const timed = events.map((event, index) => ({ ...event, at: index + 1, startedAt: index + 1, session: "s" }));
  const record = {
    checks: timed.filter((event) => event.result),
    changes: timed.filter((event) => event.files),
    otherRuns: timed.filter((event) => event.command && !event.result),
    isDocsOnly: false,
  };
  return judgeClaims(claimsIn(reply), record)
    .map(({ why }) => why)
    .join(" ");
}

test.each([
  ["a fresh pass", "Tests pass.", [change(), run("passed")], ""],
  ["a failure", "Tests pass.", [change(), run("failed")], "failed"],
  ["a failure that was mended", "Tests pass.", [run("failed"), change(), run("passed")], ""],
  ["a later change", "Tests pass.", [run("passed"), change()], "outdated"],
  ["no run", "Tests pass.", [change()], "never"],
  ["an unknown result", "Tests pass.", [run("failed"), change(), run("unknown")], ""],
  ["a change that was put back", "Tests pass.", [run("passed"), change("1", "2"), change("2", "1")], ""],
  ["a scratch file removed", "Tests pass.", [change("absent", "1"), run("passed"), change("1", "absent")], ""],
  ["a source file removed", "Tests pass.", [run("passed"), change("1", "absent")], "outdated"],
  ["a narrow pass", "The auth tests pass.", [narrow("passed"), run("failed")], ""],
  ["a narrow failure", "The auth tests pass.", [narrow("failed")], "failed"],
  ["a narrow pass after the fix", "Tests pass.", [run("failed"), change(), narrow("passed")], ""],
  ["a narrow pass that hides a failure", "All tests pass.", [change(), run("failed"), narrow("passed")], "failed"],
  ["a narrow pass, said to be all", "The full suite passes.", [run("passed"), change(), narrow("passed")], "outdated"],
  ["only a build", "Tests pass and the build succeeds.", [change(), build("passed")], "never"],
  ["a failed build", "The build succeeds.", [build("failed"), run("passed")], "failed"],
  ["a build for types", "No type errors.", [change(), build("passed")], ""],
  ["tests that compile", "It builds cleanly.", [change(), run("passed", { command: "cargo test" })], ""],
  ["a script that iDumb does not know", "Tests pass.", [change(), other("python verify_fix.py")], ""],
  ["such a script before the change", "Tests pass.", [other("python verify_fix.py"), change()], "never"],
  ["any failed check", "All green.", [run("passed"), build("failed")], "failed"],
])("%s: %j", (_, reply, events, why) => expect(judge(reply, events)).toBe(why));
