import { excerpt, frame, IdumbError, maskSecrets, Refusal, type ToolUse } from "@idumb/core";
import { newDelegation, returnInstructions } from "@idumb/delegation";
import { beginJob, prepareJobCheck } from "../actions/jobs.js";
import { specialistForDelegation } from "../actions/tasks/routing.js";
import { actorOf } from "../actors.js";
import { AGENTS, promptOf } from "../agents/definitions.js";
import type { ToolCall } from "../calls/tool-call.js";
import type { Agents } from "../host.js";
import { callersOf, topOf } from "../lineage.js";
import { type Runtime, stateOf } from "../runtime.js";
import { contextOf } from "../session-context.js";
import { assertNotRunningElsewhere } from "./elsewhere.js";
import { endRun, forgetRun } from "./ending.js";
import { jobContextOf, saveRun } from "./records.js";
import { type Run, runOfChild } from "./run.js";
import { showWorkStage } from "./stages.js";

type Delegating = Extract<ToolUse, { kind: "delegate" }>;

/** The agent for the task's language, when a coordinator hands that task to a generic one. */
export async function routeDelegation(runtime: Runtime, call: ToolCall, use: Delegating): Promise<string | undefined> {
  const agents = await runtime.host.agents();
  const { role } = actorOf(call.agent, agents.profileOf(call.agent), runtime.workspace.settings);
  if (call.job || role !== "coordinator") return undefined;

  return specialistForDelegation(await contextOf(runtime, call.session, "tool"), use);
}

/** Starts watching a delegation. Gives a refusal when the job that it is to carry out cannot begin. */
export async function beginRun(runtime: Runtime, call: ToolCall, use: Delegating): Promise<Refusal | undefined> {
  const run = await newRun(runtime, call, use);
  runtime.memory.runs.push(run);

  const { review } = stateOf(runtime, call.session);
  if (call.job && review) review.isRelay = true;

  try {
    if (call.job) await beginJobOf(runtime, run, call.job);
  } catch (error) {
    forgetRun(runtime, run);
    if (error instanceof Refusal) return error;
    if (!(error instanceof IdumbError)) runtime.faults.report("the workflow", error);

    const reason = error instanceof Error ? error.message : String(error);
    return new Refusal("VALIDATION_FAILED", reason, "Mend that, and run the command again.");
  }

  const { job } = run;
  if (!job) {
    await runtime.faults.attempt("delegation", () => saveRun(runtime, run));
    return undefined;
  }

  await runtime.faults.attempt("the workflow", async () => {
    await prepareJobCheck(await jobContextOf(runtime, run), job);
    await showWorkStage(runtime, run);
  });
  return undefined;
}

async function newRun(runtime: Runtime, call: ToolCall, use: Delegating): Promise<Run> {
  const { delegation, governance } = runtime.workspace.settings;
  const above = await callersOf(runtime, call.session);

  const request = {
    session: call.session,
    callId: call.id,
    target: use.agent,
    description: excerpt(maskSecrets(use.description), 200),
    callers: [...above.toReversed().map(({ agent }) => agent), call.agent],
  };
  const isOwn = isOwnAgent(use.agent, await runtime.host.agents());

  return {
    record: { ...newDelegation(request, delegation.timeoutSeconds, new Date()), partId: call.part },
    top: await topOf(runtime, call.session),
    request: call.job,
    isBriefed: false,
    needsReturn: isOwn || call.job !== undefined || governance.level === "strict",
    repairsUsed: 0,
    isBackground: false,
    workers: [],
    changed: [],
    uncertain: [],
    clock: { elapsedMs: 0, silentMs: 0 },
    tickedAt: Date.now(),
    hasSpoken: false,
    waits: [],
    isUnderReview: false,
  };
}

/** Whether the name is one of iDumb's agents, neither disabled nor given another prompt by the user. */
function isOwnAgent(name: string, agents: Agents): boolean {
  const definition = AGENTS.get(name);
  return definition !== undefined && agents.has(name) && agents.profileOf(name).prompt === promptOf(definition);
}

/** The stored run is what tells other processes that a task is taken, so it is looked for and saved under one lock. */
function beginJobOf(runtime: Runtime, run: Run, request: NonNullable<Run["request"]>): Promise<void> {
  const begin = async (): Promise<void> => {
    if (request.kind === "step") await assertNotRunningElsewhere(runtime, request.task);
    const { job, brief, record } = await beginJob(await jobContextOf(runtime, run), request);

    run.job = job;
    run.brief = brief;
    run.record.job = record;
    await runtime.faults.attempt("delegation", () => saveRun(runtime, run));
  };

  return request.kind === "step" ? runtime.workspace.storage.withLock(`step ${request.task}`, begin) : begin();
}

/** Links a run to the session of its child. From this call on, the caller's limits bind that session. */
export function linkChild(runtime: Runtime, run: Run, child: string, part: string | undefined): void {
  const { record } = run;
  if (record.childSession) return;

  // A message to a child that is still in the background takes that child over.
  const earlier = runOfChild(runtime.memory.runs, child);
  if (earlier) {
    run.changed = [...earlier.changed];
    run.uncertain = [...earlier.uncertain];
  }
  if (earlier?.isBackground) {
    earlier.isTakenOver = true;
    const failure = { kind: "interrupted", cause: `It goes on as ${record.id}.` } as const;
    runtime.faults.inBackground("delegation", () => endRun(runtime, earlier, { failure }));
  }

  record.childSession = child;
  record.partId ??= part;
  stateOf(runtime, child).caller = {
    session: record.session,
    agent: record.caller,
    isUsers: run.request !== undefined,
  };
  runtime.faults.inBackground("delegation", () => saveRun(runtime, run));
}

/** What the child is told with its first message, and nothing after that. */
export function briefChild(run: Run): string[] {
  if (run.isBriefed) return [];
  run.isBriefed = true;

  const job = run.brief ? [frame("JOB", run.brief)] : [];
  const form = run.needsReturn ? [frame("RETURN", returnInstructions(run.record.id))] : [];
  return [...job, ...form];
}
