// A script or a build tool can destroy work unseen, so the uncommitted work is kept before one runs.

import { join } from "node:path";
import { CopyStore, type Keep } from "@idumb/core";
import type { Call } from "@idumb/enforcement";
import { trackerId } from "../calls/effects.js";
import { topOf } from "../lineage.js";
import type { Runtime } from "../runtime.js";
import type { OpenCall } from "../session-state.js";
import { someOf } from "../some-of.js";
import { isLikelyOutput, isPersonal, isToolMade } from "./precaution-files.js";
import { nameIn } from "./weigh/contents.js";

const MB = 1024 * 1024;

/** Bounds a copy that is made in case a call does harm, since the call waits for it. */
export const QUICK_COPY = { limits: { fileBytes: 10 * MB, totalBytes: 100 * MB, files: 5000 }, timeoutMs: 2000 };

/** A lone `&`, or a program that detaches another. A wrong guess only keeps the copy a while longer. */
const DETACHES = /(?<![&|<>])&(?![&>])|\b(nohup|setsid|disown|Start-(Job|Process))\b/;

/** The hooks of these commonly run linters and tests, and set unstaged work aside meanwhile. */
const RUNS_HOOKS = /^git (commit|push)($| )/;

export function storeOf({ memory, workspace }: Runtime): CopyStore {
  memory.precautions.store ??= new CopyStore(workspace);

  return memory.precautions.store;
}

/** Call it once the tracker has begun. `announced` is what the safety net already saves for this call. */
export async function takePrecaution(
  runtime: Runtime,
  session: string,
  open: OpenCall,
  { acts }: Call,
  announced: Keep | undefined,
): Promise<void> {
  const { memory, workspace } = runtime;
  const { id, agent, use, startedAt } = open;
  if (!workspace.settings.safety.enabled || use.kind !== "shell" || !acts.some(isUnreadable)) return;

  const before = await memory.tracker.uncommittedBefore(trackerId(session, open));
  if (!before) return;

  const store = storeOf(runtime);
  const uncommitted = [...before.files.keys()].filter((path) => !isToolMade(path));
  const ignored = before.ignored.filter(isPersonal);
  const paths = [...uncommitted, ...ignored].map((path) => join(store.root, path));

  const options = { head: before.head, ...QUICK_COPY };
  const { copy, skipped } = await store.save({ paths, commits: [] }, use.command, options);

  if (copy) {
    const meant = announced?.paths.map((path) => nameIn(store.root, path)) ?? [];
    const excused = new Set([...meant, ...(acts.some(isStash) ? uncommitted : [])]);
    const isBackground = use.background || DETACHES.test(use.command);

    memory.precautions.open.push({ session, id, agent, copy, startedAt, isBackground, isDetached: false, excused });
  }

  const largeFolders = before.largeFolders.map((folder) => `${folder}/`);
  await tellOfLimits(
    runtime,
    session,
    [...largeFolders, ...skipped].filter((path) => !isLikelyOutput(path)),
  );
}

/** What git's own commands discard is known beforehand, though they name no targets. What their hooks do is not. */
function isUnreadable({ effect, hasHiddenTargets, words, spellings }: Call["acts"][number]): boolean {
  const runsHooks = effect !== "reads" && spellings.some((spelling) => RUNS_HOOKS.test(spelling));

  return effect === "unknown" || runsHooks || (hasHiddenTargets && words[0] !== "git");
}

/** A stash takes the work away on purpose, and keeps it. */
function isStash({ effect, spellings }: Call["acts"][number]): boolean {
  return effect !== "reads" && spellings.some((spelling) => /^git stash($| (-|push|save))/.test(spelling));
}

async function tellOfLimits(runtime: Runtime, session: string, skipped: string[]): Promise<void> {
  if (skipped.length === 0) return;

  const { toldOfLimits } = runtime.memory.precautions;
  const top = await topOf(runtime, session);
  if (toldOfLimits.has(top)) return;
  toldOfLimits.add(top);

  const message = `Too large to copy before each script or build, so not protected from them: ${someOf(skipped)}.`;
  runtime.host.notify(message, "warning");
}
