import { TOOLS, type Tool } from "@idumb/engine";
import type { Adapter } from "./adapter.js";
import { listAgents } from "./agents.js";
import { askUser } from "./asking.js";
import { watchingSubagents } from "./subagents.js";
import type { Execute, RequestEvent } from "./types.js";

/** The host would reject what models often send, such as a number for text, so each tool checks its own arguments. */
const ANY_INPUT = { type: "object" };

export async function registerTools(adapter: Adapter): Promise<void> {
  const useful = TOOLS.filter((tool) => tool.isUseful(adapter.engine.workspace));

  await adapter.connection.context.tool.transform((editor) => {
    for (const tool of useful) {
      const { name, description } = tool;
      editor.add({
        name,
        description,
        input: ANY_INPUT,
        options: { codemode: false },
        execute: executing(adapter, tool),
      });
    }

    editor.update("subagent", (tool) => {
      tool.execute = watchingSubagents(adapter, tool.execute);
    });
  });
}

/** Gives a request each tool's real schema, and takes out those that its agent is not to have. */
export async function describeTools({ connection }: Adapter, { tools, agent }: RequestEvent): Promise<void> {
  const agents = await listAgents(connection);
  const isSubagent = agents.find(({ id }) => id === agent)?.mode === "subagent";

  for (const tool of TOOLS) {
    const offered = tools[tool.name];
    if (isSubagent && !tool.isForSubagents) delete tools[tool.name];
    else if (offered) offered.input = tool.jsonSchema;
  }
}

function executing({ engine, connection }: Adapter, tool: Tool): Execute {
  return async (input, call) => {
    const { sessionID: session, agent, signal } = call;
    const confirm = (text: string): Promise<void> =>
      askUser(connection.context, call, `pin for the whole project: ${text}`);

    const { text, isError } = await engine.runTool(tool, input, { session, agent, signal, confirm });
    if (isError) throw new Error(text);

    // The host cuts a long result that does not say this, and a recalled output must be whole.
    return { content: text, metadata: { truncated: false } };
  };
}
