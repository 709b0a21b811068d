import { isSourceFile } from "@idumb/core";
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

/** Whether a line runs the same check again after an edit, as in `git stash; npm test; git stash pop; npm test`. */
export function repeatsAfterEdit(steps: readonly Act[], isCheck: (step: Act) => boolean): boolean {
  const seen = new Set<string>();
  let seenBeforeEdit = new Set<string>();

  for (const step of steps) {
    const line = `${step.cwd} ${step.words.join(" ")}`;

    if (isCheck(step) && seenBeforeEdit.has(line)) return true;
    if (isCheck(step)) seen.add(line);
    else if (editsSource(step)) seenBeforeEdit = new Set(seen);
  }
  return false;
}

function editsSource(step: Act): boolean {
  const isStash = step.effect !== "reads" && readInvocation(step)?.subcommand === "stash";

  return isStash || (laterEditsOf([step])?.paths.some(isSourceFile) ?? false);
}

function writesWhatItNames(step: Act): boolean {
  const git = readInvocation(step);

  return !git || git.subcommand === "restore" || git.subcommand === "checkout";
}

function bringsStashBack(step: Act): boolean {
  const git = readInvocation(step);

  return git?.subcommand === "stash" && /^(pop|apply)$/.test(git.args[0] ?? "");
}
