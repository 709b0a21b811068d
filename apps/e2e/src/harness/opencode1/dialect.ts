import type { Dialect } from "../driver.js";
import type { ToolCall } from "../replies.js";

export const dialect: Dialect = {
  sessionHeader: "x-session-affinity",
  kindOf(system) {
    if (system.startsWith("You are a title generator")) return "title";
    return system.startsWith("You are a context summarization agent") ? "compaction" : "chat";
  },
  plainResult: (text) => text,
  translate,
  summary: (text) => text,
  jobResult: (request) => request.results.at(-1) ?? "",
};

function translate(call: ToolCall): { tool: string; args: object } {
  switch (call.kind) {
    case "shell":
      return { tool: "bash", args: { command: call.command, description: "Run a command", ...call.options } };
    case "read":
      return { tool: "read", args: { filePath: call.path } };
    case "write":
      return { tool: "write", args: { filePath: call.path, content: call.content } };
    case "edit":
      return { tool: "edit", args: { filePath: call.path, oldString: call.oldString, newString: call.newString } };
    case "patch":
      return { tool: "apply_patch", args: { patchText: call.patchText } };
    case "task": {
      const { agent, description, prompt, resumes, background } = call;
      return { tool: "task", args: { subagent_type: agent, description, prompt, task_id: resumes, background } };
    }
    case "mcp":
      return { tool: `${call.server}_${call.tool}`, args: call.args };
    case "raw":
      return call;
  }
}
