import { excerpt, Refusal } from "@idumb/core";
import type { Outcome as Return } from "@idumb/delegation";
import { TaskLedger } from "@idumb/workflow";
import type { Context } from "../context.js";
import { boardOf } from "./board.js";
import { artifactsOf } from "./conclude.js";
import { firstUnfinished, type Job } from "./steps.js";
import { verifyTask } from "./verify.js";

const MAX_STALLED_ROUNDS = 3;
/** Even steady progress ends somewhere. */
const MAX_ROUNDS = 30;
const EVIDENCE_LINES = 12;

/** Judges each answer of a job's agent, and counts how often it was sent back to no avail. */
export class Review {
  /** What the check said, once it has let the task through. */
  verdict: string | undefined;
  /** The end of what the check printed, while it fails. */
  evidence: string[] = [];
  private rounds = 0;
  private stalled = 0;
  private best = -1;

  constructor(
    private readonly context: Context,
    private readonly job: Job,
  ) {}

  /** `again` goes back to the agent, and `refusal` ends the job. With neither, the answer stands. */
  async judge(outcome: Return, changedFiles: number): Promise<{ again?: string; refusal?: Refusal }> {
    const board = boardOf(this.context.workspace);
    const { number } = this.job.task;
    if (this.job.step === "implement") await this.markPhases(outcome);
    if (outcome.status === "failure") return {};
    const task = await board.get(number);
    const phases = this.job.step === "implement" ? ((await board.planOf(task))?.phases ?? []) : [];
    const refusal = outcome.status === "success" ? await this.faultIn(outcome) : undefined;
    if (outcome.status === "success" && !refusal) return {};
    if (refusal?.code === "TOOL_UNAVAILABLE" || refusal?.code === "INTERRUPTED") return { refusal };

    // New files are progress only in work that the agent itself calls unfinished.
    const done = [...phases, ...task.subtasks].filter(({ status }) => status === "completed").length;
    const progress = done + (refusal ? 0 : changedFiles);
    this.stalled = progress > this.best ? 1 : this.stalled + 1;
    this.best = Math.max(this.best, progress);
    if (this.stalled > MAX_STALLED_ROUNDS || ++this.rounds > MAX_ROUNDS) return { refusal };
    const next = firstUnfinished(phases);
    const again = refusal?.message ?? `The task is not finished. Go on${next ? ` with phase ${next.number}` : ""}.`;
    return { again: `${again}\nEnd with your JSON return again.` };
  }

  private async faultIn(outcome: Return): Promise<Refusal | undefined> {
    const { context, job } = this;
    if (job.step !== "implement") {
      const isWritten = artifactsOf(context, job, outcome).length > 0;
      return isWritten ? undefined : new Refusal("FILE_NOT_FOUND", `${job.path} is missing or empty.`, "Write it.");
    }
    const board = boardOf(context.workspace);
    const task = await board.get(job.task.number);
    const open = (await board.openChildrenOf(task)).map((child) => child.number);
    if (open.length > 0) {
      return new Refusal(
        "BROKEN_LINK",
        `These subtasks are still open: ${open.join(", ")}.`,
        "Finish each, and complete it with idumb_todo.",
      );
    }
    const ledger = new TaskLedger(context.workspace, task.number);
    const { own } = await ledger.survey();
    const verdict = await verifyTask(context, task);
    // A check may format the task's files, which is no edit by the user.
    await ledger.absorb(own);
    // A refusal's first line of advice is for the agent, and the output follows it.
    const output = verdict instanceof Refusal ? verdict.next.split("\n").slice(1) : [];
    this.evidence = output
      .filter((line) => line.trim())
      .slice(-EVIDENCE_LINES)
      .map((line) => `  ${excerpt(line, 200)}`);
    if (this.evidence.length > 0) this.evidence.unshift("The last check ended:");
    if (verdict instanceof Refusal) return verdict;
    this.verdict = verdict;
    return undefined;
  }

  /** `metadata.phases_completed` is a list of phase numbers, or a count. */
  private async markPhases({ value }: Return): Promise<void> {
    const board = boardOf(this.context.workspace);
    const reported = value?.metadata?.phases_completed ?? (value as { phases_completed?: unknown })?.phases_completed;
    const phases = (await board.planOf(await board.get(this.job.task.number)))?.phases ?? [];
    const isDone = (number: string, at: number): boolean =>
      Array.isArray(reported) ? reported.map(String).includes(number) : at < Number(reported);
    const done = phases.filter(({ number }, at) => isDone(number, at)).map(({ number }) => [number, "completed"]);
    if (done.length > 0) await board.change(this.job.task.number, { by: "agent", phases: Object.fromEntries(done) });
  }
}
