// The files that a command line fills from other files. Before the line runs, only their sources can be read.

import { basename, join, resolve } from "node:path";
import type { Call } from "@idumb/enforcement";
import { isFolder } from "../calls/named-files.js";

type Act = Call["acts"][number];

/** Both paths are absolute. */
export interface Copy {
  from: string;
  to: string;
}

/** A copy that a later step edits or removes is left out, since that step may take its secrets out. */
export function copiesIn(steps: readonly Act[], root: string): Copy[] {
  let copies: Copy[] = [];

  for (const [at, step] of steps.entries()) {
    const written = step.writes.map(({ real }) => resolve(root, real));
    const kept = step.words[0] === "git" ? copies : copies.filter(({ to }) => !written.includes(to));

    copies = [...kept, ...copiesBy(step, steps[at - 1], root)];
  }
  return copies;
}

function copiesBy({ words: [program, ...args], cwd }: Act, previous: Act | undefined, root: string): Copy[] {
  if (cwd === undefined) return [];
  const paths = args.filter((arg) => !arg.startsWith("-")).map((arg) => resolve(cwd, arg));

  if (program === "cat") {
    // A redirection's step has no words, and comes just before that of its program.
    const output = previous?.words.length === 0 ? previous.writes[0] : undefined;
    return output ? paths.map((from) => ({ from, to: resolve(root, output.real) })) : [];
  }

  const target = paths.at(-1);
  if ((program !== "cp" && program !== "mv") || target === undefined) return [];

  const isIntoFolder = isFolder(target);
  return paths.slice(0, -1).map((from) => ({ from, to: isIntoFolder ? join(target, basename(from)) : target }));
}
