import { abandonOrphanedJob } from "../actions/jobs.js";
import { type Runtime, stateOf } from "../runtime.js";
import { contextOf } from "../session-context.js";
import { outcomeOfFailure, registryOf, saveRun, textSoFar } from "./records.js";

/** Closes the delegations that an earlier process left open, before the host can run one of them again. */
export async function closeOrphans(runtime: Runtime, session: string): Promise<void> {
  const { host, faults } = runtime;
  stateOf(runtime, session).isRecovered = true;

  const registry = await registryOf(runtime, session);
  const orphans = (await registry.list()).filter(({ status, summary }) => status === "interrupted" && !summary);

  for (const record of orphans) {
    const why = { kind: "interrupted", cause: "OpenCode was closed while it ran." } as const;
    const outcome = outcomeOfFailure(runtime, record, why, await textSoFar(runtime, record));
    const result = host.wrapResult({ child: record.childSession ?? "", text: outcome.text, isError: false });

    await host.delegationStopped({ record, why, result, isCallerUnaware: false });
    await registry.save({ ...record, summary: outcome.summary, lateResult: result });

    const context = await contextOf(runtime, record.session, "tool");
    await faults.attempt("the workflow", () => abandonOrphanedJob(context, record, outcome));
  }
}

/** Marks what still runs as interrupted. The host no longer answers, so the next process tells the callers. */
export async function orphanRuns(runtime: Runtime): Promise<void> {
  const { memory } = runtime;
  const unfinished = memory.runs.filter(({ record }) => !memory.controls.get(record.id)?.ending);
  memory.runs = [];

  for (const run of unfinished) {
    Object.assign(run.record, { status: "interrupted", code: "INTERRUPTED" });
    await saveRun(runtime, run);
  }
}
