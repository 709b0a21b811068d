// How a copy is put to the user and to an agent.

import { type Copy, pathsOfCopy, type ToolUse } from "@idumb/core";
import { someOf } from "../some-of.js";

/** What the list of copies shows for a call. */
export function commandOf(use: ToolUse): string {
  return use.kind === "shell" ? use.command : use.tool;
}

/** Such as "a.ts, b.ts, the branch spike and 4 more". */
export function summaryOf(copy: Copy): string {
  return someOf([...copy.commits.map(commitLabel), ...pathsOfCopy(copy)]);
}

export function commitLabel({ kind, name }: Copy["commits"][number]): string {
  if (kind === "stash") return `the stash "${name}"`;

  return kind === "commits" ? `commits of ${name || "HEAD"}` : `the ${kind} ${name}`;
}
