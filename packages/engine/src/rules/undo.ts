import { cp } from "node:fs/promises";
import { join } from "node:path";
import { type FileChange, fingerprintOf, IdumbError, messageOf, putBack } from "@idumb/core";
import type { ToolCall } from "../calls/tool-call.js";
import { journal, type Runtime } from "../runtime.js";
import { commandOf } from "../safety/copy-words.js";
import { storeOf } from "../safety/precaution.js";
import { someOf } from "../some-of.js";
import type { RuleWatch } from "./watch-state.js";

const ABSENT = "absent";
const MOVES_CONTENT = /\b(mv|cp|cat|move|rename(Sync)?)\b/;

export interface Undone {
  restored: string[];
  /** Why a file could not be put back, as a clause. */
  failures: ReadonlyMap<string, string>;
  /** The id of the copy that has what the call wrote. */
  copy?: string | undefined;
}

export const NOTHING_UNDONE: Undone = { restored: [], failures: new Map() };

/** Keeps a copy of what the call wrote to the files of `own`, and puts back what they held. `all` is all it changed. */
export async function undoChanges(
  runtime: Runtime,
  { session, agent, use }: ToolCall,
  { earlier = { copy: undefined, head: undefined } }: RuleWatch,
  own: readonly FileChange[],
  all: readonly FileChange[],
): Promise<Undone> {
  const store = storeOf(runtime);
  const { root } = store;

  const keep = { paths: own.map(({ path }) => join(root, path)), commits: [] };
  const saved = await store.save(keep, commandOf(use)).catch(() => undefined);
  const copy = saved?.copy;
  const kept = new Set(copy?.files.map(({ path }) => path));

  const restored: string[] = [];
  const failures = new Map<string, string>();
  const isOwn = new Set(own);
  const vanished = all.filter((change) => change.after === ABSENT && change.isCertain && !isOwn.has(change));
  const origins = new Map(vanished.map(({ before, path }) => [before, path]));

  // What was moved and then edited has no fingerprint in common with its origin, so each possible origin comes back.
  const written = new Set(own.map(({ after }) => after));
  const mayHaveMoved = use.kind === "shell" && MOVES_CONTENT.test(use.command) && kept.size > 0;
  let isOriginLost = false;

  for (const origin of mayHaveMoved ? vanished.filter(({ before }) => !written.has(before)) : []) {
    try {
      await putBack(store, earlier, origin);
      restored.push(origin.path);
    } catch {
      isOriginLost = true;
    }
  }

  const undo = async (change: FileChange): Promise<void> => {
    const { path, after } = change;
    if (after !== ABSENT && !kept.has(path)) throw new IdumbError("refused", "no copy of it could be kept");
    if ((await fingerprintOf(root, path)) !== after) throw new IdumbError("refused", "it has changed again");

    // A file that was moved here goes back, or it would be in neither place.
    const origin = origins.get(after);
    if (origin !== undefined) {
      await cp(join(root, path), join(root, origin), { force: false, verbatimSymlinks: true });
      origins.delete(after);
      restored.push(origin);
    } else if (isOriginLost && change.before === ABSENT) {
      throw new IdumbError("refused", "it may hold all that is left of a file that the call removed");
    }

    await putBack(store, earlier, change);
    restored.push(path);
  };

  // What the call created goes first, since it may stand where a folder or a file was.
  for (const change of own.toSorted((a, b) => Number(b.before === ABSENT) - Number(a.before === ABSENT))) {
    await undo(change).catch((error) => failures.set(change.path, messageOf(error)));
  }

  if (copy) {
    const message = `Saved what broke a rule: ${someOf([...kept])}. To bring it back: /idumb:restore ${copy.id}`;
    await journal(runtime, session, { type: "saved", id: copy.id, agent, message });
  }
  return { restored, failures, copy: copy?.id };
}
