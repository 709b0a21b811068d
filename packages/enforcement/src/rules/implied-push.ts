import type { Act, Call, Place } from "../gate/call.js";
import { readArguments } from "../safety/git/arguments.js";
import { readInvocation } from "../safety/git/invocation.js";
import { branchesOf } from "./branches.js";

const PUSH = "o|push-option= repo= receive-pack= exec= tags all branches mirror d|delete";

/**
 * `git push` and `git push origin HEAD` push the branch that is checked out. This gives each such step again with the
 * branch spelled out, so that a glob which names the branch holds.
 */
export function impliedPushes(call: Call, place: Place): Act[] {
  if (!call.acts.some(({ words }) => words.includes("push"))) return [];

  const branches = branchesOf(call, place);
  return call.acts.flatMap((act, index) => spelledOut(act, branches[index]) ?? []);
}

function spelledOut(act: Act, branch: string | undefined): Act | undefined {
  const git = readInvocation(act);
  if (git?.subcommand !== "push" || branch === undefined) return undefined;

  const { has, operands } = readArguments(git.args, PUSH);
  if (has("tags", "all", "branches", "mirror", "delete")) return undefined;

  const [remote, ...refs] = operands;
  const named = git.args.map((word) => (word === "HEAD" || word === "@" ? branch : word));
  const missing = [...(remote === undefined ? ["origin"] : []), ...(refs.length === 0 ? [branch] : [])];

  const words = ["git", "push", ...named, ...missing];
  return { ...act, words, spellings: [...act.spellings, words.join(" ")] };
}
