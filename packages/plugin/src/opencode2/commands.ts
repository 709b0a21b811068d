import type { ToolUse } from "@idumb/core";
import type { Delegate, DelegationHandle, Group } from "@idumb/engine";
import { slashCommands } from "../commands.js";
import { type Adapter, claimSession } from "./adapter.js";
import { notesOf, partId, withNotes } from "./metadata.js";
import { finishDelegation } from "./subagents.js";
import type { CommandCall, PluginContext, RequestEvent, RequestMessage } from "./types.js";

/** A user's command file of the same name wins by itself. */
export async function registerCommands(adapter: Adapter): Promise<void> {
  await adapter.connection.context.command.transform((editor) => {
    for (const [name, group] of slashCommands()) {
      editor.add({ name, description: group.help, execute: (call) => runCommand(adapter, name, group, call) });
    }
  });
}

/**
 * A subagent that a command started by itself could be neither seen nor stopped. So the command becomes a prompt that
 * carries its job, and the job runs while that prompt's first request waits: see `runRequestedJob`.
 */
async function runCommand(
  { engine, connection }: Adapter,
  name: string,
  group: Group,
  call: CommandCall,
): Promise<void> {
  const { sessionID, prompt } = call;
  claimSession(connection, sessionID);

  const result = await engine.runCommand(sessionID, group, prompt.text);
  if (result.kind === "answered") return;

  const { kind: _, ...delegate } = result;
  const text = `/${name} ${prompt.text}`.trim();
  await connection.context.session.prompt({
    sessionID,
    text,
    metadata: withNotes({}, { delegate }),
    delivery: "queue",
  });
}

/** The part of a command's prompt in which the result of its job is to stand. */
export function jobPartOf({ id, metadata }: RequestMessage): string | undefined {
  return id !== undefined && notesOf(metadata).delegate ? partId(id, 0) : undefined;
}

/** Runs the job of a prompt, unless that was done before. False when the job was refused. */
export async function runRequestedJob(
  adapter: Adapter,
  event: RequestEvent,
  message: RequestMessage,
): Promise<boolean> {
  const { engine } = adapter;
  const { sessionID: session, agent } = event;

  const id = jobPartOf(message);
  const { delegate } = notesOf(message.metadata);
  if (!id || !delegate || (await engine.delegations.storedResults(session)).has(id)) return true;

  const { job, ...request } = delegate;
  const use: ToolUse = { kind: "delegate", tool: "subagent", input: request, ...request };
  await engine.beforeTool({ session, id, agent, use, job, part: id });

  const delegation = engine.delegations.ofCall({ session, id });
  const text = delegation && (await carryOut(adapter.connection.context, delegation, delegate, event));
  await engine.afterTool({ session, id }, { text: text ?? "", isFailure: text === undefined });

  return delegation !== undefined;
}

async function carryOut(
  context: PluginContext,
  delegation: DelegationHandle,
  { agent, description, prompt }: Delegate,
  event: RequestEvent,
): Promise<string | undefined> {
  if (delegation.isStopped) return delegation.end();

  try {
    const { data: agents } = await context.agent.list();
    const target = agents.find(({ id }) => id === agent);
    if (!target) throw new Error(`OpenCode has no agent named ${agent}. It may be disabled in the config.`);

    const model = target.model ?? event.model;
    const child = await context.session.create({ parentID: event.sessionID, agent, title: description, model });
    delegation.childStarted(child.id);

    await context.session.prompt({ sessionID: child.id, text: prompt });
    // A stop that came before the prompt had nothing to stop.
    if (delegation.isStopped) await context.session.interrupt({ sessionID: child.id });
    await context.session.wait({ sessionID: child.id });

    return await finishDelegation(context, delegation, true);
  } catch (error) {
    const message = error instanceof Error ? error.message : JSON.stringify(error);
    return delegation.end({ failure: { kind: "error", message }, keepsResult: true });
  }
}
