import type { Config } from "./types.js";

const BUILT_IN = { title: "You are a title generator", compaction: "You are a context summarization agent" };

/** The host shows every request's system prompt to plugins, and says only by its opening words what it is for. */
export function purposeOf(system: string, config: Config): "chat" | "title" | "compaction" {
  for (const purpose of ["title", "compaction"] as const) {
    const own = config.agent?.[purpose]?.prompt;
    if (system.startsWith(own || BUILT_IN[purpose])) return purpose;
  }
  return "chat";
}
