import { existsSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import type { TrackedCall } from "@idumb/core";
import type { Call } from "@idumb/enforcement";
import { DIRECT_EDITOR, FORMATTERS, KEEPS_BACKUP, PACKAGE_MANAGERS, PLAIN_WRITER } from "./known-writers.js";

type Act = Call["acts"][number];
type Reach = Required<Omit<TrackedCall, "id" | "owner" | "findHidden">>;

/** What a call's own words say about the files that it will write. */
export function reachOf(acts: readonly Act[], root: string): Reach {
  const writing = acts.filter(({ effect }) => effect !== "reads");
  const isExact = writing.every(writesOnlyItsTargets);

  return {
    paths: writing.flatMap(targetsOf),
    isExact,
    isIndirect: !isExact && !writing.some(isDirectEdit),
    outputs: writing.flatMap((act) => outputsOf(act, root)),
  };
}

function targetsOf({ writes }: Act): string[] {
  return writes.map(({ real }) => real).filter((path) => !isAbsolute(path));
}

/** An act with no words is a redirection, or one of the host's editing tools. */
function isPlainWrite(act: Act): boolean {
  return act.effect === "writes" && (act.words.length === 0 || matches(act, PLAIN_WRITER));
}

function writesOnlyItsTargets(act: Act): boolean {
  // A pattern that matches nothing yet may match what an earlier step of the command creates.
  const hasPattern = targetsOf(act).some((path) => /[*?]/.test(path));

  return isPlainWrite(act) && !act.hasHiddenTargets && !hasPattern && !matches(act, KEEPS_BACKUP);
}

/** A redirection to a named file does not count: `sh build.sh > log` is no more the agent's own code for it. */
function isDirectEdit(act: Act): boolean {
  if (act.kind === "inline") return act.effect !== "reads";

  return (act.effect === "writes" && matches(act, DIRECT_EDITOR)) || (isPlainWrite(act) && act.hasHiddenTargets);
}

function outputsOf(act: Act, root: string): Reach["outputs"] {
  const managers = PACKAGE_MANAGERS.filter(({ command }) => matches(act, command));
  const formatters = act.effect === "writes" ? FORMATTERS.filter(({ command }) => matches(act, command)) : [];

  // A formatter expands patterns itself, so a target that is not there may stand for any file.
  const targets = targetsOf(act);
  const areKnown = act.writes.length > 0 && targets.every((path) => existsSync(join(root, path)));

  return [
    ...managers.map(({ files }) => ({ under: ["."], pattern: files, createsFiles: true })),
    ...formatters.map(({ files }) => ({ under: areKnown ? targets : ["."], pattern: files, createsFiles: false })),
  ];
}

function matches({ words, spellings }: Act, command: RegExp): boolean {
  return words.length > 0 && [words.join(" "), ...spellings].some((spelling) => command.test(spelling));
}
