import type { Settings } from "@idumb/core";
import { type Actor, roleOf } from "@idumb/enforcement";
import { COORDINATOR, COORDINATOR_ALIAS } from "./agents/definitions.js";
import type { AgentProfile, Agents } from "./host.js";
import type { Caller } from "./session-state.js";

/** An agent with its role, and with what its own permissions name. */
export function actorOf(agent: string, profile: Pick<AgentProfile, "paths" | "commands">, settings: Settings): Actor {
  const { paths, commands } = profile;
  const name = agent === COORDINATOR_ALIAS ? COORDINATOR : agent;

  return { agent, role: roleOf(name, paths, settings.roles), paths, commands };
}

/** The calling agent, then those above it whose limits can pass down to it. */
export function chainOf(agent: string, callers: readonly Caller[], agents: Agents, settings: Settings): Actor[] {
  const above = callers.filter((caller) => !caller.isUsers).map((caller) => caller.agent);
  return [agent, ...above].map((name) => actorOf(name, agents.profileOf(name), settings));
}
