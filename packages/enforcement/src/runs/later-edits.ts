import type { Act } from "../gate/call.js";
import { readInvocation } from "../safety/git/invocation.js";
import type { LaterEdits } from "./types.js";

/** After a check, these tidy up or keep its output. */
const HOUSEKEEPING = /^(rm|rmdir|unlink|mkdir|tee|touch|chmod)$/;

/** What the steps after a line's last check say that they edit. Undefined if nothing. */
export function laterEditsOf(steps: readonly Act[]): LaterEdits | undefined {
  const editing = steps.filter(({ words: [program = ""] }) => !HOUSEKEEPING.test(program));
  const paths = editing.filter(writesWhatItNames).flatMap(({ writes }) => writes.map(({ real }) => real));
  const popsStash = editing.some(bringsStashBack);

  return paths.length > 0 || popsStash ? { paths, popsStash } : undefined;
}

function writesWhatItNames(step: Act): boolean {
  const git = readInvocation(step);

  return !git || git.subcommand === "restore" || git.subcommand === "checkout";
}

function bringsStashBack(step: Act): boolean {
  const git = readInvocation(step);

  return git?.subcommand === "stash" && /^(pop|apply)$/.test(git.args[0] ?? "");
}
