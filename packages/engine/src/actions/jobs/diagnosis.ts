import { escapeMarkers, frame } from "@idumb/core";
import type { Outcome as DelegationOutcome } from "@idumb/delegation";
import { checkRefinements, ERRORS_PATH, ErrorRegistry, groupLines, openGroupsOf } from "@idumb/workflow";
import type { Context } from "../context.js";
import { describeErrors } from "../errors/manage.js";
import type { JobEnd, JobReview, JobStart, RunningDiagnosis } from "./types.js";

const MAX_GROUPS = 15;
const MAX_ERRORS_PER_GROUP = 8;

export async function beginDiagnosis({ workspace }: Context): Promise<JobStart> {
  const book = await new ErrorRegistry(workspace).read();
  const groups = openGroupsOf(book).slice(0, MAX_GROUPS);

  const lines = [
    `Find the root cause of each group, and how to fix it. All errors are in ${ERRORS_PATH}.`,
    ...groups.flatMap((group) => groupLines(book, group, MAX_ERRORS_PER_GROUP)),
    'In your JSON return, set "metadata": {"groups": [{"group_id", "root_cause", "fix_approach"}]}. iDumb stores them.',
  ];

  return {
    job: { kind: "diagnosis", repairsLeft: workspace.settings.delegation.repairAttempts },
    brief: escapeMarkers(lines.join("\n")),
    record: undefined,
  };
}

export async function reviewDiagnosis(
  { workspace }: Context,
  job: RunningDiagnosis,
  outcome: DelegationOutcome,
): Promise<JobReview> {
  if (outcome.status === "failure") return {};

  const book = await new ErrorRegistry(workspace).read();
  const faults = checkRefinements(book, outcome.value?.metadata?.groups);
  if (faults.length === 0) return {};
  if (job.repairsLeft <= 0) return { failure: { kind: "invalid", code: "VALIDATION_FAILED", faults } };

  job.repairsLeft--;
  return { again: `metadata.groups cannot be stored:\n${faults.join("\n")}\nSend your JSON return again.` };
}

/** Stores the causes that the agent found, and shows the user the groups as they now stand. */
export async function endDiagnosis(context: Context, { status, value }: DelegationOutcome): Promise<JobEnd> {
  if (status === "interrupted") return { isSuccess: false };

  const registry = new ErrorRegistry(context.workspace);
  const hasAnswer = value !== undefined && status !== "failure";
  const isStored = hasAnswer && (await registry.refine(value.metadata?.groups)).length === 0;

  const stored = isStored ? "These causes are" : "Nothing is";
  return {
    forModel: frame("WORKFLOW", `${stored} stored in ${ERRORS_PATH}. Tell the user, and fix nothing yet.`),
    forUser: describeErrors({ ...context, invokedVia: "slash" }, await registry.read()),
    isSuccess: isStored,
  };
}
