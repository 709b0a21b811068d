import type { ChangeTracker, Copy, CopyStore } from "@idumb/core";
import type { CallRef } from "../session-state.js";
import type { OwnSteps } from "./precaution-doubts.js";

/** The copy that was taken before a command, while that command may still be running. */
export interface Precaution extends CallRef {
  agent: string;
  copy: Copy;
  /** The worktree that the copy's paths count from. */
  root: string;
  /** Follows the call in a worktree that is not the project's own. */
  tracker: ChangeTracker | undefined;
  ownSteps: OwnSteps;
  startedAt: number;
  /** The command may outlive its call. */
  isBackground: boolean;
  /** Its call has ended. */
  isDetached: boolean;
  /** Files whose loss is no news: a call meant it, or it has been reported. */
  excused: Set<string>;
  /** Removed files that resemble one which the command made. */
  probablyMoved: Set<string>;
}

/** What the engine remembers of one project's precautions. */
export interface Precautions {
  open: Precaution[];
  /** Opened at first use. */
  store?: CopyStore;
  /** The top-level sessions whose user has been told what a precaution leaves out. */
  toldOfLimits: Set<string>;
  /** By session, the notes that wait for a result to go with. */
  notes: Map<string, string[]>;
}

export function newPrecautions(): Precautions {
  return { open: [], toldOfLimits: new Set(), notes: new Map() };
}
