import type { Delegation } from "@idumb/core";
import { type Failure, failedOutcome, type Outcome, Registry } from "@idumb/delegation";
import type { Context } from "../actions/context.js";
import { textOf } from "../conversation.js";
import { topOf } from "../lineage.js";
import type { RunControl } from "../memory.js";
import { progressToasts } from "../progress.js";
import { readChat } from "../prompt/chat.js";
import type { Runtime } from "../runtime.js";
import { contextOf } from "../session-context.js";
import type { Run } from "./run.js";

const MESSAGES_SEARCHED = 50;

/** The stored delegations of the tree that a session belongs to. */
export async function registryOf(runtime: Runtime, session: string): Promise<Registry> {
  return new Registry(runtime.workspace, await topOf(runtime, session));
}

export function saveRun({ workspace }: Runtime, { top, record }: Run): Promise<void> {
  return new Registry(workspace, top).save(record);
}

export function controlOf({ memory }: Runtime, { record }: Run): RunControl {
  const control = memory.controls.get(record.id) ?? { stopping: new AbortController() };

  memory.controls.set(record.id, control);
  return control;
}

/** The context in which iDumb works on a run's job. Stopping the run stops a check that runs in it. */
export async function jobContextOf(runtime: Runtime, run: Run): Promise<Context> {
  return {
    ...(await contextOf(runtime, run.record.session, "tool", run)),
    signal: controlOf(runtime, run).stopping.signal,
    onProgress: progressToasts(runtime.host),
    onStage: (line) => showStage(runtime, run, line),
    readChat: async () => {
      const chat = await runtime.faults.attempt("the user's words", () => readChat(runtime, run.record.session));
      return chat ?? [];
    },
  };
}

/** Says what a step is doing now: in a toast, and in its record, which the terminal shows for as long as it holds. */
export function showStage(runtime: Runtime, run: Run, line: string): void {
  const { job, status } = run.record;
  if (!job || status !== "running" || job.stage === line) return;

  job.stage = line;
  runtime.host.notify(line, "info");
  runtime.faults.inBackground("delegation", () => saveRun(runtime, run));
}

/** The outcome of a delegation that failed, with the child's own text. */
export function outcomeOfFailure({ host }: Runtime, record: Delegation, failure: Failure, ownText: string): Outcome {
  const hint = host.resumeHint(record.childSession ?? "", record.target);
  return failedOutcome(record, failure, ownText, hint);
}

/** What the child's model has said since the delegation began. */
export async function textSoFar({ host }: Runtime, { childSession, createdAt }: Delegation): Promise<string> {
  if (!childSession) return "";

  const messages = await host.history(childSession, MESSAGES_SEARCHED).catch(() => []);
  const replies = messages.filter(({ role, at = 0 }) => role === "assistant" && at >= Date.parse(createdAt));
  return replies.flatMap((reply) => textOf(reply, "text") || []).join("\n");
}
