import type { Dialect } from "../driver.js";
import type { ToolCall } from "../replies.js";

const TITLE_REQUEST = "Reply with only the title";
const SUMMARY_REQUEST = /<template>\n## Objective|did not fill in the required summary template/;

export const dialect: Dialect = {
  // The affinity header of a subagent names its parent here.
  sessionHeader: "x-opencode-session-id",
  // The summariser gets the chat's own system text, so only the host's last message tells a request's kind.
  kindOf(_system, lastMessage) {
    const text = lastMessage?.role === "user" ? lastMessage.text : "";
    if (SUMMARY_REQUEST.test(text)) return "compaction";
    return text.includes(TITLE_REQUEST) ? "title" : "chat";
  },
  plainResult,
  translate,
  // The host refuses a summary that has none of its template's headings.
  summary: (text) => `## Objective\n${text}`,
  jobResult: (request) => request.input,
};

/** The host wraps the message of a refused or failed call in JSON. */
function plainResult(text: string): string {
  if (!text.startsWith('{"error":{')) return text;

  try {
    return JSON.parse(text).error.message ?? text;
  } catch {
    // A command's own output may begin in the same way.
    return text;
  }
}

function translate(call: ToolCall): { tool: string; args: object } {
  switch (call.kind) {
    case "shell":
      return { tool: "shell", args: { command: call.command, ...call.options } };
    case "read":
      return { tool: "read", args: { path: call.path } };
    case "write":
      return { tool: "write", args: { path: call.path, content: call.content } };
    case "edit":
      return { tool: "edit", args: { path: call.path, oldString: call.oldString, newString: call.newString } };
    case "patch":
      return { tool: "patch", args: { patchText: call.patchText } };
    case "task": {
      const { agent, description, prompt, resumes, background } = call;
      return { tool: "subagent", args: { agent, description, prompt, sessionID: resumes, background } };
    }
    case "mcp": {
      const [server, tool, args] = [call.server, call.tool, call.args].map((value) => JSON.stringify(value));
      return { tool: "execute", args: { code: `return await tools[${server}][${tool}](${args})` } };
    }
    case "raw":
      return call;
  }
}
