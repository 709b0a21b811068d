import { resolve } from "node:path";
import { runProgram, type ToolUse } from "@idumb/core";
import type { ToolResult } from "../calls/tool-call.js";
import { TOOLS } from "../tools/index.js";
import type { ScriptedCall } from "./script.js";
import type { OpenSession } from "./types.js";

export const DECLINED = "The user declined.";

export function toToolUse({ tool, input }: ScriptedCall, cwd: string): ToolUse {
  const named = { tool, input };
  const path = resolve(cwd, String(input.path));

  switch (tool) {
    case "shell":
      return { ...named, kind: "shell", command: String(input.command), cwd, background: false };
    case "write":
      return { ...named, kind: "write", changes: [{ path, isSeenByHost: true, content: String(input.content) }] };
    case "edit": {
      const edits = [{ from: String(input.from), to: String(input.to) }];
      return { ...named, kind: "write", changes: [{ path, isSeenByHost: true, edits }] };
    }
    case "read":
      return { ...named, kind: "read", paths: [path] };
    case "move":
      return { ...named, kind: "move", folder: path };
    case "subagent": {
      const { agent, prompt, resumes } = input as { agent: string; prompt: string; resumes?: string };
      return { ...named, kind: "delegate", agent, description: prompt, prompt, resumes };
    }
    default:
      return { ...named, kind: "other" };
  }
}

/** Really carries out any call but a delegation. A tool that the host does not know only says "Done." */
export async function execute(session: OpenSession, use: ToolUse, signal: AbortSignal): Promise<ToolResult> {
  const { project, id, agent } = session;
  const { tool, input } = use;
  const path = String(input.path);

  if (use.kind === "shell") {
    const script = `exec 2>&1\n${use.command}`;
    const { stdout, code } = await runProgram("sh", ["-c", script], { cwd: use.cwd, timeoutMs: 60_000, signal });
    return { text: stdout, isFailure: code !== 0, exit: code };
  }

  const own = TOOLS.find(({ name }) => name === tool);
  if (own) {
    const confirm = async (question: string): Promise<void> => session.askUser(question);
    const { text, isError } = await project.engine.runTool(own, input, { session: id, agent, signal, confirm });
    return { text, isFailure: isError };
  }

  if (use.kind === "read") return { text: project.read(path), isFailure: false };
  if (use.kind === "write") {
    const isEdit = "from" in input;
    project.write(path, isEdit ? project.read(path).replace(String(input.from), String(input.to)) : input.content);
  }
  return { text: "Done.", isFailure: false };
}
