import type { Refusal } from "@idumb/core";
import { keepOfCall } from "../calls/judgement.js";
import { callLabel } from "../calls/label.js";
import { raise } from "../calls/settlement.js";
import type { ToolCall } from "../calls/tool-call.js";
import { announce, journal, type Runtime, stateOf } from "../runtime.js";
import { saveCopy } from "../safety/saving.js";
import type { CallRef } from "../session-state.js";

/** The user approved a call that iDumb asked about, and it is about to run. With a refusal, it must not. */
export async function userAgreed(runtime: Runtime, { session, id }: CallRef): Promise<Refusal | undefined> {
  const open = stateOf(runtime, session).openCalls.find((call) => call.id === id);
  if (!open?.question) return undefined;

  const { agent, use, question } = open;
  const call: ToolCall = { session, id, agent, use, canAsk: false };
  open.question = undefined;
  await journal(runtime, session, { type: "approved", code: question.code, agent, message: question.reason });

  // The user may have gone on working while the question waited.
  const keep = await keepOfCall(runtime, call);
  const failure = keep && (await saveCopy(runtime, call, keep));
  if (!failure) return undefined;

  // They agreed to a call that could be undone.
  const { refusal } = await raise(runtime, call, { kind: "ask", refusal: failure });
  await announce(runtime, refusal, session, agent, use);
  return refusal;
}

/** The user, or a host with nobody to ask, turned such a call down. The adapter still reports its end. */
export async function userDeclined(runtime: Runtime, { session, id }: CallRef): Promise<void> {
  const open = stateOf(runtime, session).openCalls.find((call) => call.id === id);
  if (!open?.question) return;

  const { code, reason } = open.question;
  open.question = undefined;

  const command = callLabel(runtime.workspace, open.use);
  await journal(runtime, session, { type: "refusal", code, agent: open.agent, command, message: reason });
}
