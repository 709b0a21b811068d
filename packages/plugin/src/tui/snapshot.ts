import { stat } from "node:fs/promises";
import { join } from "node:path";
import { type Delegation, type JournalEntry, SessionCache, type Workspace } from "@idumb/core";
import { Registry } from "@idumb/delegation";
import { anchorsInForce } from "../actions/anchors.js";
import { type Context, perWorkspace } from "../actions/context.js";
import { currentStyleName } from "../actions/styles.js";
import { activeTask } from "../actions/tasks/board.js";

const MAX_JOURNALS = 30;

export interface Snapshot {
  style: string | undefined;
  anchors: readonly { isStale: boolean }[];
  task: { number: number; title: string } | undefined;
  delegations: readonly Delegation[];
  refusal: JournalEntry | undefined;
}

/** Costs a stat for each unchanged file. A part that cannot be read is left out; the server half reports the cause. */
export async function readSnapshot(context: Context): Promise<Snapshot> {
  const { workspace, lineage } = context;
  const top = lineage.at(-1);
  const delegations = (top && (await orNothing(new Registry(workspace, top).list()))) || [];
  const children = delegations.slice(-MAX_JOURNALS).flatMap(({ childSession }) => childSession ?? []);
  const refusals = await Promise.all(
    [...new Set([...lineage, ...children])].map((session) => orNothing(lastRefusal(workspace, session))),
  );
  return {
    style: await orNothing(currentStyleName(context)),
    anchors: (await orNothing(anchorsInForce(context))) ?? [],
    task: await orNothing(activeTask(context)),
    delegations,
    refusal: refusals
      .filter((entry) => entry !== undefined)
      .sort((a, b) => Date.parse(a.at) - Date.parse(b.at))
      .at(-1),
  };
}

const seenOf = perWorkspace(() => new SessionCache((): { stamp?: string; refusal?: JournalEntry | undefined } => ({})));

/** A journal keeps no cache of its own, so it is parsed only when it has changed. */
async function lastRefusal(workspace: Workspace, session: string): Promise<JournalEntry | undefined> {
  const { journal } = workspace.session(session);
  const { size, mtimeMs } = await stat(join(workspace.root, ".idumb/sessions", session, "journal.jsonl"));
  const [seen, stamp] = [seenOf(workspace).get(session), `${size}:${mtimeMs}`];
  if (seen.stamp !== stamp) {
    seen.refusal = (await journal.read()).findLast(({ type }) => type === "refusal") ?? seen.refusal;
    seen.stamp = stamp;
  }
  return seen.refusal;
}

function orNothing<T>(reading: Promise<T>): Promise<T | undefined> {
  return reading.catch(() => undefined);
}
