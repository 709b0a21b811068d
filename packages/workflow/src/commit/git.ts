import { stripVTControlCharacters } from "node:util";
import { Refusal, type RunOptions, type RunResult, runGit } from "@idumb/core";

const TIMEOUT_MS = 5 * 60_000;

export function failure(cause: string, next: string): Refusal {
  return new Refusal("GIT_COMMIT_FAILED", cause, next);
}

export function tryGit(at: RunOptions, args: string[], input = ""): Promise<RunResult> {
  return runGit(args, { timeoutMs: TIMEOUT_MS, maxChars: 64_000_000, ...at, input });
}

export async function git(at: RunOptions, args: string[], input = ""): Promise<string> {
  const result = await tryGit(at, args, input);
  if (result.code !== 0) throw explain(args[0], result);
  return result.stdout;
}

export function explain(action: string | undefined, { ending, output }: RunResult): Refusal {
  if (ending === "missing") return failure(`git could not be started (${output}).`, "Install git, then commit.");
  const outcome = { exited: "failed", timeout: "ran out of time", aborted: "was interrupted" }[ending];
  const said = stripVTControlCharacters(output.slice(-3000)).trim();
  const silence = action === "commit" ? " A hook may have stopped it." : "";
  return failure(`git ${action} ${outcome}.${said ? `\n${said}` : silence}`, "Fix the cause, then commit the files.");
}

export async function revParse(at: RunOptions, ...args: string[]): Promise<string> {
  return (await git(at, ["rev-parse", ...args])).replace(/\n$/, "");
}

/** Undefined before the first commit. */
export async function headOf(at: RunOptions): Promise<string | undefined> {
  const result = await tryGit(at, ["rev-parse", "-q", "--verify", "HEAD"]);
  // It exits with 1 for a branch that has no commit, and with 128 when git itself fails.
  if (result.code !== 0 && result.code !== 1) throw explain("rev-parse", result);
  return result.stdout.trim() || undefined;
}

/** The paths under `at.cwd`, and relative to it, that differ from HEAD on disk or in the index. None is ignored. */
export async function dirtyPaths(at: RunOptions): Promise<Set<string>> {
  const [prefix, text] = await Promise.all([
    revParse(at, "--show-prefix"),
    git(at, ["status", "--porcelain", "-z", "--no-renames", "-uall", "--", "."]),
  ]);
  return new Set(text.split("\0").flatMap((record) => record.slice(3 + prefix.length) || []));
}
