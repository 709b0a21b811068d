import { IdumbError } from "../errors.js";
import { runGit } from "../git.js";
import { excerpt } from "../text.js";

const TIMEOUT_MS = 60_000;
const MAX_CHARS = 64_000_000;

export interface GitOptions {
  input?: string;
  timeoutMs?: number | undefined;
}

/** What git printed. Rejects with git's own words if it fails. */
export async function git(cwd: string, args: string[], { input = "", timeoutMs }: GitOptions = {}): Promise<string> {
  const options = { cwd, input, timeoutMs: timeoutMs ?? TIMEOUT_MS, maxChars: MAX_CHARS };
  const { code, ending, stdout, stderr } = await runGit(args, options);
  if (code === 0) return stdout;

  const cause = ending === "timeout" ? "it ran out of time" : excerpt(stderr, 300);
  throw new IdumbError("storage", `git ${args[0]} failed: ${cause}`);
}

/** The id of the object that a name stands for, if any. */
export async function idOf(repository: string, name: string): Promise<string | undefined> {
  const output = await git(repository, ["rev-parse", "--verify", "--quiet", name]).catch(() => "");

  return output.trim() || undefined;
}
