import { isLeanProject } from "@idumb/workflow";
import basics from "./prompts/basics.md";
import builder from "./prompts/builder.md";
import coordinator from "./prompts/coordinator.md";
import debugging from "./prompts/debugger.md";
import diagnostics from "./prompts/error-diagnostics.md";
import leanImplementation from "./prompts/lean-implementation.md";
import leanResearch from "./prompts/lean-research.md";
import leanTools from "./prompts/lean-tools.md";
import planner from "./prompts/planner.md";
import synthesizer from "./prompts/research-synthesizer.md";
import verifier from "./prompts/verifier.md";

export interface AgentDefinition {
  mode: "primary" | "subagent";
  /** At most 55 characters: it is sent with every request that lets the model delegate. */
  description: string;
  prompt: string;
  edits: "anything" | "artifacts" | "nothing";
  /** What a host withholds from an agent unless it is granted. */
  grants: readonly ("delegate" | "askUser")[];
  /** A command that its role would not allow. The gate lets it through because the agent's permissions name it. */
  command?: string;
  isHidden?: boolean;
  needsLean?: boolean;
  style?: { format: string; sections: string[]; tone: string; length: string };
}

const IMPLEMENTATION_STYLE = {
  format: "implementation-summary",
  sections: ["files-changed", "code-highlights", "verification-status"],
  tone: "technical-precise",
  length: "moderate",
};

const RESEARCH_STYLE = {
  format: "research-synthesis",
  sections: ["key-findings", "source-analysis", "recommendations", "confidence-levels"],
  tone: "academic-accessible",
  length: "comprehensive",
};

export const COORDINATOR = "idumb-supreme-coordinator";
/** The same agent, under a name that sorts after `plan`, for a host that cycles through its agents by name. */
export const COORDINATOR_ALIAS = "supreme-coordinator-idumb";

export const AGENTS: ReadonlyMap<string, AgentDefinition> = new Map(
  Object.entries<AgentDefinition>({
    [COORDINATOR]: {
      mode: "primary",
      description: "Delegates work and checks results; never edits",
      prompt: coordinator,
      style: {
        format: "governance-report",
        sections: ["status-header", "evidence-table", "sub-delegations", "state-changes", "recommendations"],
        tone: "confident-factual",
        length: "comprehensive",
      },
      edits: "nothing",
      grants: ["delegate", "askUser"],
    },
    "idumb-builder": {
      mode: "subagent",
      description: "Implements a task or plan, with tests",
      prompt: builder,
      style: IMPLEMENTATION_STYLE,
      edits: "anything",
      grants: ["delegate"],
    },
    "idumb-verifier": {
      mode: "subagent",
      description: "Checks work against requirements; never edits",
      prompt: verifier,
      style: {
        format: "verification-report",
        sections: ["verification-matrix", "evidence-collected", "gaps-identified", "verdict"],
        tone: "analytical",
        length: "comprehensive",
      },
      edits: "nothing",
      grants: [],
    },
    "idumb-planner": {
      mode: "subagent",
      description: "Writes a phased plan for a task",
      prompt: planner,
      style: {
        format: "plan-specification",
        sections: ["objective", "task-breakdown", "dependencies", "success-criteria"],
        tone: "structured-clear",
        length: "comprehensive",
      },
      edits: "artifacts",
      grants: ["delegate"],
    },
    "idumb-debugger": {
      mode: "subagent",
      description: "Finds and fixes the cause of a failure",
      prompt: debugging,
      style: {
        format: "debug-analysis",
        sections: ["symptoms", "hypotheses", "investigation-log", "root-cause", "fix-verification"],
        tone: "methodical",
        length: "comprehensive",
      },
      edits: "anything",
      grants: ["delegate"],
    },
    "idumb-research-synthesizer": {
      mode: "subagent",
      description: "Researches a question; reports with sources",
      prompt: synthesizer,
      style: RESEARCH_STYLE,
      edits: "artifacts",
      grants: [],
    },
    "idumb-error-diagnostics": {
      mode: "subagent",
      description: "Only for /errors",
      prompt: diagnostics,
      edits: "nothing",
      grants: [],
      isHidden: true,
    },
    "idumb-lean-research": {
      mode: "subagent",
      description: "Finds Lean lemmas and proof strategies",
      prompt: `${leanResearch}\n${leanTools}`,
      style: RESEARCH_STYLE,
      edits: "artifacts",
      grants: [],
      command: "lake env lean",
      needsLean: true,
    },
    "idumb-lean-implementation": {
      mode: "subagent",
      description: "Writes Lean definitions and proofs",
      prompt: `${leanImplementation}\n${leanTools}`,
      style: IMPLEMENTATION_STYLE,
      edits: "anything",
      grants: [],
      needsLean: true,
    },
  }),
);

/** An agent's whole system prompt: its own part, then what all of iDumb's agents are told. */
export function promptOf(definition: AgentDefinition): string {
  return `${definition.prompt.trim()}\n\n${basics.trim()}`;
}

/** The agents to offer in a project, by name. The Lean ones are left out of other projects. */
export function agentsFor(root: string): [name: string, definition: AgentDefinition][] {
  const isLean = isLeanProject(root);

  return [...AGENTS].filter(([, { needsLean }]) => isLean || !needsLean);
}
