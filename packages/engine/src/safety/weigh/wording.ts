// What the user and the agent are told about a loss.

import { excerpt, type ToolUse } from "@idumb/core";
import type { FoundLoss } from "@idumb/enforcement";
import type { Concern } from "./files.js";
import { recordedName } from "./owners.js";

const MAX_NAMED = 4;

export const ASK_THE_USER = "Leave it, or ask the user to run it.";

/** A clause that follows the command, and a safer way. */
export interface Warning {
  what: string;
  next: string;
}

const WARNINGS: Record<Concern, (files: string) => Warning> = {
  project: () => ({
    what: "removes the whole project, with its history",
    next: "Remove only the files that you mean, by name.",
  }),
  history: (files) => ({
    what: `destroys git's own data in ${files}`,
    next: "Use git's own commands, or move it aside so that it can be put back.",
  }),
  outside: (files) => ({
    what: `removes ${files}, outside the project`,
    next: "Leave it in place, and tell the user what you would remove.",
  }),
  unseen: (files) => ({
    what: `discards more uncommitted files in ${files} than iDumb can look at`,
    next: "Move the folder aside instead, or remove only the files that you made.",
  }),
  work: (files) => ({
    what: `discards the user's uncommitted work in ${files}`,
    next: "Name only files that you made, undo your own changes by editing, or set the work aside with git stash -u.",
  }),
  irreplaceable: (files) => ({
    what: `discards ${files}, which git ignores and no build makes again`,
    next: "Leave those files out, or rename them so that they can be put back.",
  }),
};

/** One warning for each kind of concern, the gravest first. */
export function warningsAbout(concerns: readonly { concern: Concern; path: string }[], root: string): Warning[] {
  return Object.entries(WARNINGS).flatMap(([kind, warn]) => {
    const paths = concerns.filter(({ concern }) => concern === kind).map(({ path }) => path);
    return paths.length > 0 ? warn(listOf(paths, root)) : [];
  });
}

/** A few names, then a count. */
function listOf(paths: readonly string[], root: string): string {
  const all = [...new Set(paths)].sort();
  const named = all.slice(0, MAX_NAMED).map((path) => excerpt(recordedName(root, path), 100));
  const more = all.length - named.length;

  return new Intl.ListFormat("en-GB").format(more > 0 ? [...named, `${more.toLocaleString("en-US")} more`] : named);
}

/** The subject of a sentence about a step. A redirection has no words, so the whole line stands for it. */
export function subjectOf({ words }: FoundLoss["act"], use: ToolUse): string {
  if (use.kind !== "shell") return `This ${use.tool} call`;

  return `\`${excerpt(words.length > 0 ? words.join(" ") : use.command, 120)}\``;
}
