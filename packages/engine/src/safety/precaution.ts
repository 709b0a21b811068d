// A script or a build tool can destroy work unseen, so the uncommitted work is kept before one runs.

import { join, posix } from "node:path";
import { ChangeTracker, CopyStore, isWithin, type Keep } from "@idumb/core";
import type { Call } from "@idumb/enforcement";
import { trackerId } from "../calls/effects.js";
import { topOf } from "../lineage.js";
import type { Runtime } from "../runtime.js";
import type { OpenCall } from "../session-state.js";
import { someOf } from "../some-of.js";
import { ownStepsOf } from "./precaution-doubts.js";
import { isLikelyOutput, isPersonal, isToolMade } from "./precaution-files.js";
import { nameIn } from "./weigh/contents.js";

type Uncommitted = NonNullable<Awaited<ReturnType<ChangeTracker["uncommittedBefore"]>>>;

const MB = 1024 * 1024;
const MAX_OTHER_WORKTREES = 3;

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

  const own = storeOf(runtime);
  const ownSteps = ownStepsOf(acts, own.root);
  const isBackground = use.background || DETACHES.test(use.command);
  const leftOut: string[] = [];

  const keep = async (store: CopyStore, before: Uncommitted, tracker?: ChangeTracker): Promise<void> => {
    const { root } = store;
    const uncommitted = [...before.files.keys()].filter((path) => !isToolMade(path));
    const paths = [...uncommitted, ...before.ignored.filter(isPersonal)].map((path) => join(root, path));

    const options = { head: before.head, ...QUICK_COPY };
    const { copy, skipped } = await store.save({ paths, commits: [] }, use.command, options);

    const missed = [...before.largeFolders.map((folder) => `${folder}/`), ...skipped];
    leftOut.push(
      ...missed.filter((path) => !isLikelyOutput(path)).map((path) => posix.join(nameIn(own.root, root), path)),
    );
    if (!copy) return;

    const excused = new Set(announced?.paths.map((path) => nameIn(root, path)));
    const call = { session, id, agent, startedAt, ownSteps, isBackground, isDetached: false };
    memory.precautions.open.push({ ...call, copy, root, tracker, excused, probablyMoved: new Set() });
  };

  const inProject = await memory.tracker.uncommittedBefore(trackerId(session, open));
  if (!inProject) return;
  await keep(own, inProject);

  for (const store of otherWorktrees(own, acts, inProject)) {
    const tracker = new ChangeTracker(store.root);
    await tracker.begin({ id, owner: session, paths: [], isExact: false });

    const before = await tracker.uncommittedBefore(id);
    if (before) await keep(store, before, tracker);
  }
  await tellOfLimits(runtime, session, leftOut);
}

/** The repository's other worktrees in which the line starts something unreadable. */
function otherWorktrees(own: CopyStore, acts: Call["acts"], { files }: Uncommitted): CopyStore[] {
  const folders = new Set(acts.filter(isUnreadable).flatMap(({ cwd }) => cwd ?? []));
  const stores = [...folders].flatMap((folder) => own.ofOtherWorktree(folder) ?? []);
  const distinct = [...new Map(stores.map((store) => [store.root, store])).values()];

  // The project's own copy has a worktree that lies inside it, unless git ignores that.
  const isKept = ({ root }: CopyStore): boolean =>
    isWithin(own.root, root) && [...files.keys()].some((path) => isWithin(root, join(own.root, path)));
  return distinct.filter((store) => !isKept(store)).slice(0, MAX_OTHER_WORKTREES);
}

/** What git's own commands discard is known beforehand, though they name no targets. What their hooks do is not. */
function isUnreadable({ effect, hasHiddenTargets, words, spellings }: Call["acts"][number]): boolean {
  const runsHooks = effect !== "reads" && spellings.some((spelling) => RUNS_HOOKS.test(spelling));

  return effect === "unknown" || runsHooks || (hasHiddenTargets && words[0] !== "git");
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
