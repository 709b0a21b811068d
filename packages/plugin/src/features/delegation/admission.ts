import { excerpt, maskSecrets, Refusal } from "@idumb/core";
import { judgeChain, newDelegation, Registry } from "@idumb/delegation";
import { isOwnAgent } from "../../agents/index.js";
import { enforce } from "../../announce.js";
import type { ToolCall } from "../../feature.js";
import { isSubtask } from "../../host/messages.js";
import { forksOwnAgent } from "../../host/tasks.js";
import type { Runtime } from "../../runtime.js";
import { Run } from "./runs.js";

export async function registryOf({ workspace, sessions }: Runtime, session: string): Promise<Registry> {
  return new Registry(workspace, await sessions.topOf(session));
}

/** Routes a `task` call and holds it to the chain's rules. Throws `Stopped` when it may not run. */
export async function admit(runtime: Runtime, call: ToolCall): Promise<Run> {
  const { workspace, sessions } = runtime;
  const { session, args, id } = call;
  const routed = await runtime.features.first("route", call);
  if (routed) args.subagent_type = routed;
  const target = String(args.subagent_type);
  const above = [...(await sessions.callersOf(session.id)).reverse(), { session: session.id, agent: call.agent }];
  const callers = above.map(({ agent }) => agent);
  const { delegation: limits, governance } = workspace.settings;
  const isFork = isSubtask(id) && target === call.agent && forksOwnAgent(args, runtime.config);
  const refusal = above.some((caller) => caller.session === args.task_id)
    ? new Refusal("CYCLE_DETECTED", `That task_id is in the chain: ${callers.join(" > ")}.`, "Leave task_id out.")
    : judgeChain(isFork ? callers.map(() => "the user") : callers, target, limits.maxDepth);
  if (refusal) await enforce(runtime, refusal, call);

  const description = excerpt(maskSecrets(String(args.description ?? "")), 200);
  const record = newDelegation(
    { session: session.id, callId: id, target, description, callers },
    limits.timeoutSeconds,
    new Date(),
  );
  if (isSubtask(id)) record.partId = id;
  const needsReturn = governance.level === "strict" || isOwnAgent(target, runtime.config);
  return new Run(record, await registryOf(runtime, session.id), needsReturn);
}
