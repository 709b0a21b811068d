import type { Delegation } from "@idumb/core";
import type { Failure } from "@idumb/delegation";
import type { ReviewProgress, StepJob } from "@idumb/workflow";
import type { JobRequest } from "../context.js";
import type { AdviceLine } from "../import/survey.js";

export interface RunningStep extends StepJob {
  kind: "step";
  progress: ReviewProgress;
}

export interface RunningDiagnosis {
  kind: "diagnosis";
  /** How many more answers may be sent back because their groups cannot be stored. */
  repairsLeft: number;
}

export interface RunningProposals extends Extract<JobRequest, { kind: "rules" }> {
  /** The lines that the model was given. */
  lines: AdviceLine[];
  repairsLeft: number;
}

/** Work that one of the user's commands has handed to a subagent. It is plain data, whose counters a review changes. */
export type Job = RunningStep | RunningDiagnosis | RunningProposals;

export interface JobStart {
  job: Job;
  /** What the subagent is told with its first message. */
  brief: string;
  /** What the delegation's record keeps, for a rewind or a restart. */
  record: Delegation["job"];
}

/** `again` goes back to the subagent, and `failure` ends the job. With neither, the answer stands. */
export interface JobReview {
  again?: string;
  failure?: Failure;
}

export interface JobEnd {
  /** A framed note for the model that made the delegation. */
  forModel?: string;
  /** A message to post once the session is idle. */
  forUser?: string;
  toast?: { message: string; isWarning: boolean };
  /** The subagent succeeded, and all that follows from that was stored. */
  isSuccess: boolean;
}
