import { homedir } from "node:os";
import { resolve } from "node:path";
import { isJsonObject, type JsonObject, type ToolUse } from "@idumb/core";
import { absolutePath, commonToolUse, filesInPatch, fileWriteOf, readingOf, textOf } from "../shared/tool-input.js";

/** What a call of one of OpenCode 2's tools would do. */
export function toToolUse(tool: string, given: unknown, cwd: string): ToolUse {
  const input = isJsonObject(given) ? given : {};
  const named = { tool, input };
  const pathIn = (value: unknown): string => absolutePath(cwd, withHome(textOf(value)));

  switch (tool) {
    case "shell":
      return {
        ...named,
        kind: "shell",
        command: textOf(input.command),
        cwd: resolve(pathIn(input.workdir)),
        background: input.background === true,
      };
    case "edit":
    case "write":
      return { ...named, kind: "write", changes: [fileWriteOf(named, pathIn(input.path))] };
    case "patch":
      return { ...named, kind: "write", changes: filesInPatch(cwd, textOf(input.patchText), withHome) };
    case "read":
      return readingOf(named, pathIn(input.path));
    case "subagent":
      return {
        ...named,
        kind: "delegate",
        agent: String(input.agent),
        description: textOf(input.description),
        prompt: textOf(input.prompt),
        resumes: textOf(input.sessionID) || undefined,
      };
    case "opencode_session_move":
      return { ...named, kind: "move", folder: resolve(pathIn(input.directory)) };
    case "opencode_schedule_create": {
      const command = scheduledCommand(input);
      return command ? { ...named, kind: "shell", command, cwd, background: true } : commonToolUse(named, cwd);
    }
    default:
      return commonToolUse(named, cwd);
  }
}

/** A schedule runs its checks with no hook, so they are judged when it is made. Each has a shell of its own. */
function scheduledCommand(input: JsonObject): string {
  const commands = [input.if, input.until]
    .map((check) => (isJsonObject(check) ? textOf(check.run) : ""))
    .filter(Boolean);

  return commands.length > 1 ? commands.map((command) => `(\n${command}\n)`).join("\n") : (commands[0] ?? "");
}

/** The host reads a leading `~` as the home folder. */
function withHome(path: string): string {
  return path.replace(/^~(?=$|[\\/])/, () => homedir());
}
