// Around each call that writes: notes what the tests were before it, for those that it changes.

import { isAbsolute } from "node:path";
import { type FileChange, headMovesSince } from "@idumb/core";
import { bearsOnTests, type Call, findWeakenings, type OutlineChange } from "@idumb/enforcement";
import { trackerId } from "../calls/effects.js";
import { pathsNamedBy } from "../calls/named-files.js";
import type { ToolResult } from "../calls/tool-call.js";
import { topOf } from "../lineage.js";
import { type Runtime, stateOf } from "../runtime.js";
import type { OpenCall } from "../session-state.js";
import { ABSENT, outlineOfKept, readBlobs, readFileNow } from "./files.js";
import type { KeptFile, TestsBefore } from "./kept-file.js";
import { keyOf, testChangesOf } from "./record.js";

const MAX_FILES = 500;
const MAX_KEPT_CHARS = 8_000_000;

type Difference = Pick<FileChange, "path" | "before">;

/** Call it once tracking has begun. An uncommitted file is read again only when it has changed. */
export async function keepTests(runtime: Runtime, session: string, open: OpenCall, call: Call): Promise<void> {
  if (!open.isTracked && !open.namedFiles) return;

  const state = stateOf(runtime, session);
  const uncommitted = await runtime.memory.tracker.uncommittedBefore(trackerId(session, open));
  const known = new Map(state.keptTests?.map((file) => [file.path, file]));

  const named = pathsNamedBy(call).filter((path) => !isAbsolute(path));
  const paths = [...new Set([...named, ...(uncommitted?.files.keys() ?? [])])].filter(bearsOnTests);

  const files: KeptFile[] = [];
  let chars = 0;
  for (const path of paths.slice(0, MAX_FILES)) {
    const earlier = known.get(path);
    const isCurrent = earlier && earlier.fingerprint === uncommitted?.files.get(path);
    const file = isCurrent ? earlier : await readFileNow(runtime.workspace.root, path);

    files.push(file);
    chars += file.text?.length ?? 0;
    if (chars > MAX_KEPT_CHARS) break;
  }

  if (uncommitted) state.keptTests = files;
  const isPassive = call.acts.every(({ effect, kind }) => effect === "reads" || kind === "check");
  open.testsBefore = { files, head: uncommitted?.head, isPassive };
}

/** Records the tests that a call changed. `tracked` is what the tracker found, if it followed the call. */
export async function noteTestChanges(
  runtime: Runtime,
  session: string,
  { testsBefore }: OpenCall,
  { isFailure, exit }: Omit<ToolResult, "text">,
  tracked?: readonly Difference[],
): Promise<void> {
  // A call that never ran changed nothing, though the user may have while it waited for their answer.
  if (!testsBefore || testsBefore.isPassive || (isFailure && exit === undefined)) return;

  const { workspace } = runtime;
  const named = testsBefore.files.map(({ path, fingerprint }) => ({ path, before: fingerprint }));
  const differences = (tracked ?? named).filter(({ path }) => bearsOnTests(path)).slice(0, MAX_FILES);
  if (differences.length === 0) return;

  const changes = await readChanges(workspace.root, differences, testsBefore);
  if (changes.length === 0) return;

  const readable = changes.flatMap(({ path, earlier, later }): OutlineChange[] =>
    earlier === null || later === null ? [] : [{ path, before: earlier, after: later }],
  );
  const found = findWeakenings(readable);

  const top = await topOf(runtime, session);
  const at = Date.now();
  for (const { path, before, after, earlier } of changes) {
    const caused = found.filter((weakening) => weakening.path === path).map(keyOf);
    await testChangesOf(workspace, top).append({ at, path, before, after, outline: earlier, caused });
  }
  stateOf(runtime, top).testsChangedAt = at;
}

/** A call that edits TODO.md is judged before its tracking ends, so what it did to the tests is looked at early. */
export async function noteTestChangesSoFar(
  runtime: Runtime,
  session: string,
  open: OpenCall,
  result: ToolResult,
): Promise<void> {
  if (!open.isTracked) return;

  const tracked = await runtime.memory.tracker.changedSoFar(trackerId(session, open));
  await noteTestChanges(runtime, session, open, result, tracked);
}

interface ReadChange extends Difference {
  after: string;
  earlier: ReturnType<typeof outlineOfKept>;
  later: ReturnType<typeof outlineOfKept>;
}

async function readChanges(
  root: string,
  differences: readonly Difference[],
  { files, head }: TestsBefore,
): Promise<ReadChange[]> {
  const kept = new Map(files.map((file) => [file.path, file]));
  const committed = differences.filter(({ path, before }) => !kept.has(path) && before !== ABSENT);
  const blobs = await readBlobs(
    root,
    committed.map(({ before }) => before),
  );

  // What a pull or a switch of branch brings is other people's work.
  const brought = head === undefined ? undefined : (await headMovesSince(root, head)).brought;

  const changes: ReadChange[] = [];
  for (const { path, before } of differences) {
    const now = await readFileNow(root, path);
    if (now.fingerprint === before || brought?.has(path)) continue;

    const earlier = outlineOfKept(kept.get(path) ?? { path, fingerprint: before, text: blobs.get(before) });
    changes.push({ path, before, after: now.fingerprint, earlier, later: outlineOfKept(now) });
  }
  return changes;
}
