// Tells which of the files that look lost after a command were probably just edited, moved or stashed.

import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { ABSENT, type Copy, type CopyStore, type FileChange, isWithin, runGit } from "@idumb/core";
import type { Call } from "@idumb/enforcement";
import { statsAt } from "./weigh/disk.js";

type Act = Call["acts"][number];

/** Past this many removed or new files, or this size, contents are not compared. */
const MAX_COMPARED = 200;
const MAX_COMPARED_BYTES = 1_000_000;
/** These name a file, and take no line out of it. */
const KEEPS_LINES = /^(\d*&?>>|(touch|chmod|chown|tee (-a|--append)) )/;
const MOVES = /^(git )?mv /;
const STASHES = /^git stash($| (-|push|save))/;

/** What the line's own words do to files. Paths are absolute. */
export interface OwnSteps {
  edited: string[];
  /** For each move, its sources and the places where they may land. */
  moves: string[][];
  /** The text of its inline code, which may edit any file that it mentions. */
  code: string;
  stashes: boolean;
}

export function ownStepsOf(acts: readonly Act[], projectRoot: string): OwnSteps {
  const changing = acts.filter(({ effect }) => effect !== "reads");
  const is = (act: Act, command: RegExp): boolean => act.spellings.some((spelling) => command.test(spelling));
  const pathsOf = ({ writes }: Act): string[] => writes.map(({ real }) => resolve(projectRoot, real));
  const inline = changing.filter(({ kind }) => kind === "inline");

  return {
    edited: changing.filter((act) => !is(act, KEEPS_LINES)).flatMap(pathsOf),
    moves: changing.filter((act) => is(act, MOVES)).map(pathsOf),
    code: inline.flatMap(({ words, input = "" }) => [...words, input]).join("\n"),
    stashes: changing.some((act) => is(act, STASHES)),
  };
}

const hasContent = (path: string): boolean => (statsAt(path)?.size ?? 0) > 0;

/** Whether the line itself edits a file or moves it, and the file is still there. */
export function isOwnDoing({ edited, moves, code }: OwnSteps, root: string, name: string): boolean {
  const path = join(root, name);
  if (hasContent(path) && (edited.includes(path) || code.includes(name))) return true;

  return moves.some((paths) => {
    const source = paths.find((each) => isWithin(each, path));
    if (source === undefined || statsAt(path)) return false;

    const landings = paths.map((each) => each + path.slice(source.length));
    return landings.some((landing) => hasContent(landing) && !statsAt(landing)?.isDirectory());
  });
}

/** The removed files of a copy that share at least half of their lines with a file that the command made. */
export async function movedAndEdited(
  store: CopyStore,
  copy: Copy,
  root: string,
  changes: readonly FileChange[],
): Promise<string[]> {
  const removed = changes.filter(({ after, wasDirty }) => after === ABSENT && wasDirty).slice(0, MAX_COMPARED);
  const made = removed.length > 0 ? changes.filter(({ before }) => before === ABSENT).slice(0, MAX_COMPARED) : [];

  const arrivals: Set<string>[] = [];
  for (const { path } of made) {
    const stats = statsAt(join(root, path));
    const isComparable = stats?.isFile() && stats.size <= MAX_COMPARED_BYTES;
    if (isComparable) arrivals.push(linesOf(await readFile(join(root, path)).catch(() => undefined)));
  }
  if (arrivals.length === 0) return [];

  const moved: string[] = [];
  for (const { path } of removed) {
    const lines = linesOf(await store.contentOf(copy, path).catch(() => undefined));
    if (arrivals.some((arrival) => areAlike(lines, arrival))) moved.push(path);
  }
  return moved;
}

/** Without the lines that any file may have, such as a lone bracket. */
function linesOf(content: Buffer | undefined): Set<string> {
  const lines = content && content.length <= MAX_COMPARED_BYTES ? content.toString().split("\n") : [];

  return new Set(lines.map((line) => line.trim()).filter((line) => /[\p{L}\p{N}]/u.test(line)));
}

function areAlike(one: ReadonlySet<string>, other: ReadonlySet<string>): boolean {
  const shared = [...one].filter((line) => other.has(line)).length;

  return shared > 0 && 2 * shared >= Math.max(one.size, other.size);
}

/** The files in the stashes that were made since a copy was. */
export async function stashedSince({ at, pending }: Copy, root: string): Promise<string[]> {
  const log = async (...args: string[]): Promise<string> => {
    const options = { cwd: root, timeoutMs: 5000, maxChars: 8_000_000 };
    return (await runGit(["log", "--no-show-signature", ...args, "--"], options)).stdout;
  };

  const since = `--max-age=${Math.floor(Date.parse(at) / 1000)}`;
  const stashes = (await log("--walk-reflogs", since, "--format=%H", "refs/stash")).split("\n").filter(Boolean);
  if (stashes.length === 0 || !pending?.head) return [];

  // A stash is a merge, and its untracked files are in a parent that has none of its own.
  const names = ["-m", "--root", "--name-only", "--no-renames", "-z", "--format="];
  return (await log(...names, since, ...stashes, `^${pending.head}`)).split("\0").filter(Boolean);
}
