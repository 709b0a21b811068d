import { resolve } from "node:path";
import type { JsonObject, ToolUse } from "@idumb/core";
import { absolutePath, commonToolUse, filesInPatch, fileWriteOf, readingOf, textOf } from "../shared/tool-input.js";

/** What a call of one of OpenCode 1's tools would do. */
export function toToolUse(tool: string, args: JsonObject, cwd: string): ToolUse {
  // The host and other plugins change the arguments in place.
  const input = { ...args };
  const named = { tool, input };

  switch (tool) {
    case "bash":
      return {
        ...named,
        kind: "shell",
        command: textOf(input.command),
        cwd: resolve(cwd, textOf(input.workdir)),
        background: false,
      };
    case "edit":
    case "write":
      return {
        ...named,
        kind: "write",
        changes: [fileWriteOf(named, absolutePath(cwd, textOf(input.filePath)))],
      };
    case "apply_patch":
      return { ...named, kind: "write", changes: filesInPatch(cwd, textOf(input.patchText)) };
    case "read":
      return readingOf(named, absolutePath(cwd, textOf(input.filePath)));
    case "task":
      return {
        ...named,
        kind: "delegate",
        agent: String(input.subagent_type),
        description: textOf(input.description),
        prompt: textOf(input.prompt),
        resumes: textOf(input.task_id) || undefined,
      };
    default:
      return commonToolUse(named, cwd);
  }
}
