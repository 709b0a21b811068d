// This file runs when the rest of the bundle cannot be loaded, so it imports nothing and speaks to both hosts itself.

interface ToolCall {
  tool: string;
}

interface OpenCode2 {
  tool?: { hook?(name: string, handle: (call: ToolCall) => Promise<void>): Promise<unknown> };
}

interface Entries {
  server(): Promise<object>;
  setup(context: object): Promise<undefined>;
}

const READING_TOOLS = ["read", "glob", "grep", "list"];

/**
 * Stands in for iDumb when it cannot be loaded. A host would otherwise go on without it and say nothing. No role or
 * rule can be looked up, so every agent may only read.
 */
export function brokenInstall(error: unknown): Entries {
  const cause = (error as Partial<Error> | undefined)?.message ?? String(error);
  const refusal =
    `TOOL_UNAVAILABLE: iDumb's install is broken (${cause}), so agents can only read.\n` +
    "Next: Tell the user to install iDumb again, or take it out of OpenCode's config, and then restart OpenCode.";

  const refuseAllButReads = async ({ tool }: ToolCall): Promise<void> => {
    // The model gets a thrown error's message as the call's result.
    if (!READING_TOOLS.includes(tool)) throw new Error(refusal);
  };

  return {
    server: async () => ({ "tool.execute.before": refuseAllButReads }),

    async setup(context) {
      // OpenCode 1 calls this too, with no sessions to hook into.
      if ("session" in context) await (context as OpenCode2).tool?.hook?.("execute.before", refuseAllButReads);
      return undefined;
    },
  };
}
