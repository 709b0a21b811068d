import { excerpt, frame, maskSecrets, Refusal } from "@idumb/core";
import { type Failure, judgeChain, newDelegation, Registry, returnInstructions } from "@idumb/delegation";
import { isOwnAgent } from "../../agents/index.js";
import { enforce } from "../../announce.js";
import type { Feature, ToolCall } from "../../feature.js";
import { ABORTED, addHiddenText, isSubtask, lastText } from "../../host/messages.js";
import { forksOwnAgent, parseTaskOutput } from "../../host/tasks.js";
import type { HostEvent, MessageInfo, Part } from "../../host/types.js";
import type { Runtime } from "../../runtime.js";
import type { WorkWatch } from "../work.js";
import { closeInterrupted, rewriteFailures } from "./aftermath.js";
import { BY_THE_USER } from "./answer.js";
import { Lifecycle } from "./lifecycle.js";
import { Run, Runs } from "./runs.js";
import { Watch } from "./watch.js";

/** Watches every call of the host's `task` tool from its start to its checked result. */
export function delegation(runtime: Runtime, features: readonly Feature[], work: WorkWatch): Feature {
  const { workspace, sessions } = runtime;
  const runs = new Runs();
  const lifecycle = new Lifecycle(runtime, features, runs, work);
  const watch = new Watch(runtime, runs, (run, why) => lifecycle.stop(run, why));
  const registryOf = async (session: string): Promise<Registry> =>
    new Registry(workspace, await sessions.topOf(session));

  async function begin(call: ToolCall): Promise<void> {
    const { session, args, id } = call;
    for (const feature of features) {
      const routed = await runtime.guard(feature.name, () => feature.route?.(call));
      if (routed) args.subagent_type = routed;
    }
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
    const run = new Run(record, await registryOf(session.id), needsReturn);
    runs.add(run);
    watch.start();
    for (const feature of features) await runtime.guard(feature.name, () => feature.onDelegation?.(run, call));
    await run.registry.save(record);
  }

  function follow(part: Part): Promise<unknown> | undefined {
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

  function noticeAbort({ type, properties }: HostEvent): void {
    // A caller goes idle under a foreground call only when it is stopped. The host then leaves a repair running.
    const cut = type === "session.idle" ? runs.madeBy(properties.sessionID).filter((run) => !run.isBackground) : [];
    const info = type === "message.updated" ? (properties.info as MessageInfo) : undefined;
    const aborted = info?.error?.name === ABORTED ? runs.ofChild(info.sessionID) : undefined;
    for (const run of aborted?.isBackground ? [aborted] : cut) lifecycle.stop(run, BY_THE_USER);
  }

  async function runsOver({ session }: ToolCall): Promise<Run[]> {
    const line =
      runs.size > 0 ? [session.id, ...(await sessions.callersOf(session.id)).map((caller) => caller.session)] : [];
    return line.flatMap((id) => runs.ofChild(id) ?? []);
  }

  return {
    name: "delegation",

    configure(config) {
      config.subagent_depth ??= Math.max(1, workspace.settings.delegation.maxDepth);
    },

    beforeTool: (call) => (call.tool === "task" ? begin(call) : undefined),

    onEvent(event) {
      if (runs.size === 0) return undefined;
      watch.observe(event);
      noticeAbort(event);
      const part = event.properties.part as Part | undefined;
      return part?.tool === "task" && follow(part);
    },

    async onMessage(session, message) {
      const own = runs.ofChild(session.id);
      if (own && !own.isBriefed) {
        [own.isBriefed, own.model] = [true, message.info.model];
        if (own.brief) addHiddenText(message, frame("JOB", own.brief));
        if (own.needsReturn) addHiddenText(message, frame("RETURN", returnInstructions(own.record.id)));
      }
      for (const part of message.parts) {
        const output = part.synthetic ? parseTaskOutput(part.text ?? "") : undefined;
        const run = runs.ofChild(output?.child);
        if (!output || !run?.isBackground) continue;
        part.text = await (output.state === "error"
          ? lifecycle.failed(run, failureIn(output.text))
          : lifecycle.answered(run, output.text));
      }
      if (own) return;
      await lifecycle.stopped(session.id);
      await closeInterrupted(runtime, features, await registryOf(session.id));
    },

    async afterTool({ session, id, tool }, result) {
      const run = tool === "task" ? runs.ofCall(session.id, id) : undefined;
      const output = run && parseTaskOutput(result.output ?? "");
      if (!run) return;
      run.record.childSession ??= output?.child;
      if (output?.state === "running") run.isBackground = true;
      else if (output) result.output = await lifecycle.answered(run, output.text);
      else {
        // All of a long answer is checked, but prose stays as the host cut it.
        const whole = await wholeAnswer(runtime, run);
        const text = await lifecycle.answered(run, whole);
        result.output =
          whole && text.includes(whole)
            ? `${result.output}${text.slice(text.lastIndexOf("</task>") + "</task>".length)}`
            : text;
      }
    },

    async onRequest(request) {
      // The request can outrun the event that tells of a failed call.
      const recent = runs.madeBy(request.session.id).length > 0 ? request.messages.slice(-4) : [];
      await Promise.all(recent.flatMap(({ parts }) => parts.filter(({ tool }) => tool === "task").map(follow)));
      await rewriteFailures(runtime, await registryOf(request.session.id), request);
    },

    async wantsDeed(call) {
      const over = await runsOver(call);
      for (const run of over) run.workers.add(call.session.id);
      // A caller's own work is watched too, so that it is not put down to a child that runs beside it.
      return over.length > 0 || runs.size > 0;
    },

    async onDeed(call, { changes, check }) {
      for (const { work } of await runsOver(call)) {
        for (const { path, isCertain } of changes) work.files.set(path, isCertain || work.files.get(path) === true);
        if (check) work.check = { ...check, isOutdated: false };
        else if (work.check && changes.length > 0) work.check.isOutdated = true;
      }
    },

    standing: (session) => ({
      delegations: runs
        .madeBy(session.id)
        .map(({ record }) => `${record.target}: ${record.description} (${record.id})`),
    }),

    async dispose() {
      // The host no longer answers, so the next process tells the parent.
      for (const { record, registry } of [...runs].filter(({ ending }) => !ending)) {
        await registry.save(Object.assign(record, { status: "interrupted", code: "INTERRUPTED" }));
      }
      runs.clear();
    },
  };
}

function failureIn(error: string): Failure {
  if (/(Task cancelled|Cancelled|aborted|Aborted)\.?$/.test(error)) return BY_THE_USER;
  return { kind: "error", message: error.replace(/^(Tool execution failed: )?Subagent failed \(task_id: \w+\): /, "") };
}

/** The host cuts a long result, wrapper and all. */
async function wholeAnswer({ client }: Runtime, { child = "" }: Run): Promise<string> {
  const [last] = await client.messages(child, 1);
  return lastText(last?.parts ?? []);
}
