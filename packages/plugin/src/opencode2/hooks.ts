import { heartbeatFor } from "../heartbeat.js";
import { refusalText } from "../shared/refusal-text.js";
import type { Adapter } from "./adapter.js";
import { afterCall, askAboutCall, beforeCall } from "./calls.js";
import { newPromptIn } from "./conversation.js";
import { reviewReply } from "./endings.js";
import { introduceSession } from "./events.js";
import { forgetFailure, registerFailing, throwIfFailed, wakeIfFailed } from "./failing.js";
import { agentOf, isBusy } from "./host.js";
import { isCommand, notesOf, withNotes } from "./metadata.js";
import { beforeCompaction, beforeRequest } from "./requests.js";
import { beforeIdle } from "./subagents.js";
import { readTypedCommand } from "./typed-commands.js";
import type { PromptEvent } from "./types.js";
import { fetchTotal } from "./usage.js";

/** A throw from a hook fails its call or its turn, so one throws only to stop a call or a request. */
export async function registerHooks(adapter: Adapter): Promise<void> {
  const { connection } = adapter;
  const { faults, turns } = adapter.engine;
  const { context } = connection;
  const beat = heartbeatFor(adapter.engine);

  await context.tool.hook("execute.before", async (event) => {
    const decision = await faults.attempt("a tool call", () => beforeCall(adapter, event));

    // The model gets a thrown error's message as the call's result.
    if (decision?.kind === "deny") throw new Error(refusalText(decision));
    if (decision?.kind === "ask") await askAboutCall(adapter, event, decision.refusal);
  });

  await context.tool.hook("execute.after", async (event) => {
    await faults.attempt("a tool's result", () => afterCall(adapter, event));
  });

  await context.session.hook("prompt", async (event) => {
    beat();
    await faults.attempt("a message", () => noticePrompt(adapter, event));
  });

  await context.session.hook("context", async (event) => {
    // `opencode run` prints a thrown error's message, makes no request, and exits with 1.
    const { notRun } = notesOf(newPromptIn(event.messages)?.metadata);
    if (notRun) throw new Error(notRun);

    throwIfFailed(connection, event.sessionID);
    await turns.requestStarts(event.sessionID);
    await faults.attempt("a request", () => beforeRequest(adapter, event));
    throwIfFailed(connection, event.sessionID);
    turns.requestSent(event.sessionID);
  });

  await context.session.hook("compaction", async (event) => {
    await turns.compactionStarts(event.sessionID);
    throwIfFailed(connection, event.sessionID);
    await faults.attempt("compaction", () => beforeCompaction(adapter, event));
    turns.requestSent(event.sessionID);
  });

  await context.session.hook("experimental.idle", async (event) => {
    await fetchTotal(adapter, event.sessionID);
    await faults.attempt("the end of a turn", async () => {
      await turns.duringOwnWork(event.sessionID, () => beforeIdle(adapter, event));
      await reviewReply(adapter, event);
      await wakeIfFailed(connection, event.sessionID);
    });
  });

  await registerFailing(connection);
}

async function noticePrompt(adapter: Adapter, event: PromptEvent): Promise<void> {
  const { engine, connection } = adapter;
  const { sessionID, prompt } = event;

  connection.agents = undefined;
  forgetFailure(connection, sessionID, Date.now());

  const info = await connection.context.session.get({ sessionID });
  introduceSession(adapter, sessionID, info.parentID);

  // With no turn to wait for, a queued prompt would only let a waiting answer start a turn of its own first.
  if (!isBusy(connection, info)) event.delivery = "steer";

  const agent = await agentOf(connection, info);
  const isText = !info.parentID && !isCommand(event.metadata);
  const metadata = withNotes(event.metadata, isText ? await readTypedCommand(adapter, sessionID, prompt.text) : {});

  const typed = isCommand(metadata) ? "" : prompt.text;
  const notes = await engine.userSpoke({ session: sessionID, agent, typed, isAutomatic: false });

  // Stored even when empty: only its metadata tells a prompt from a synthetic message.
  event.metadata = withNotes(metadata, notes.length > 0 ? { notes } : {});
}
