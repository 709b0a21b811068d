import builder from "./prompts/builder.md";
import coordinator from "./prompts/coordinator.md";
import debugging from "./prompts/debugger.md";
import planner from "./prompts/planner.md";
import synthesizer from "./prompts/research-synthesizer.md";
import verifier from "./prompts/verifier.md";

export interface AgentDefinition {
  mode: "primary" | "subagent";
  /** At most 55 characters: it is sent with every request that offers `task`. */
  description: string;
  prompt: string;
  edits: "anything" | "artifacts" | "nothing";
  /** Tools that the host withholds unless the agent names them. */
  grants: readonly ("task" | "question")[];
}

export const AGENTS: ReadonlyMap<string, AgentDefinition> = new Map(
  Object.entries<AgentDefinition>({
    "idumb-supreme-coordinator": {
      mode: "primary",
      description: "Delegates work and checks results; never edits",
      prompt: coordinator,
      edits: "nothing",
      grants: ["task", "question"],
    },
    "idumb-builder": {
      mode: "subagent",
      description: "Implements a task or plan, with tests",
      prompt: builder,
      edits: "anything",
      grants: ["task"],
    },
    "idumb-verifier": {
      mode: "subagent",
      description: "Checks work against requirements; never edits",
      prompt: verifier,
      edits: "nothing",
      grants: [],
    },
    "idumb-planner": {
      mode: "subagent",
      description: "Writes a phased plan for a task",
      prompt: planner,
      edits: "artifacts",
      grants: ["task"],
    },
    "idumb-debugger": {
      mode: "subagent",
      description: "Finds and fixes the cause of a failure",
      prompt: debugging,
      edits: "anything",
      grants: ["task"],
    },
    "idumb-research-synthesizer": {
      mode: "subagent",
      description: "Researches a question; reports with sources",
      prompt: synthesizer,
      edits: "artifacts",
      grants: [],
    },
  }),
);
