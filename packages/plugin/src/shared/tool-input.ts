import { isAbsolute, resolve } from "node:path";
import type { FileWrite, ToolUse } from "@idumb/core";

const PATCH_HEADER = /^[ \t]*\*\*\* (Add File|Update File|Delete File|Move to):(.*)$/gm;
const TOOLS_THAT_INSTRUCT = ["skill", "question", "todowrite"];

type Named = Pick<ToolUse, "tool" | "input">;

/** A model's arguments reach the hooks unchecked, so anything but text counts as none. */
export function textOf(value: unknown): string {
  return typeof value === "string" ? value : "";
}

/** OpenCode normalises a relative path, and hands an absolute one to the system as it is. */
export function absolutePath(cwd: string, path: string): string {
  return isAbsolute(path) ? path : resolve(cwd, path);
}

/** The files that a patch adds, changes, deletes or moves onto. `expand` reads a path as the host does. */
export function filesInPatch(cwd: string, patch: string, expand = (path: string): string => path): FileWrite[] {
  return [...patch.matchAll(PATCH_HEADER)].map(([, verb, path = ""]) => ({
    path: resolve(cwd, expand(path.trim())),
    isSeenByHost: verb !== "Move to",
  }));
}

export function readingOf(named: Named, path: string): ToolUse {
  const offset = Number(named.input.offset) || undefined;
  const limit = Number(named.input.limit) || undefined;
  return { ...named, kind: "read", paths: [path], offset, limit };
}

/** The tools that both versions of OpenCode name alike, and all that iDumb does not know. */
export function commonToolUse(named: Named, cwd: string): ToolUse {
  const { tool, input } = named;

  if (tool === "grep" || tool === "glob") {
    return { ...named, kind: "search", pattern: textOf(input.pattern), paths: [resolve(cwd, textOf(input.path))] };
  }
  return { ...named, kind: "other", holdsInstructions: TOOLS_THAT_INSTRUCT.includes(tool) };
}
