import { escapeMarkers, frame, IdumbError, messageOf, Refusal } from "@idumb/core";
import { failedOutcome } from "@idumb/delegation";
import { TaskLedger } from "@idumb/workflow";
import type { Context } from "../../actions/context.js";
import { activate, boardOf, claimedRefusal, claimedTasks } from "../../actions/tasks/board.js";
import { abandonStep, concludeStep, LAST_ATTEMPT } from "../../actions/tasks/conclude.js";
import { noteStatus } from "../../actions/tasks/manage.js";
import { Review } from "../../actions/tasks/review.js";
import { taskBefore } from "../../actions/tasks/rewound.js";
import { type Job, prepareJob, stepIn } from "../../actions/tasks/steps.js";
import { noteBaseline } from "../../actions/tasks/verify.js";
import { announce, Stopped } from "../../announce.js";
import type { Feature, ToolCall } from "../../feature.js";
import { actorOf } from "../../host/actors.js";
import { answerWhenIdle } from "../../host/answers.js";
import { progressToasts } from "../../host/progress.js";
import type { Runtime } from "../../runtime.js";
import type { Run } from "../delegation/runs.js";

interface Running {
  job: Job;
  context: Context;
  review: Review;
}

/** The bookkeeping around the delegation that `/research`, `/plan` or `/implement` makes. */
export function workflowSteps(runtime: Runtime): Feature {
  const { workspace, sessions } = runtime;
  const runOf = new WeakMap<ToolCall, Run>();
  const running = new Map<Run, Running>();

  async function start(
    call: ToolCall,
    run: Run,
    [step, number]: NonNullable<ReturnType<typeof stepIn>>,
  ): Promise<void> {
    const { role } = actorOf(call.agent, runtime.config, workspace.settings);
    if (
      step === "implement" &&
      /^(reader|planner|verifier)$/.test(role) &&
      workspace.settings.governance.level !== "observe"
    ) {
      throw new Refusal(
        "ROLE_DENIED",
        `${call.agent} is a ${role}, so nothing can be built under it.`,
        "Switch to the build agent, and run /implement again.",
      );
    }
    if (claimedTasks(workspace).has(number)) throw claimedRefusal(number);
    const context = {
      ...(await runtime.contextOf(call.session.id, "tool")),
      signal: run.stopping.signal,
      onProgress: progressToasts(runtime.client),
    };
    const job = await prepareJob(context, step, number);
    const change = { by: "agent", status: "in_progress", fields: { [LAST_ATTEMPT]: undefined } } as const;
    const { task, previous } = await boardOf(workspace).change(number, change);
    running.set(run, { job, context, review: new Review(context, job) });
    claimedTasks(workspace).add(number);
    run.needsReturn = true;
    run.brief = job.brief;
    run.record.job = { step, task: number, before: taskBefore(job) };
    // A checkpoint marks the end of a message, and this one ends only when the step has.
    await noteStatus({ ...context, timeline: undefined }, task, previous);
    await Promise.all([run.registry.save(run.record), activate(context, number)]);
    if (step === "implement") await noteBaseline(context, job.task);
  }

  async function startOrStop(call: ToolCall): Promise<void> {
    const [run, step] = [runOf.get(call), stepIn(call.args.prompt)];
    if (!run || !step) return;
    try {
      await start(call, run, step);
    } catch (error) {
      if (error instanceof Refusal) await announce(runtime, error, call.session.id, call.agent);
      if (!(error instanceof IdumbError)) throw error;
      answerWhenIdle(call.session, error.message);
      throw new Stopped(error.message);
    }
  }

  return {
    name: "the workflow",

    onDelegation(run, call) {
      runOf.set(call, run);
    },

    beforeTool: (call) => (call.isUsers ? startOrStop(call) : undefined),

    async onDeed({ session }, { changes }) {
      if (changes.length === 0 || running.size === 0) return;
      const lineage = await sessions.lineageOf(session.id);
      for (const [run, { job }] of running) {
        if (lineage.includes(run.child ?? ""))
          await new TaskLedger(workspace, job.task.number).record(changes, session.id);
      }
    },

    async reviewReturn(run, outcome) {
      const review = running.get(run)?.review;
      // A review that fails must not let an unchecked task through.
      const { again, refusal } = (await review?.judge(outcome, run.work.files.size).catch(asRefusal)) ?? {};
      if (!refusal) return again;
      return failedOutcome(run.record, { kind: "invalid", code: refusal.code, faults: [refusal.reason] }, outcome.text);
    },

    async onReturn(run, outcome) {
      const one = running.get(run);
      if (!one) return undefined;
      const { job, context, review } = one;
      const concluding =
        outcome.status === "success"
          ? concludeStep(context, job, outcome)
          : abandonStep(context, job.step, job.task.number, outcome);
      const lines = await concluding
        .catch((error: unknown) => [asRefusal(error).refusal.message])
        .finally(() => running.delete(run) && claimedTasks(workspace).delete(job.task.number));
      const report = lines.toSpliced(1, 0, ...(review.verdict ? [review.verdict] : [])).join("\n");
      const isWell = outcome.status === "success" && !/^[A-Z_]+: /m.test(report);
      // After Escape no message can follow, so the toast must say it all.
      const isShown = outcome.status !== "interrupted";
      void runtime.client.toast(isShown ? (lines[0] ?? "") : report, isWell ? "info" : "warning");
      if (isShown) answerWhenIdle(sessions.get(run.record.session), [report, ...review.evidence].join("\n"));
      return frame("WORKFLOW", `${escapeMarkers(report)}\nTell the user this, and do no more on the task yourself.`);
    },

    async onOrphan({ job, session }, outcome) {
      const task = job && (await boardOf(workspace).list()).find(({ number }) => number === job.task);
      if (job && task?.status === "in_progress")
        await abandonStep(await runtime.contextOf(session, "tool"), job.step, job.task, outcome);
    },
  };
}

function asRefusal(error: unknown): { refusal: Refusal; again?: string } {
  if (error instanceof Refusal) return { refusal: error };
  return {
    refusal: new Refusal("STATUS_SYNC_FAILED", messageOf(error), "Mend that, and run `idumb validate`."),
  };
}
