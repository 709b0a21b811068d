import { CODES } from "@idumb/core";
import type { Failure } from "@idumb/delegation";
import { ABORTED } from "../../host/messages.js";
import { subtaskRefusalIn } from "../../host/tasks.js";
import type { HostEvent, MessageInfo, Part } from "../../host/types.js";
import { BY_THE_USER } from "./answer.js";
import type { Lifecycle } from "./lifecycle.js";
import type { Runs } from "./runs.js";

/** Learns a run's child, or its failure, from the `task` part that the host keeps for it. */
export function follow(runs: Runs, lifecycle: Lifecycle, part: Part): Promise<unknown> | undefined {
  const run = runs.ofCall(part.sessionID, part.id) ?? runs.ofCall(part.sessionID, part.callID);
  if (!run || (run.record.partId ?? part.id) !== part.id) return undefined;
  const { status, metadata, error = "" } = part.state ?? {};
  const isNew = !run.child && typeof metadata?.sessionId === "string";
  if (isNew) {
    // A message to a task that is still in the background takes the task over.
    const earlier = runs.ofChild(metadata.sessionId as string);
    if (earlier?.isBackground)
      void lifecycle.failed(earlier, { kind: "interrupted", cause: `It goes on as ${run.record.id}.` });
    for (const [path, isCertain] of earlier?.work.files ?? []) run.work.files.set(path, isCertain);
    Object.assign(run.record, { childSession: metadata.sessionId, partId: part.id });
  }
  if (status === "error") return lifecycle.failed(run, failureIn(error));
  return isNew ? run.registry.save(run.record) : undefined;
}

export function noticeAbort(runs: Runs, lifecycle: Lifecycle, { type, properties }: HostEvent): void {
  // A caller goes idle under a foreground call only when it is stopped. The host then leaves a repair running.
  const cut = type === "session.idle" ? runs.madeBy(properties.sessionID).filter((run) => !run.isBackground) : [];
  const info = type === "message.updated" ? (properties.info as MessageInfo) : undefined;
  const aborted = info?.error?.name === ABORTED ? runs.ofChild(info.sessionID) : undefined;
  for (const run of aborted?.isBackground ? [aborted] : cut) lifecycle.stop(run, BY_THE_USER);
}

export function failureIn(error: string): Failure {
  const refusal = subtaskRefusalIn(error);
  if (refusal) {
    const code = CODES.find((known) => refusal.startsWith(`${known}: `));
    return code
      ? { kind: "invalid", code, faults: [refusal.slice(code.length + 2)] }
      : { kind: "error", message: refusal };
  }
  if (/(Task cancelled|Cancelled|aborted|Aborted)\.?$/.test(error)) return BY_THE_USER;
  return { kind: "error", message: error.replace(/^(Tool execution failed: )?Subagent failed \(task_id: \w+\): /, "") };
}
