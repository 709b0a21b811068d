import type { Engine } from "@idumb/engine";
import type { HostSession, ProjectState } from "./project-state.js";
import type { AgentInfo, PluginContext } from "./types.js";

/** OpenCode 2, with one folder open. */
export interface Connection {
  context: PluginContext;
  root: string;
  directory: string;
  state: ProjectState;
  /** The host's agents, as `listAgents` last heard them. */
  agents?: AgentInfo[] | undefined;
}

/** What every hook works with. */
export interface Adapter {
  connection: Connection;
  engine: Engine;
}

/** A session for which one of this folder's hooks is running, and whose events are therefore this folder's. */
export function claimSession({ state, directory }: Connection, id: string): HostSession {
  const session = state.sessions.get(id);

  session.directory = directory;
  return session;
}

/** Sends an event to the TUI half. With no TUI, nobody hears it. */
export async function emit({ state, directory }: Connection, name: string, data: object): Promise<void> {
  await state.emitters.get(directory)?.(name, data);
}
