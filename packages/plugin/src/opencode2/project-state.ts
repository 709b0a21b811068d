import { SessionCache } from "@idumb/core";
import { MEMORY_VERSION, type Memory, newMemory } from "@idumb/engine";
import type { RevertOutcome } from "../shared/rpc.js";

/** Raise it when the shape of `ProjectState` changes. */
const STATE_VERSION = 1;
const STATES = Symbol.for(`idumb.projects.${MEMORY_VERSION}.${STATE_VERSION}`);
/** A reload follows its cleanup at once. After this long, the project has been closed. */
const HANDOVER_MS = 60_000;

/** What the adapter must remember of a session. */
export interface HostSession {
  /** The folder whose plugin instance last worked for it. Every instance gets all events, and only this one acts. */
  directory?: string;
  /** The engine has been told of its creation. */
  isKnown?: boolean;
  /** It has made a request in this process, so the host's word that it is busy is not left over from a crash. */
  hasWorked?: boolean;
  /** The files of an undo that can still be taken back. */
  undoneFiles?: string[];
  usedTokens: number;
  /** The context size at which the host compacts, for the model that `model` names. */
  limit?: { model: string; usableTokens: number };
  /** The ids of its running `execute` calls, which the tools called inside them share. */
  executing: string[];
  /** Breaks off the body of its latest reply. */
  reply?: AbortController;
  /** iDumb is ending its turn with this error. */
  failure?: { text: string; at: number } | undefined;
}

/** A revert that a TUI has been asked to make. */
export interface PendingRevert {
  isClaimed: boolean;
  finish(outcome: RevertOutcome): void;
}

/** All that iDumb holds of one project in this process. */
export interface ProjectState {
  memory: Memory;
  sessions: SessionCache<HostSession>;
  reverts: Map<string, PendingRevert>;
  /** How each open folder's newest instance sends an event, so that work begun before a reload is still heard. */
  emitters: Map<string, (name: string, data: object) => Promise<void>>;
  instances: number;
}

/**
 * The host loads the plugin afresh for each folder of a project, and again at each reload, even in mid-turn. Those
 * instances share only `globalThis`, so the project's state waits there, under the project's root.
 */
export function joinProject(root: string): { state: ProjectState; leave(): void } {
  const holder = globalThis as { [STATES]?: Map<string, ProjectState> };
  const states = holder[STATES] ?? new Map<string, ProjectState>();
  holder[STATES] = states;

  const state = states.get(root) ?? newProjectState(root);
  states.set(root, state);
  state.instances++;

  const forgetIfUnused = (): void => {
    if (state.instances === 0 && states.get(root) === state) states.delete(root);
  };
  const leave = (): void => {
    state.instances--;
    setTimeout(forgetIfUnused, HANDOVER_MS).unref();
  };
  return { state, leave };
}

function newProjectState(root: string): ProjectState {
  return {
    memory: newMemory(root),
    sessions: new SessionCache<HostSession>(() => ({ usedTokens: 0, executing: [] })),
    reverts: new Map(),
    emitters: new Map(),
    instances: 0,
  };
}
