import type { Act, Call, Place } from "../gate/call.js";
import { readArguments } from "../safety/git/arguments.js";
import { readInvocation } from "../safety/git/invocation.js";
import { branchesOf } from "./branches.js";

const PUSH = "o|push-option= repo= receive-pack= exec= tags all branches mirror d|delete";

/** The last word of a glob such as `git push * main`. */
const NAMED_BRANCH = /^git push \S+ (\w[\w./-]*)$/;
const CURRENT = /^(HEAD|@|\$\(git (branch --show-current|rev-parse --abbrev-ref HEAD)\))$/;
/** The `topic:` of `topic:main`, after the sign that forces it. */
const SOURCE = /^(\+?)[^+:][^:]*:/;

/**
 * `git push` and `git push origin HEAD` push the branch that is checked out, and `git push --all` pushes every branch.
 * This gives each such step again with the branch spelled out, so that a glob which names the branch holds.
 */
export function impliedPushes(call: Call, globs: readonly string[], place: Place): Act[] {
  if (!globs.some((glob) => glob.includes("push"))) return [];
  if (!call.acts.some(({ words }) => words.includes("push"))) return [];

  const branches = branchesOf(call, place);
  const ruled = globs.flatMap((glob) => NAMED_BRANCH.exec(glob)?.[1] ?? []);
  return call.acts.flatMap((act, index) => spelledOut(act, branches[index], ruled));
}

function spelledOut(act: Act, current: string | undefined, ruled: string[]): Act[] {
  const git = readInvocation(act);
  if (git?.subcommand !== "push") return [];

  const { has, operands } = readArguments(git.args, PUSH);
  const [remote, ...refs] = operands;

  const isPlain = refs.length === 0 && !has("tags", "delete");
  const own = isPlain && current !== undefined ? [current] : [];
  const implied = has("all", "branches", "mirror") ? ruled : own;
  const missing = implied.length > 0 && remote === undefined ? ["origin"] : [];

  const named = git.args.map((word) => (CURRENT.test(word) ? (current ?? word) : word.replaceAll("refs/heads/", "")));
  const destinations = named.map((word, at) => (refs.includes(git.args[at] ?? "") ? word.replace(SOURCE, "$1") : word));

  return [named, destinations].map((args) => {
    const words = ["git", "push", ...args, ...missing, ...implied];
    return { ...act, words, spellings: [...act.spellings, words.join(" ")] };
  });
}
