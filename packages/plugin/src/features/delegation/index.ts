import { frame } from "@idumb/core";
import { returnInstructions } from "@idumb/delegation";
import type { ChatRequest, Feature, ToolCall } from "../../feature.js";
import { addHiddenText, lastText } from "../../host/messages.js";
import { afterTaskOutput, parseTaskOutput } from "../../host/tasks.js";
import type { HostEvent, Part, ToolResult } from "../../host/types.js";
import type { Runtime } from "../../runtime.js";
import type { WorkWatch } from "../work.js";
import { admit, registryOf } from "./admission.js";
import { closeInterrupted, rewriteFailures } from "./aftermath.js";
import { Lifecycle } from "./lifecycle.js";
import { failureIn, follow, noticeAbort } from "./progress.js";
import { type Run, Runs } from "./runs.js";
import { Watch } from "./watch.js";

/** Watches every call of the host's `task` tool from its start to its checked result. */
export function delegation(runtime: Runtime, work: WorkWatch): Feature {
  const { workspace, sessions } = runtime;
  const runs = new Runs();
  const lifecycle = new Lifecycle(runtime, runs, work);
  const watch = new Watch(runtime, runs, (run, why) => lifecycle.stop(run, why));

  function listen(event: HostEvent): void {
    if (runs.size === 0) runtime.listeners.delete(listen);
    else runtime.background("delegation", () => notice(event));
  }

  function notice(event: HostEvent): unknown {
    watch.observe(event);
    noticeAbort(runs, lifecycle, event);
    const part = event.properties.part as Part | undefined;
    return part?.tool === "task" && follow(runs, lifecycle, part);
  }

  async function begin(call: ToolCall): Promise<void> {
    const run = await admit(runtime, call);
    runs.add(run);
    runtime.listeners.add(listen);
    watch.start();
    await runtime.features.each("onDelegation", run, call);
    await run.registry.save(run.record);
  }

  async function end({ session, id }: ToolCall, result: ToolResult): Promise<void> {
    const run = runs.ofCall(session.id, id);
    if (!run) return;
    const output = parseTaskOutput(result.output ?? "");
    run.record.childSession ??= output?.child;
    if (output?.state === "running") run.isBackground = true;
    else if (output) result.output = await lifecycle.answered(run, output.text);
    else {
      // All of a long answer is checked, but prose stays as the host cut it.
      const whole = await wholeAnswer(runtime, run);
      const text = await lifecycle.answered(run, whole);
      result.output = whole && text.includes(whole) ? `${result.output}${afterTaskOutput(text)}` : text;
    }
  }

  /** The request can outrun the event that tells of a failed call. */
  async function catchUp(request: ChatRequest): Promise<void> {
    const tasks = request.messages.slice(-4).flatMap(({ parts }) => parts.filter(({ tool }) => tool === "task"));
    await Promise.all(tasks.map((part) => follow(runs, lifecycle, part)));
    await rewriteFailures(runtime, request);
  }

  async function runsOver({ session }: ToolCall): Promise<Run[]> {
    const line =
      runs.size > 0 ? [session.id, ...(await sessions.callersOf(session.id)).map((caller) => caller.session)] : [];
    return line.flatMap((id) => runs.ofChild(id) ?? []);
  }

  async function enlist(call: ToolCall): Promise<true> {
    for (const run of await runsOver(call)) run.workers.add(call.session.id);
    // A caller's own work is watched too, so that it is not put down to a child that runs beside it.
    return true;
  }

  return {
    name: "delegation",

    configure(config) {
      config.subagent_depth ??= Math.max(1, workspace.settings.delegation.maxDepth);
    },

    beforeTool: (call) => (call.tool === "task" ? begin(call) : undefined),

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
      await closeInterrupted(runtime, await registryOf(runtime, session.id));
    },

    afterTool: (call, result) => (call.tool === "task" ? end(call, result) : undefined),

    onRequest: (request) =>
      runs.size > 0 && runs.madeBy(request.session.id).length > 0
        ? catchUp(request)
        : rewriteFailures(runtime, request),

    wantsDeed: (call) => runs.size > 0 && enlist(call),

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

/** The host cuts a long result, wrapper and all. */
async function wholeAnswer({ client }: Runtime, { child = "" }: Run): Promise<string> {
  const [last] = await client.messages(child, 1);
  return lastText(last?.parts ?? []);
}
