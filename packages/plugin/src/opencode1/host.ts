import type { Host, StoppedDelegation } from "@idumb/engine";
import type { Connection } from "./adapter.js";
import { postAnswer } from "./answers.js";
import { agentsIn } from "./config/profiles.js";
import { toEngineMessage } from "./conversation.js";
import { failTurn } from "./failing.js";
import { originOf } from "./forks.js";
import { instructionFilesIn } from "./instructions.js";
import { isSubtask } from "./messages.js";
import { revertAfter, whyFilesWouldStay } from "./revert.js";
import { endScript, printAnswer } from "./script.js";
import { defuseSubtask, taskOutput } from "./task-tool.js";

const MESSAGES_SEARCHED = 20;

/** OpenCode 1, as the engine sees it. */
export function hostOf(connection: Connection): Host {
  const { client, sessions, directory, script } = connection;

  return {
    notify: (message, severity) => void client.toast(message, severity),
    tell: async (session, text, isError) =>
      script ? printAnswer(text, isError) : postAnswer(connection, session, text, isError),
    jobEnded: (outcome) => script && endScript(script, outcome),

    instructionFiles: (folder) => instructionFilesIn(folder, connection),
    agents: async () => agentsIn(connection.config),
    parentOf: async (session) => (await client.session(session)).parentID ?? null,
    originOf: (session) => originOf(client, session),
    agentOf: async (session) => sessions.get(session).agent ?? lookUpAgent(connection, session),
    isBusy: (session) => client.isBusy(session),
    interrupt: (session) => client.abort(session),
    failTurn: (session, text) => failTurn(connection, session, text),

    async history(session, limit) {
      const messages = await client.messages(session, limit);
      return messages.map((message) => toEngineMessage(message, directory));
    },

    wrapResult: ({ child, text, isError }) => taskOutput({ child, text, state: isError ? "error" : "completed" }),
    resumeHint: (child, agent) => `To resume it, call task with task_id "${child}" and subagent_type "${agent}".`,
    delegationStopped: (stopped) => delegationStopped(connection, stopped),

    whyFilesWouldStay: (session, message) => whyFilesWouldStay(connection, session, message),
    revert: (session, message) => revertAfter(client, session, message),

    async addNote(session, text) {
      await client.promptAsIs(session, { noReply: true, parts: [{ type: "text", text, synthetic: true }] });
    },
  };
}

/** The agent of the question that the latest answer belongs to, since a later question may wait in the queue. */
export async function lookUpAgent({ client }: Connection, session: string): Promise<string> {
  const messages = await client.messages(session, MESSAGES_SEARCHED);
  const answer = messages.findLast(({ info }) => info.role === "assistant" && info.summary !== true);
  const question = messages.find(({ info }) => info.id === answer?.info.parentID);

  return (question ?? answer ?? messages.at(-1))?.info.agent ?? "build";
}

async function delegationStopped({ client }: Connection, stopped: StoppedDelegation): Promise<void> {
  const { record, why, result, isCallerUnaware } = stopped;

  if (why.kind === "interrupted") {
    if (isSubtask(record.callId)) await defuseSubtask(client, record.session, record.callId, result);
    return;
  }

  // The host says nothing of a background task that was stopped. The prompt lasts as long as the turn it starts.
  const parts = [{ type: "text", text: result, synthetic: true }];
  if (isCallerUnaware) client.promptAsIs(record.session, { parts }).catch(() => client.toast(result, "warning"));
}
