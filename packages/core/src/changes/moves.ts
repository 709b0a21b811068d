// Moving a file does not change whose content it has.

import { posix } from "node:path";
import type { FileChange } from "./attribution.js";
import { ABSENT, UNKNOWN } from "./fingerprint.js";
import { type Entry, ownershipOf } from "./ownership.js";

/** git's id of an empty file, which says nothing of where the file came from. */
const EMPTY = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391";

type Entries = ReadonlyMap<string, Entry>;

/** One call's changes, with doubt cast on each file that got its content from one that was not the agents' own. */
export function followMoves(changes: readonly FileChange[], entries: Entries): FileChange[] {
  const sourcesOf = sourceFinder(changes);
  const takenEarlier = new Set([...entries.values()].map(({ removedContent }) => removedContent));
  takenEarlier.delete(EMPTY);

  return changes.map((change) => {
    if (change.after === ABSENT) return change;

    const owners = sourcesOf(change).map((source) => ownerBefore(source, entries.get(source.path)));
    const isBack = change.before === ABSENT && takenEarlier.has(change.after);

    // It counts as having held someone's edits all along, so that no claim makes it the agent's.
    if (isBack || owners.includes("user")) return { ...change, before: UNKNOWN, wasDirty: true, isCertain: false };
    return owners.includes("uncertain") ? { ...change, isCertain: false } : change;
  });
}

/** Whether the change took away a file that held uncommitted work of the user's. */
export function removesUsersFile(change: FileChange, entry: Entry | undefined): boolean {
  return change.after === ABSENT && ownerBefore(change, entry) === "user";
}

function ownerBefore({ before, wasDirty }: FileChange, entry: Entry | undefined): "agent" | "user" | "uncertain" {
  if (!wasDirty) return "agent";
  if (!entry || entry.isMixed || !entry.seen.includes(before)) return "user";

  return ownershipOf(entry, before) === "own" ? "agent" : "uncertain";
}

/** Gives the removed files that a file may have been moved from: by its content, else by its name, else any. */
function sourceFinder(changes: readonly FileChange[]): (change: FileChange) => FileChange[] {
  const removed = changes.filter(({ after }) => after === ABSENT);
  const contents = new Set(changes.map(({ after }) => after));
  const newNames = new Set(changes.filter(({ before }) => before === ABSENT).map(nameOf));

  const byContent = groupBy(removed, ({ before }) => before);
  const lost = removed.filter(({ before }) => !contents.has(before));
  const lostByName = groupBy(lost, nameOf);
  const lostWithoutTrace = lost.filter((file) => file.isCertain && file.wasDirty && !newNames.has(nameOf(file)));

  return (change) => {
    const twins = byContent.get(change.after);
    if (!twins) return change.before === ABSENT ? (lostByName.get(nameOf(change)) ?? lostWithoutTrace) : [];

    const namesakes = twins.filter((twin) => nameOf(twin) === nameOf(change));
    return namesakes.length > 0 ? namesakes : twins;
  };
}

function nameOf({ path }: FileChange): string {
  return posix.basename(path);
}

function groupBy(files: readonly FileChange[], keyOf: (file: FileChange) => string): Map<string, FileChange[]> {
  const groups = new Map<string, FileChange[]>();

  for (const file of files) {
    const group = groups.get(keyOf(file)) ?? [];
    group.push(file);
    groups.set(keyOf(file), group);
  }
  return groups;
}
