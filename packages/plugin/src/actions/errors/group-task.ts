import { escapeMarkers, plural, Refusal, type Workspace } from "@idumb/core";
import {
  type BuildError,
  type ErrorBook,
  type ErrorGroup,
  ErrorRegistry,
  openErrorsOf,
  type Task,
  TaskLedger,
} from "@idumb/workflow";
import type { Context } from "../context.js";
import { buildProject, errorLines, faultOf, GROUP_FIELD } from "./build.js";

/** The group of build errors that a task is to remove. */
export async function groupOf(
  workspace: Workspace,
  task: Task,
): Promise<{ book: ErrorBook; group: ErrorGroup } | undefined> {
  const id = task.fields[GROUP_FIELD.toLowerCase()]?.toLowerCase();
  const book = id ? await new ErrorRegistry(workspace).read() : undefined;
  const group = book?.error_groups.find(({ group_id }) => group_id.toLowerCase() === id);
  return book && group ? { book, group } : undefined;
}

export function openErrorIds({ errors }: ErrorBook): string[] {
  return errors.flatMap(({ id, status }) => (status === "resolved" ? [] : String(id)));
}

/** Notes which errors there are before the work begins, so that only later ones count as new. */
export async function noteKnownErrors(context: Context, task: Task): Promise<void> {
  const report = await buildProject(context);
  if (faultOf(report)) return;
  const { book } = await new ErrorRegistry(context.workspace).update(report);
  await new TaskLedger(context.workspace, task.number).annotate({
    knownErrors: openErrorIds(book),
    failedBefore: report.ending !== "passed",
  });
}

/** Rebuilds. The registry changes only on success, so a false fix resolves nothing. */
export async function verifyGroupGone(
  context: Context,
  task: Task,
  before: ErrorBook,
  group: ErrorGroup,
): Promise<string | Refusal> {
  const registry = new ErrorRegistry(context.workspace);
  const report = await buildProject(context);
  const fault = faultOf(report);
  if (fault) return fault;
  const { book } = await registry.preview(report);
  const known = new Set(
    (await new TaskLedger(context.workspace, task.number).notes()).knownErrors ?? openErrorIds(before),
  );
  const now = book.error_groups.find(({ group_id }) => group_id === group.group_id);
  const ids = new Set([...openErrorsOf(before, group), ...(now ? openErrorsOf(book, now) : [])].map(({ id }) => id));
  const open = book.errors.filter(({ status }) => status !== "resolved" && status !== "deferred");
  const left = open.filter(({ id }) => ids.has(id));
  const isNew = ({ id, severity, error_code }: BuildError): boolean =>
    !known.has(String(id)) && !ids.has(id) && (severity === "error" || error_code === "sorry");
  const added = open.filter(isNew);
  if (left.length + added.length > 0) {
    const reason = `After \`${report.command}\`, ${left.length} of ${group.group_id} remain and ${added.length} are new, so task ${task.number} is not completed.`;
    return new Refusal(
      "BUILD_ERROR",
      reason,
      escapeMarkers(["Fix these, and try again:", ...errorLines([...added, ...left], 20)].join("\n")),
    );
  }
  const others = (await registry.update(report)).book.error_count;
  return `\`${report.command}\` shows ${group.group_id} gone${others > 0 ? `; ${plural(others, "error")} of other groups left` : ""}.`;
}
