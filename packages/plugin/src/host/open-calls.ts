import type { Shelves } from "@idumb/anchors";
import { type Call, readCall } from "@idumb/enforcement";
import type { ToolCall } from "../feature.js";
import type { Runtime } from "../runtime.js";
import { isSubtask } from "./messages.js";
import { type LiveSession, slot } from "./sessions.js";
import type { ToolInput } from "./types.js";

const open = slot(() => new Map<string, ToolCall>());

/** The host tells tool hooks little, so each call is described once and kept until it ends. */
export async function openCall(
  runtime: Runtime,
  { tool, sessionID, callID }: ToolInput,
  args: ToolCall["args"],
): Promise<ToolCall> {
  const session = runtime.sessions.get(sessionID);
  // No request precedes a subtask command, so the agent of the last one may be out of date.
  if (isSubtask(callID)) session.agent = undefined;
  const { settings } = runtime.workspace;
  let reading: [Call | undefined] | undefined;
  const read = (): Call | undefined => {
    reading ??= [readCall(tool, args, runtime.place, settings.gate)];
    return reading[0];
  };
  let shelves: Promise<Shelves> | undefined;
  const isUsers = isSubtask(callID) && String(args.command).startsWith("idumb:");
  if (isUsers) session.usersCall = callID;
  const call = {
    isUsers,
    session,
    agent: session.agent ?? (await runtime.sessions.agentOf(sessionID)),
    tool,
    id: callID,
    settings,
    args,
    read,
    shelves: () => (shelves ??= runtime.shelvesOf(sessionID)),
  };
  session.get(open).set(callID, call);
  return call;
}

/** Gives each call once. */
export function closeCall(session: LiveSession, id = ""): ToolCall | undefined {
  const call = session.get(open).get(id);
  session.get(open).delete(id);
  return call;
}
