import { messageOf, Refusal } from "@idumb/core";
import { judgeCall, limitersOf, readCall } from "@idumb/enforcement";
import { situationOf } from "../actions/gate.js";
import { enforce } from "../announce.js";
import type { Feature, ToolCall } from "../feature.js";
import { actorOf, promptForStyles } from "../host/actors.js";
import type { Runtime } from "../runtime.js";

const WRITING_TOOLS = /^(bash|edit|write|apply_patch)$/;
/** It is read and never run. */
const REHEARSAL = 'git diff --stat -- src && grep -n "name" README.md | head -5 > notes.txt';

/** Holds every tool call to the caller's role and the user's rules. */
export function gate(runtime: Runtime): Feature {
  const { workspace, sessions } = runtime;

  async function judge({ settings, read, shelves }: ToolCall, agents: string[]): Promise<Refusal | undefined> {
    const call = read();
    if (!call) return undefined;
    const caller = { agents, config: runtime.config, settings, place: runtime.place, call, shelves: await shelves() };
    return judgeCall(call, await situationOf(workspace, caller, (error) => void runtime.fault("the gate", error)));
  }

  /** A fault must not free a restricted role, nor stop a builder. */
  function failClosed(error: unknown, { tool, settings }: ToolCall, agents: string[]): Refusal | undefined {
    runtime.fault("the gate", error);
    const [limiter] = limitersOf(agents.map((agent) => actorOf(agent, runtime.config, settings)));
    if (!limiter || !WRITING_TOOLS.test(tool)) return undefined;
    const reason = `${limiter.agent} is a ${limiter.role}, and this call could not be judged (${messageOf(error)}).`;
    return new Refusal("ROLE_DENIED", reason, "Use the read, grep and glob tools, and tell the user.");
  }

  return {
    name: "the gate",

    configure(config) {
      if (workspace.settings.governance.level !== "observe") promptForStyles(config, workspace.settings);
    },

    /** Loading and compiling the shell classifier would otherwise hold up the first command by some 30 ms. */
    onFirstAnswer: () => readCall("bash", { command: REHEARSAL }, runtime.place, workspace.settings.gate),

    async beforeTool(call) {
      if (call.isUsers) return;
      const agents = [call.agent];
      let refusal: Refusal | undefined;
      try {
        agents.push(...(await sessions.limitingAgentsOf(call.session.id)));
        refusal = await judge(call, agents);
      } catch (error) {
        refusal = failClosed(error, call, agents);
      }
      if (refusal) await enforce(runtime, refusal, call);
    },
  };
}
