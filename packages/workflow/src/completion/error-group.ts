import { escapeMarkers, plural, Refusal } from "@idumb/core";
import { TaskLedger } from "../commit/index.js";
import type { WorkflowContext } from "../context.js";
import type { TaskErrors } from "../errors/group-task.js";
import { errorLines, openErrorIds } from "../errors/listing.js";
import { buildFaultOf, buildProject } from "../errors/project-build.js";
import { type BuildError, type ErrorBook, ErrorRegistry, openErrorsOf } from "../errors/registry/index.js";
import { refused } from "../refused.js";
import { type CompletionVerdict, verified } from "./verdict.js";

const MAX_LISTED = 20;

/**
 * Rebuilds, and verifies a task whose group of errors is gone with no new error in its place.
 * The registry changes only then, so a false fix resolves nothing.
 */
export async function judgeByRebuild(
  context: WorkflowContext,
  number: number,
  before: TaskErrors,
): Promise<CompletionVerdict> {
  const report = await buildProject(context);
  const fault = buildFaultOf(report);
  if (fault) return fault;

  const registry = new ErrorRegistry(context.workspace);
  const { book } = await registry.preview(report);
  const { knownErrors } = await new TaskLedger(context.workspace, number).notes();
  const { remaining, added } = errorsInTheWay(before, book, knownErrors ?? openErrorIds(before.book));
  const groupId = before.group.group_id;

  if (remaining.length > 0 || added.length > 0) {
    const counts = `${remaining.length} of ${groupId} remain and ${added.length} are new`;
    const reason = `After \`${report.command}\`, ${counts}, so task ${number} is not completed.`;
    const output = escapeMarkers(errorLines([...added, ...remaining], MAX_LISTED).join("\n"));
    return refused(new Refusal("BUILD_ERROR", reason, `Fix these, and try again:\n${output}`), output);
  }

  const otherCount = (await registry.update(report)).book.error_count;
  const others = otherCount > 0 ? `; ${plural(otherCount, "error")} of other groups left` : "";
  return verified(`\`${report.command}\` shows ${groupId} gone${others}.`);
}

function errorsInTheWay(
  before: TaskErrors,
  after: ErrorBook,
  knownIds: readonly string[],
): { remaining: BuildError[]; added: BuildError[] } {
  const groupAfter = after.error_groups.find(({ group_id }) => group_id === before.group.group_id);
  const members = [...openErrorsOf(before.book, before.group), ...(groupAfter ? openErrorsOf(after, groupAfter) : [])];
  const memberIds = new Set(members.map(({ id }) => id));
  const known = new Set(knownIds);

  const open = after.errors.filter(({ status }) => status !== "resolved" && status !== "deferred");
  const unknown = open.filter(({ id }) => !known.has(String(id)) && !memberIds.has(id));

  return {
    remaining: open.filter(({ id }) => memberIds.has(id)),
    added: unknown.filter(({ severity, error_code }) => severity === "error" || error_code === "sorry"),
  };
}
