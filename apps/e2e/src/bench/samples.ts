import type { Profiler } from "node:inspector";
import { median } from "./stats.js";

export interface Recording {
  profile: Profiler.Profile;
  /** Milliseconds from the start of the profile to each request to the model. A call lies between two. */
  requestsAt: number[];
}

/** For each call, the milliseconds during which code from `folder` was on the stack. */
export function timesPerCall({ profile, requestsAt }: Recording, folder: string): number[] {
  const { samples = [], timeDeltas = [] } = profile;
  const own = nodesUnder(profile.nodes, folder);
  // No sample is taken while the process waits, so a sample's own gap can be far more than it stands for.
  const msPerSample = median(timeDeltas) / 1000;
  const times = requestsAt.slice(1).map(() => 0);
  let now = 0;
  for (const [at, node] of samples.entries()) {
    now += (timeDeltas[at] ?? 0) / 1000;
    if (!own.has(node)) continue;
    const call = requestsAt.findLastIndex((time) => time <= now);
    if (times[call] !== undefined) times[call] += msPerSample;
  }
  return times;
}

/** The folder's own functions, and all that they call. */
function nodesUnder(nodes: readonly Profiler.ProfileNode[], folder: string): Set<number> {
  const children = new Map(nodes.map(({ id, children = [] }) => [id, children]));
  const found = new Set(nodes.filter(({ callFrame }) => decodeURI(callFrame.url).includes(folder)).map(({ id }) => id));
  for (const id of found) for (const child of children.get(id) ?? []) found.add(child);
  return found;
}
