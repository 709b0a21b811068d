import { type AgentDefinition, agentsFor, promptOf } from "../agents/definitions.js";
import type { AgentProfile } from "../host.js";

const PLAIN: AgentProfile = { paths: [], commands: [], style: undefined, prompt: undefined, canAskAboutStyles: true };
const NO_EDITS = { pattern: "*", action: "deny" } as const;
const ARTIFACTS = ["reports", "plans", "summaries"].map((folder) => `*.opencode/specs/*/${folder}/*`);

/** The agents that a host has by itself, then iDumb's, then the user's. */
export function agentsIn(root: string, users: Record<string, Partial<AgentProfile>>): Map<string, AgentProfile> {
  const all: Record<string, Partial<AgentProfile>> = {
    build: {},
    general: {},
    explore: { paths: [NO_EDITS], hasTool: () => false },
    plan: { paths: [NO_EDITS, { pattern: ".opencode/plans/*.md", action: "allow" }] },
    ...Object.fromEntries(agentsFor(root).map(([name, definition]) => [name, profileOf(definition)])),
    ...users,
  };

  return new Map(Object.entries(all).map(([name, profile]) => [name, { ...PLAIN, ...profile }]));
}

export function profileIn(agents: ReadonlyMap<string, AgentProfile>, name: string): AgentProfile {
  return agents.get(name) ?? PLAIN;
}

function profileOf(definition: AgentDefinition): Partial<AgentProfile> {
  const artifacts = ARTIFACTS.map((pattern) => ({ pattern, action: "allow" }) as const);
  const paths = { anything: [], artifacts: [NO_EDITS, ...artifacts], nothing: [NO_EDITS] };

  return { paths: paths[definition.edits], prompt: promptOf(definition), style: definition.style };
}
