import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Connection } from "./adapter.js";

const CLAUDE_SWITCHES = ["OPENCODE_DISABLE_CLAUDE_CODE", "OPENCODE_DISABLE_CLAUDE_CODE_PROMPT"];

/**
 * The host sends a folder's AGENTS.md, or failing that its CLAUDE.md, and the files that `instructions` names in its
 * config. Globs there are not followed, so a rule from such a file is sent twice, which does no harm.
 */
export function instructionFilesIn(folder: string, { config, directory }: Connection): string[] {
  const skipsClaude = CLAUDE_SWITCHES.some((name) => /^(1|true)$/i.test(process.env[name] ?? ""));
  const names = skipsClaude ? ["AGENTS.md"] : ["AGENTS.md", "CLAUDE.md"];

  const first = names.map((name) => join(folder, name)).find((path) => existsSync(path));
  const configured = (config.instructions ?? []).map((path) => resolve(directory, path));

  return first ? [first, ...configured] : configured;
}
