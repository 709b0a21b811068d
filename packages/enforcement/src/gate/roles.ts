import type { Role, Settings } from "@idumb/core";
import { matchesWildcard } from "./wildcard.js";

/** One of an agent's own permission rules. Of those that match, the last counts. */
export interface Grant {
  pattern: string;
  action: "allow" | "ask" | "deny";
}

/** An agent with what its own permissions say. Path patterns are absolute or relative to the project's root. */
export interface Actor {
  agent: string;
  role: Role;
  paths: readonly Grant[];
  commands: readonly Grant[];
}

const KNOWN: ReadonlyMap<string, Role> = new Map([
  ["build", "builder"],
  ["general", "builder"],
  ["idumb-builder", "builder"],
  ["idumb-debugger", "builder"],
  ["idumb-lean-implementation", "builder"],
  ["idumb-supreme-coordinator", "coordinator"],
  ["idumb-planner", "planner"],
  ["idumb-research-synthesizer", "planner"],
  ["idumb-lean-research", "planner"],
  ["plan", "verifier"],
  ["idumb-verifier", "verifier"],
  ["idumb-error-diagnostics", "verifier"],
  ["explore", "reader"],
]);

export function roleOf(agent: string, paths: readonly Grant[], chosen: Settings["roles"]): Role {
  const names = Object.keys(chosen);
  const name = names.includes(agent) ? agent : names.find((key) => key.trim().toLowerCase() === agent.toLowerCase());
  const deniesEdit = paths.findLast(({ pattern }) => isBlanket(pattern))?.action === "deny";
  return (name && chosen[name]) || KNOWN.get(agent) || chosen["*"] || (deniesEdit ? "reviewer" : "builder");
}

/** The actors whose limits bind a call. `chain` holds the caller, then the agents above it. */
export function limitersOf(chain: readonly Actor[]): Actor[] {
  const passesDown = (role: Role): boolean => role === "reader" || role === "planner" || role === "verifier";
  return chain.filter(({ role }, level) => (level === 0 ? role !== "builder" : passesDown(role)));
}

/** Whether a rule allows one of `names` by name. An `ask` counts only for the caller, whom the host will stop. */
export function isGranted(grants: readonly Grant[], names: readonly string[], isCaller: boolean): boolean {
  const grant = grants.findLast(({ pattern }) => names.some((name) => matchesWildcard(name, pattern)));
  return !!grant && !isBlanket(grant.pattern) && (grant.action === "allow" || (isCaller && grant.action === "ask"));
}

function isBlanket(pattern: string): boolean {
  return /^[*/]+$/.test(pattern);
}
