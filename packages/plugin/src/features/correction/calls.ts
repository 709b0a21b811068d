import { excerpt, type FileChange, type Refusal } from "@idumb/core";
import { CallWatch, type SeenCall } from "@idumb/enforcement";
import { enforce } from "../../announce.js";
import type { ChatRequest, Feature, ToolCall } from "../../feature.js";
import { answerWhenIdle } from "../../host/answers.js";
import { appendToResult, textOfResult } from "../../host/results.js";
import { slot } from "../../host/sessions.js";
import { withError } from "../../host/tasks.js";
import type { Runtime } from "../../runtime.js";
import { stopCause } from "../delegation/runs.js";
import { raise } from "./raise.js";
import { scopeOf } from "./scope.js";

const watches = slot(() => ({ watch: new CallWatch(), notes: new Map<string, string>() }));

interface Watched {
  watch: CallWatch;
  seen: SeenCall;
  key: string;
  isRepeat: boolean;
  /** Known only when the call was tracked. */
  changes?: FileChange[];
}

/**
 * Notices loops, confusion and drift in a session's tool calls. `guard` must come before every feature that can
 * refuse a call, since refusals repeat too, and `notes` after change tracking.
 */
export function callSignals(runtime: Runtime): { guard: Feature; notes: Feature } {
  const watched = new WeakMap<ToolCall, Watched>();

  async function endTurn({ session, agent }: ToolCall, reason: string): Promise<void> {
    const message = `LOOP_DETECTED: ${agent} kept repeating a call, so its turn was ended. ${excerpt(reason, 300)}`;
    const advice = "Give it a new lead, or return to a checkpoint with /idumb:rewind.";
    if (await runtime.sessions.parentOf(session.id))
      session.get(stopCause).failure = { kind: "invalid", code: "LOOP_DETECTED", faults: [message] };
    else answerWhenIdle(session, `${message}\n${advice}`);
    void runtime.client.toast(`${message} ${advice}`, "error");
    await runtime.note(session.id, { type: "escalation", code: "LOOP_DETECTED", agent, message });
    // The host waits for this very hook before it stops.
    runtime.background("loops", () => runtime.client.abort(session.id));
  }

  /** Returns only at the `observe` level. */
  async function refuse(call: ToolCall, refusal: Refusal, isHopeless: boolean): Promise<void> {
    if (isHopeless && call.settings.governance.level !== "observe") await endTurn(call, refusal.reason);
    await enforce(runtime, refusal, call);
  }

  async function observe(call: ToolCall, output: string, isFailure: boolean): Promise<string> {
    const one = watched.get(call);
    if (!one) return "";
    const change = changeBy(call, one, isFailure);
    const scope =
      change && one.seen.paths.length > 0
        ? await scopeOf(await runtime.contextOf(call.session.id, "tool"), await call.shelves())
        : undefined;
    const notes: (string | undefined)[] = [];
    for (const finding of one.watch.after(one.seen, { output, isFailure, change, scope: scope?.paths })) {
      notes.push(await raise(runtime, call.session.id, finding, scope?.focus));
    }
    return notes.filter(Boolean).join("\n");
  }

  /** A failed call has no result to add to, so its stored error is rewritten before the model first sees it. */
  async function addToErrors({ session, messages }: ChatRequest): Promise<void> {
    const pending = session.get(watches).notes;
    for (const { parts } of messages.slice(-3)) {
      for (const [at, part] of parts.entries()) {
        if (!pending.has(part.id) || part.tool === "task") continue;
        const noted = withError(part, `${part.state?.error}\n\n${pending.get(part.id)}`);
        await runtime.client.updatePart(noted);
        parts[at] = noted;
      }
    }
    pending.clear();
  }

  const guard: Feature = {
    name: "loops",

    onMessage(session, { parts }) {
      if (parts.some((part) => !part.synthetic)) session.get(watches).watch = new CallWatch();
    },

    onCompacting(session) {
      session.get(watches).watch = new CallWatch();
    },

    beforeTool(call) {
      if (call.isUsers) return undefined;
      const { watch } = call.session.get(watches);
      const acts = call.read()?.acts ?? [];
      const paths = acts.flatMap(({ writes }) => writes.map(({ real }) => real));
      const sleeps = acts.some(({ words: [program] }) => program === "sleep" || program === "wait");
      const seen = { tool: call.tool, args: { ...call.args }, paths, sleeps };
      const { key, isRepeat, refusal, isHopeless } = watch.before(seen);
      const admit = (): undefined => void watched.set(call, { watch, seen, key, isRepeat });
      return refusal && call.settings.thresholds.loop <= 90 ? refuse(call, refusal, isHopeless).then(admit) : admit();
    },

    /** Only when a command comes round again is it worth asking git whether it really changes anything. */
    wantsDeed: (call) => call.tool === "bash" && !!watched.get(call)?.isRepeat,

    onDeed(call, { changes }) {
      const one = watched.get(call);
      if (one) one.changes = changes;
    },
  };

  const notes: Feature = {
    name: "signals",

    async afterTool(call, result) {
      const exit = call.tool === "bash" ? result.metadata?.exit : 0;
      const note = await observe(call, textOfResult(result), exit !== 0 || call.tool === "invalid");
      if (note) appendToResult(result, note);
    },

    async onToolError(call, part) {
      const note = await observe(call, part.state?.error ?? "", true);
      if (note) call.session.get(watches).notes.set(part.id, note);
    },

    onRequest: (request) => (request.session.get(watches).notes.size > 0 ? addToErrors(request) : undefined),
  };

  return { guard, notes };
}

/** What a call changed, as a key. Unless it was tracked, a call that may write is taken to have done so. */
function changeBy({ tool, read }: ToolCall, { key, changes }: Watched, isFailure: boolean): string | undefined {
  if (changes && tool === "bash")
    return changes.length > 0 ? changes.map(({ path, after }) => path + after).join() : undefined;
  const mayWrite = tool === "task" || read()?.acts.some(({ effect, kind }) => effect !== "reads" && kind !== "check");
  return mayWrite && !isFailure ? key : undefined;
}
