import type { Delegation, Receipt } from "@idumb/core";
import type { Context } from "@idumb/engine";
import {
  activeTask,
  anchorsInForce,
  type countOf,
  currentStyleName,
  delegationsOf,
  type LastRefusal,
  lastReceiptInView,
  lastRefusalInView,
} from "@idumb/engine";

export interface Snapshot {
  style: string | undefined;
  anchors: Parameters<typeof countOf>[0];
  task: { number: number; title: string } | undefined;
  delegations: readonly Delegation[];
  refusal: LastRefusal | undefined;
  receipt: Receipt | undefined;
}

/** Costs a stat for each unchanged file. A part that cannot be read is left out; the server half reports the cause. */
export async function readSnapshot(context: Context): Promise<Snapshot> {
  const top = context.lineage.at(-1);
  return {
    style: await orNothing(currentStyleName(context)),
    anchors: (await orNothing(anchorsInForce(context))) ?? [],
    task: await orNothing(activeTask(context)),
    delegations: (top && (await orNothing(delegationsOf(context.workspace, top)))) || [],
    refusal: await orNothing(lastRefusalInView(context)),
    receipt: await orNothing(lastReceiptInView(context)),
  };
}

function orNothing<T>(reading: Promise<T>): Promise<T | undefined> {
  return reading.catch(() => undefined);
}
