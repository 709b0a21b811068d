import { statSync } from "node:fs";
import { join } from "node:path";
import { excerpt, maskSecrets } from "@idumb/core";
import { type Failure, type Outcome, receiptOf } from "@idumb/delegation";
import { isSubtask } from "../../host/messages.js";
import { defuseSubtask, taskOutput } from "../../host/tasks.js";
import type { Runtime } from "../../runtime.js";
import type { WorkWatch } from "../work.js";
import { failureOf, outcomeOf } from "./answer.js";
import type { Run, Runs } from "./runs.js";

/** The ways in which a run ends. Each gives the text for the parent, and only the first counts. */
export class Lifecycle {
  private readonly stops = new Map<Promise<unknown>, string>();

  constructor(
    private readonly runtime: Runtime,
    private readonly runs: Runs,
    private readonly work: WorkWatch,
  ) {}

  answered(run: Run, text: string): Promise<string> {
    run.ending ??= this.finish(run, () => outcomeOf(this.runtime, run, text));
    return run.ending;
  }

  failed(run: Run, failure: Failure): Promise<string> {
    run.ending ??= this.finish(run, () => failureOf(this.runtime, run, run.stopped ?? failure));
    return run.ending;
  }

  /** Stops the child and its descendants. The host then fails a foreground call, and says nothing of any other. */
  stop(run: Run, why: Failure): void {
    if (run.stopped) return;
    const { client } = this.runtime;
    const [, ...descendants] = this.runs.withDescendants(run);
    for (const one of [run, ...descendants]) {
      one.stopped ??= one === run ? why : { kind: "interrupted", cause: "The agent above it was stopped." };
      one.stopping.abort();
    }
    const stopping = this.runtime.guard("delegation", async () => {
      const wasEnding = run.ending !== undefined;
      await Promise.all([run, ...descendants].map(({ child }) => child && client.abort(child)));
      const [text = ""] = await Promise.all([run, ...descendants].map((one) => this.failed(one, why)));
      const { session, callId, partId } = run.record;
      if (why.kind === "interrupted" && isSubtask(callId) && partId) await defuseSubtask(client, session, partId, text);
      if (why.kind === "timeout" && run.isBackground && !wasEnding) void this.wake(session, text);
    });
    this.stops.set(stopping, run.record.session);
    this.runtime.background("delegation", () => stopping.finally(() => this.stops.delete(stopping)));
  }

  /** A message that follows Escape at once must wait, or the host would run the stopped subtask again. */
  async stopped(session: string): Promise<void> {
    await Promise.all([...this.stops].map(([stopping, caller]) => caller === session && stopping));
  }

  private async wake(session: string, text: string): Promise<void> {
    const { client } = this.runtime;
    await this.runtime.guard("delegation", () =>
      client.promptAsIs(session, { parts: [{ type: "text", text, synthetic: true }] }),
    );
  }

  private async finish(run: Run, decide: () => Promise<Outcome>): Promise<string> {
    const { runtime } = this;
    const { record } = run;
    try {
      const outcome = await decide();
      await runtime.guard("delegation", () => this.work.flush([...run.workers]));
      const { status, code, summary } = outcome;
      const receipt = receiptOf(run.work, status, await this.untouched(run, outcome));
      const notes = await runtime.features.each("onReturn", run, outcome);
      const state = status === "failure" ? "error" : "completed";
      const text = [taskOutput({ child: run.child ?? "", state, text: outcome.text }), receipt, ...notes]
        .filter(Boolean)
        .join("\n");
      const files = [...run.work.files.keys()].slice(0, 100);
      // The host keeps no result of a call that it has failed, so ours is kept to put in its place.
      const lateResult = run.child && !outcome.value && status !== "success" ? text : undefined;
      Object.assign(record, { status, code, summary: maskSecrets(summary), files, lateResult });
      await runtime.guard("delegation", () => run.registry.save(record));
      const message = `${record.caller} > ${record.target} ended: ${status}. ${excerpt(summary, 200)}`;
      await runtime.note(record.session, { type: "delegation", code, agent: record.caller, message });
      if (code && !outcome.value && status !== "interrupted") {
        void runtime.client.toast(`${code}: ${record.target}: ${excerpt(summary, 200)}`, "warning");
      }
      return text;
    } finally {
      this.runs.delete(run);
    }
  }

  /** Git does not show ignored files, so a claimed one also passes by its time. */
  private async untouched({ work, record, registry }: Run, { value }: Outcome): Promise<string[]> {
    // A resumed child may report what it wrote in an earlier run.
    const earlier = value?.artifacts.length ? await registry.list().catch(() => []) : [];
    const resumed = earlier.filter(({ childSession }) => childSession === record.childSession);
    const changed = [...work.files.keys(), ...resumed.flatMap(({ files = [] }) => files)];
    const isFresh = (path: string): boolean =>
      (statSync(join(this.runtime.workspace.root, path), { throwIfNoEntry: false })?.ctimeMs ?? 0) >=
      Date.parse(record.createdAt);
    const isChanged = (path: string): boolean => changed.some((file) => `${file}/`.startsWith(`${path}/`));
    return (value?.artifacts ?? []).map(({ path }) => path).filter((path) => !isChanged(path) && !isFresh(path));
  }
}
