// Finds out what a command that iDumb could not read has destroyed, and tells the user and the agent.

import { existsSync } from "node:fs";
import { join, posix, resolve } from "node:path";
import {
  type Copy,
  type CopyStore,
  escapeMarkers,
  excerpt,
  type FileChange,
  frame,
  narrowCopy,
  pathsOfCopy,
} from "@idumb/core";
import type { ToolResult } from "../calls/tool-call.js";
import { inTurn } from "../memory.js";
import type { Runtime } from "../runtime.js";
import type { OpenCall } from "../session-state.js";
import { someOf } from "../some-of.js";
import { storeOf } from "./precaution.js";
import { isOwnDoing, movedAndEdited, stashedSince } from "./precaution-doubts.js";
import { isLikelyOutput, isPersonal } from "./precaution-files.js";
import type { Precaution } from "./precaution-state.js";
import { announceCopy } from "./saving.js";
import { nameIn } from "./weigh/contents.js";

const BACKGROUND_WATCH_MS = 30 * 60_000;
/** Each costs a look at its files after every call. */
const MAX_DETACHED = 5;
const MAX_NAMED_TO_AGENT = 20;
const ABSENT = "absent";

/** A call ended, well or not. Gives the notes for its result, also those about earlier commands in the background. */
export async function reviewAfterCall(
  runtime: Runtime,
  session: string,
  call: OpenCall,
  result: ToolResult,
  changes: readonly FileChange[] = [],
): Promise<string[]> {
  const { open, notes } = runtime.memory.precautions;
  const store = storeOf(runtime);
  const own = open.filter((one) => one.session === session && one.id === call.id);

  // What this call did is not the doing of another command. If it was a script, its own precaution tells.
  const named = (call.namedFiles ?? []).map(([path]) => path);
  const touched = [
    ...named,
    ...changes.filter(({ isCertain }) => isCertain || own.length === 0).map(({ path }) => path),
  ];
  for (const other of open) if (!own.includes(other)) excuse(other, touched, store.root);

  for (const precaution of own) {
    const { copy, root, tracker } = precaution;
    const seen = tracker ? await tracker.end(call.id).catch(() => []) : changes;

    excuse(precaution, movedIn(seen), root);
    precaution.probablyMoved = new Set(await movedAndEdited(store, copy, root, seen));

    // A host can move a slow command to the background by itself.
    precaution.isBackground ||= !result.isFailure && result.exit === undefined;
    precaution.isDetached = true;
  }
  await reviewDetached(runtime, session);

  const waiting = notes.get(session) ?? [];
  notes.delete(session);
  return waiting;
}

/** A turn ended at the time `at`. A call that was interrupted may never be reported, and can have done harm too. */
export function reviewAfterTurn(runtime: Runtime, session: string, at: number): Promise<void> {
  for (const precaution of runtime.memory.precautions.open) {
    if (precaution.session === session && precaution.startedAt <= at) precaution.isDetached = true;
  }
  return reviewDetached(runtime, session);
}

async function reviewDetached(runtime: Runtime, session: string): Promise<void> {
  const { memory, faults } = runtime;
  const { precautions } = memory;
  if (precautions.open.length === 0) return;

  await inTurn(memory, "precautions", async () => {
    const newestFirst = precautions.open.filter(({ isDetached }) => isDetached).toReversed();

    for (const [index, precaution] of newestFirst.entries()) {
      const isYoung = Date.now() - precaution.startedAt < BACKGROUND_WATCH_MS;
      const isOver = !precaution.isBackground || !isYoung || index >= MAX_DETACHED;

      // If the review fails, the copy stays on disk, as it does after a crash.
      if (isOver) precautions.open = precautions.open.filter((one) => one !== precaution);
      if (!precaution.isBackground || isYoung) await reportLosses(runtime, precaution, session);
      if (isOver) await storeOf(runtime).remove(precaution.copy);
    }
  });
  faults.inBackground("saved copies", () => storeOf(runtime).tidy());
}

/** `listener` is the session whose agent is told. */
async function reportLosses(runtime: Runtime, precaution: Precaution, listener: string): Promise<void> {
  const { notes } = runtime.memory.precautions;
  const { root, ownSteps } = precaution;
  const store = storeOf(runtime);
  const command = excerpt(precaution.copy.command, 60);

  if (!store.has(precaution.copy)) {
    precaution.isBackground = false;
    runtime.faults.warn(`The copy of your uncommitted work was removed while \`${command}\` ran.`);
    return;
  }

  // A stash takes the work away on purpose, and keeps it.
  if (ownSteps.stashes) excuse(precaution, await stashedSince(precaution.copy, root), root);
  const missing = await store.lostSince(await dropExcused(store, precaution));

  // Builds clear away their own output all the time, and not everyone has git ignore it.
  const matters = (path: string): boolean => !isLikelyOutput(path) || existsSync(join(root, path));
  const doubtful = new Set(missing.filter((path) => isProbablyMeant(precaution, path)));
  const lost = missing.filter((path) => !doubtful.has(path));

  // The loss is listed first, as that copy keeps the id which the user may have seen.
  const listed = lost.some(matters) ? await list(runtime, precaution, lost) : undefined;
  if ([...doubtful].some(matters)) await list(runtime, precaution, [...doubtful]);
  if (!listed) return;

  const names = lost.map((path) => posix.join(nameIn(store.root, root), path));
  const when = precaution.isBackground ? `since \`${command}\` began` : `while \`${command}\` ran`;
  await announceCopy(runtime, precaution, listed, `Removed or reverted ${when}: ${someOf(names)}.`, "warning");

  const note =
    `Uncommitted work was removed or reverted ${when}: ${someOf(names, MAX_NAMED_TO_AGENT)}. iDumb kept a copy. ` +
    `Unless this was meant, tell the user, who can bring it back with /idumb:restore ${listed.id}. ` +
    "Do not rewrite it from memory.";
  notes.set(listener, [...(notes.get(listener) ?? []), frame("NOTE", escapeMarkers(note))]);
}

/** Such a file gets a copy and no warning. A stash that the line made may have been popped elsewhere since. */
function isProbablyMeant({ ownSteps, probablyMoved, root }: Precaution, path: string): boolean {
  const mayBeStashed = ownSteps.stashes && !isPersonal(path);

  return mayBeStashed || probablyMoved.has(path) || isOwnDoing(ownSteps, root, path);
}

/** Makes a lasting copy of some of a precaution's files, and stops watching them. */
async function list(runtime: Runtime, precaution: Precaution, paths: readonly string[]): Promise<Copy> {
  const { listed, rest } = await storeOf(runtime).confirm(precaution.copy, paths);

  precaution.copy = rest;
  for (const other of runtime.memory.precautions.open) excuse(other, paths, precaution.root);
  return listed;
}

/** Another process lists what a pending copy has lost, so the stored one must not hold what is no news. */
async function dropExcused(store: CopyStore, precaution: Precaution): Promise<Copy> {
  const paths = pathsOfCopy(precaution.copy);
  const watched = paths.filter((path) => !precaution.excused.has(path));

  if (watched.length < paths.length) {
    precaution.copy = narrowCopy(precaution.copy, watched);
    await store.update(precaution.copy);
  }
  return precaution.copy;
}

/** `paths` are absolute, or count from the folder `from`. */
function excuse({ excused, root }: Precaution, paths: readonly string[], from: string): void {
  for (const path of paths) excused.add(nameIn(root, resolve(from, path)));
}

/** The files whose content turned up under another name. */
function movedIn(changes: readonly FileChange[]): string[] {
  const arrived = new Set(changes.map(({ after }) => after).filter((after) => after !== ABSENT));

  return changes.filter(({ before }) => arrived.has(before)).map(({ path }) => path);
}
