import type { Settings } from "@idumb/core";

export type Step = "research" | "plan" | "implement";

const BUILT_IN: Settings["languages"] = {
  lean: { research: "idumb-lean-research", implement: "idumb-lean-implementation" },
};

const GENERIC: ReadonlyMap<string, Step> = new Map([
  ["idumb-research-synthesizer", "research"],
  ["idumb-planner", "plan"],
  ["idumb-builder", "implement"],
  ["general", "implement"],
]);

/** `Lean 4`, `lean4` and `` `lean` `` are one language. */
export function languageKey(written: string): string {
  return /[\p{L}][\p{L}+#-]*/u.exec(written)?.[0].toLowerCase() ?? "";
}

/** The language's own agent for a step, if it has one. `table` extends the built-in one. */
export function agentFor(step: Step, language: string | undefined, table: Settings["languages"]): string | undefined {
  const key = languageKey(language ?? "");
  const rows = [...Object.entries(BUILT_IN), ...Object.entries(table)].filter(
    ([name]) => key && languageKey(name) === key,
  );
  return rows.findLast(([, agents]) => agents[step])?.[1][step];
}

/** The step that a generic agent stands for. */
export function stepOfAgent(agent: string): Step | undefined {
  return GENERIC.get(agent);
}
