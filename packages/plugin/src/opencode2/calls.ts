import { digest, isJsonObject, type Refusal } from "@idumb/core";
import type { Decision, ToolResult as EngineResult } from "@idumb/engine";
import { readShellSetting } from "../config/config-files.js";
import { withShell } from "../shared/shell.js";
import { type Adapter, type Connection, claimSession } from "./adapter.js";
import { askUser, feedbackIn } from "./asking.js";
import { joinText } from "./history.js";
import { partId } from "./metadata.js";
import { maskResult, unmaskInput } from "./secrets.js";
import { toToolUse } from "./tool-use.js";
import type { Content, ToolEndEvent, ToolEvent } from "./types.js";

export async function beforeCall({ engine, connection }: Adapter, event: ToolEvent): Promise<Decision> {
  const { sessionID, agent, tool, input } = event;
  const id = callIdOf(connection, event);
  const { root, directory } = connection;

  // The host shows plugins no config, and takes up a change of it with no restart.
  const use = withShell(toToolUse(tool, input, directory), () => readShellSetting(root, directory));

  const decision = await engine.beforeTool({ session: sessionID, id, agent, use, part: id });

  if (decision.routedTo && isJsonObject(input)) event.input = { ...input, agent: decision.routedTo };
  if (decision.realValues) unmaskInput(event, decision.realValues);
  if (tool === "execute" && decision.kind !== "deny") claimSession(connection, sessionID).executing.push(id);
  return decision;
}

/** Throws unless the user approves and the call may run. The host calls no hook after such a throw. */
export async function askAboutCall(adapter: Adapter, event: ToolEvent, question: Refusal): Promise<void> {
  const { engine, connection } = adapter;
  const call = { session: event.sessionID, id: callIdOf(connection, event) };

  try {
    await askUser(connection.context, event, question.reason);
  } catch (rejection) {
    const feedback = feedbackIn(rejection);
    const text = `${question.message}\n\n${feedback ?? ""}`;

    await engine.userDeclined(call);
    await endCall(adapter, call.session, call.id, { text, isFailure: true });
    throw feedback === undefined ? rejection : new Error(text);
  }

  const refusal = await engine.faults.attempt("a question", () => engine.userAgreed(call));
  if (!refusal) return;

  await endCall(adapter, call.session, call.id, { text: refusal.message, isFailure: true });
  throw new Error(refusal.message);
}

export async function afterCall(adapter: Adapter, event: ToolEndEvent): Promise<void> {
  const id = callIdOf(adapter.connection, event);
  const notes = await maskResult(adapter, { session: event.sessionID, id }, event);
  notes.push(...(await endCall(adapter, event.sessionID, id, toEngineResult(event))));
  if (notes.length === 0) return;

  const text = notes.join("\n");
  if (event.status === "error") event.error.message += `\n\n${text}`;
  else event.result = { ...event.result, content: [...asList(event.result.content), { type: "text", text }] };
}

/** Closes a call, also one that the host ended with no `after` hook, as it does when the call is interrupted. */
export async function endCall(adapter: Adapter, session: string, id: string, result: EngineResult): Promise<string[]> {
  const { engine, connection } = adapter;
  const known = claimSession(connection, session);
  known.executing = known.executing.filter((open) => open !== id);

  // A subagent call can fail before it reaches the tool, as when its arguments are wrong.
  const delegation = engine.delegations.ofCall({ session, id });
  if (delegation && !delegation.record.childSession)
    await delegation.end({ failure: { kind: "error", message: result.text } });

  return engine.afterTool({ session, id }, result);
}

/** The tools called inside `execute` come with its id, so their name and arguments tell them apart. */
function callIdOf(connection: Connection, { sessionID, messageID, id, tool, input }: ToolEvent): string {
  const outer = partId(messageID, id);
  const isInner = tool !== "execute" && claimSession(connection, sessionID).executing.includes(outer);

  return isInner ? `${outer}/${tool}/${digest(JSON.stringify(input ?? null))}` : outer;
}

function toEngineResult(event: ToolEndEvent): EngineResult {
  if (event.status === "error") return { text: event.error.message, isFailure: true };

  const { content, output, metadata = {} } = event.result;
  const text = joinText(content) || JSON.stringify(output ?? "");
  if (event.tool !== "shell" || metadata.status === "running") return { text, isFailure: false };

  const exit = typeof metadata.exit === "number" ? metadata.exit : null;
  return { text, isFailure: exit !== 0, exit };
}

function asList(content: string | Content[] | undefined): Content[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : (content ?? []);
}
