import type { JsonObject } from "@idumb/core";
import type { ToolResult as EngineResult, ToolCall } from "@idumb/engine";
import { refusalText } from "../shared/refusal-text.js";
import { withShell } from "../shared/shell.js";
import type { Adapter } from "./adapter.js";
import { canAskAbout, putQuestion } from "./asking.js";
import { jobIn } from "./commands.js";
import { lookUpAgent } from "./host.js";
import { isSubtask } from "./messages.js";
import { appendToResult, textOfResult } from "./results.js";
import { maskResult, unmaskArguments } from "./secrets.js";
import { taskReturned } from "./subagents.js";
import { forksOwnAgent, refuseSubtask, withError } from "./task-tool.js";
import { toToolUse } from "./tool-use.js";
import type { Message, Part, ToolInput, ToolResult } from "./types.js";

/** Gives the error with which the call is to be stopped, if any. */
export async function beforeCall(adapter: Adapter, input: ToolInput, args: JsonObject): Promise<string | undefined> {
  const call = await toToolCall(adapter, input, args);
  const decision = await adapter.engine.beforeTool(call);
  if (decision.routedTo) args.subagent_type = decision.routedTo;
  if (decision.realValues) unmaskArguments(args, decision.realValues);

  // For the edit of a style file, `askAboutStyles` has put a rule in the config.
  if (decision.kind === "ask" && call.use.kind === "shell") await putQuestion(adapter, call, args, decision.refusal);
  if (decision.kind !== "deny") return undefined;
  if (!isSubtask(input.callID)) return refusalText(decision);

  refuseSubtask(args, refusalText(decision));
  return undefined;
}

async function toToolCall({ connection }: Adapter, input: ToolInput, args: JsonObject): Promise<ToolCall> {
  const { tool, sessionID: session, callID: id } = input;
  const use = withShell(toToolUse(tool, args, connection.directory), () => connection.config.shell);
  const known = connection.sessions.get(session);

  // No request precedes a subtask command, so the agent of the last one may be out of date.
  if (isSubtask(id)) known.agent = undefined;
  known.agent ??= await lookUpAgent(connection, session);

  const call = { session, id, agent: known.agent, use, canAsk: canAskAbout(use, known.agent, connection) };
  if (!isSubtask(id)) return call;
  return { ...call, part: id, job: jobIn(args.command), isFork: forksOwnAgent(args, connection.config) };
}

export async function afterCall(
  adapter: Adapter,
  input: ToolInput & { args?: JsonObject },
  result: ToolResult,
): Promise<void> {
  const { engine, connection } = adapter;
  const call = { session: input.sessionID, id: input.callID };

  const delegation = engine.delegations.ofCall(call);
  if (delegation) await engine.faults.attempt("delegation", () => taskReturned(connection, delegation, result));

  // The host cuts a long result, and a recalled output must be whole.
  const isCutRecall = input.tool === "idumb_state" && input.args?.action === "recall" && result.metadata?.truncated;
  if (isCutRecall) result.output = await engine.recall(call.session, String(input.args?.id));

  const notes = await maskResult(adapter, call, result);
  notes.push(...(await engine.afterTool(call, toEngineResult(input.tool, result))));
  if (notes.length > 0) appendToResult(result, notes.join("\n"));
}

function toEngineResult(tool: string, result: ToolResult): EngineResult {
  const text = textOfResult(result);
  // The host hands a call of an unknown tool to one named `invalid`.
  if (tool !== "bash") return { text, isFailure: tool === "invalid" };

  const exit = typeof result.metadata?.exit === "number" ? result.metadata.exit : null;
  return { text, isFailure: exit !== 0, exit };
}

/** The host calls no hook after a failed call, so its part has to tell. The next request waits for the engine. */
export function noticeFailure({ engine, connection }: Adapter, part: Part): void {
  if (!part.tool || part.state?.status !== "error") return;

  const session = connection.sessions.get(part.sessionID);
  const result = { text: part.state.error ?? "", isFailure: true };

  const report = async (): Promise<void> => {
    // A subtask's hooks got the part's id in place of the call's.
    for (const id of [part.callID ?? "", part.id]) {
      const notes = await engine.afterTool({ session: part.sessionID, id }, result);
      if (notes.length > 0) session.errorNotes.set(part.id, notes.join("\n"));
    }
  };
  session.failures = session.failures.then(() => engine.faults.attempt("a failed call", report));
  engine.faults.inBackground("a failed call", () => session.failures);
}

/** A failed call has no result to add to, so its stored error is rewritten before the model first sees it. */
export async function addNotesToErrors(adapter: Adapter, id: string, messages: readonly Message[]): Promise<void> {
  const { client, sessions } = adapter.connection;
  const session = sessions.get(id);

  // The request can outrun the event that tells of a failed call.
  for (const part of messages.slice(-2).flatMap(({ parts }) => parts)) noticeFailure(adapter, part);
  await session.failures;

  for (const { parts } of messages.slice(-3)) {
    for (const [at, part] of parts.entries()) {
      const note = session.errorNotes.get(part.id);
      if (note === undefined || part.tool === "task") continue;

      const noted = withError(part, `${part.state?.error}\n\n${note}`);
      await client.updatePart(noted);
      parts[at] = noted;
    }
  }
  session.errorNotes.clear();
}
