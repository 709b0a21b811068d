import { type RunOptions, type RunResult, runProgram } from "./process/run.js";

/**
 * git's housekeeping keeps only what the current index refers to. Under a scratch index it would drop what the user
 * has staged. Hooks inherit these settings, so the commands that they run start none either.
 */
const NO_MAINTENANCE = ["gc.auto=0", "maintenance.auto=false", "splitIndex.sharedIndexExpire=never"];

/** Nobody is there to answer a prompt, and a command that only reads must not rewrite the user's index. */
const UNATTENDED = {
  GIT_OPTIONAL_LOCKS: "0",
  GIT_TERMINAL_PROMPT: "0",
  GIT_EDITOR: ":",
  GPG_TTY: undefined,
  SSH_ASKPASS_REQUIRE: "never",
};

/** Every git command of iDumb's goes through here. Never rejects. */
export function runGit(args: readonly string[], options: RunOptions): Promise<RunResult> {
  const settings = NO_MAINTENANCE.flatMap((setting) => ["-c", setting]);

  return runProgram("git", [...settings, ...args], { ...options, env: { ...UNATTENDED, ...options.env } });
}
