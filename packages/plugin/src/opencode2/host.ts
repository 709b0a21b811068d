import { join } from "node:path";
import type { Host, Severity } from "@idumb/engine";
import type { ToastEvent } from "../shared/rpc.js";
import { reportStep } from "../shared/step-report.js";
import { type Connection, emit } from "./adapter.js";
import { agentsOf } from "./agents.js";
import { failTurn } from "./failing.js";
import { historyOf } from "./history.js";
import { ANSWER_TEXT } from "./metadata.js";
import { revertAfter, whyFilesWouldStay } from "./revert.js";
import type { SessionInfo } from "./types.js";

/** OpenCode 2, as the engine sees it. */
export function hostOf(connection: Connection): Host {
  const { context } = connection;
  const { session } = context;

  return {
    notify: (message, severity) => notify(connection, message, severity),

    async tell(sessionID, text, isError) {
      // A message would cost a busy session a request, and would not show while an undo can be taken back.
      const info = await session.get({ sessionID });
      if (info.revert || isBusy(connection, info)) notify(connection, text, isError ? "error" : "info");
      else await session.synthetic({ sessionID, text: ANSWER_TEXT, description: text, resume: false });
    },

    jobEnded: reportStep,

    // It reads no CLAUDE.md, even where there is no AGENTS.md.
    instructionFiles: (folder) => [join(folder, "AGENTS.md")],
    agents: () => agentsOf(connection),
    parentOf: async (sessionID) => (await session.get({ sessionID })).parentID ?? null,
    originOf: async (sessionID) => (await session.get({ sessionID })).fork?.sessionID,
    agentOf: async (sessionID) => agentOf(connection, await session.get({ sessionID })),
    history: (sessionID, limit) => historyOf(context, sessionID, limit),
    isBusy: async (sessionID) => isBusy(connection, await session.get({ sessionID })),

    async interrupt(sessionID) {
      await session.interrupt({ sessionID });
    },
    failTurn: async (sessionID, text) => failTurn(connection, sessionID, text),

    wrapResult({ child, text, isError }) {
      const inert = text.replace(/<(?=\/?subagent[\s>])/g, "&lt;");
      return `<subagent sessionID="${child}" state="${isError ? "error" : "completed"}">\n${inert}\n</subagent>`;
    },
    resumeHint: (child, agent) => `To resume it, call subagent with sessionID "${child}" and agent "${agent}".`,
    // The host itself ends the call, or wakes the caller of a background subagent.
    delegationStopped: async () => {},

    whyFilesWouldStay: (sessionID, message) => whyFilesWouldStay(connection, sessionID, message),
    revert: (sessionID, message) => revertAfter(connection, sessionID, message),

    async addNote(sessionID, text) {
      await session.synthetic({ sessionID, text, resume: false });
    },
  };
}

/** A session that never chose an agent has the default one, which the host lists first. */
export async function agentOf({ context }: Connection, info: SessionInfo): Promise<string> {
  return info.agent ?? (await context.agent.list()).data[0]?.id ?? "build";
}

function notify(connection: Connection, message: string, variant: Severity): void {
  const toast: ToastEvent = { message, variant, root: connection.root };

  // A toast is not worth a turn.
  emit(connection, "toast", toast).catch(() => {});
}

export function isBusy({ state }: Connection, { id, time }: SessionInfo): boolean {
  return state.sessions.get(id).hasWorked === true && (time.busy ?? 0) > (time.idle ?? 0);
}
