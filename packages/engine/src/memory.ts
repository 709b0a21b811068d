import { ChangeTracker, SessionCache } from "@idumb/core";
import type { Run } from "./delegation/run.js";
import type { TurnWatch } from "./runaways/watch.js";
import { newPrecautions, type Precautions } from "./safety/precaution-state.js";
import { newSessionState, type SessionState } from "./session-state.js";
import type { OpenReview } from "./verify/state.js";

/** The part of a running delegation that is no data. */
export interface RunControl {
  /** Stops the check that iDumb runs for it. */
  stopping: AbortController;
  /** The text for its caller. It is set once, by whatever ends the run first. */
  ending?: Promise<string>;
}

/**
 * What the engine holds of one project while the process lives. Engines that share it act as one, so a host that
 * reloads the plugin in mid-turn hands it to the next.
 */
export interface Memory {
  sessions: SessionCache<SessionState>;
  runs: Run[];
  /** The turns that are running, by session. */
  turns: Map<string, TurnWatch>;
  /** Top-level sessions whose minutes are being counted. */
  timedTurns: Set<string>;
  /** Top-level sessions that have worked since their last export. */
  unexported: Set<string>;

  /** By the delegation's id. */
  controls: Map<string, RunControl>;
  /** The replies that are under review, by session. */
  reviews: Map<string, OpenReview>;
  /** The last work in each queue: see `inTurn`. */
  queues: Map<string, Promise<unknown>>;
  tracker: ChangeTracker;
  precautions: Precautions;
}

/** Raise it when the shape of `Memory` changes, so that a newer engine is never handed an older one's. */
export const MEMORY_VERSION = 4;

export function newMemory(root: string): Memory {
  return {
    sessions: new SessionCache(newSessionState),
    runs: [],
    turns: new Map(),
    timedTurns: new Set(),
    unexported: new Set(),
    controls: new Map(),
    reviews: new Map(),
    queues: new Map(),
    tracker: new ChangeTracker(root),
    precautions: newPrecautions(),
  };
}

/** Runs `work` once all earlier work of the same queue has ended, however that ended. */
export function inTurn<T>({ queues }: Memory, queue: string, work: () => Promise<T>): Promise<T> {
  const earlier = queues.get(queue) ?? Promise.resolve();
  const result = earlier.then(work);

  const leave = (): void => {
    if (queues.get(queue) === ended) queues.delete(queue);
  };
  const ended = result.then(leave, leave);
  queues.set(queue, ended);

  return result;
}
