import { resolve } from "node:path";
import { escapeMarkers, excerpt, IdumbError, plural } from "@idumb/core";
import { ERRORS_PATH, type ErrorBook, ErrorRegistry, openErrorsOf, readBuildLog, TaskLedger } from "@idumb/workflow";
import { type Context, type Outcome, typed } from "../context.js";
import { boardOf, lineOf } from "../tasks/board.js";
import { requestStep } from "../tasks/steps.js";
import { buildProject, faultOf, GROUP_FIELD, groupLines, openGroupsOf } from "./build.js";
import { openErrorIds } from "./group-task.js";

export const DIAGNOSE = "diagnose the build errors";
const MAX_GROUPS = 20;

export async function showErrors(context: Context): Promise<Outcome> {
  const book = await new ErrorRegistry(context.workspace).read();
  const update = context.door === "tool" ? 'the action "update"' : typed(context, "errors --update");
  return {
    text: book.last_updated ? describe(context, book) : `No errors are on record. To read the build, use ${update}.`,
    data: book,
  };
}

/** Runs the build, or reads its saved `log`. */
export async function updateErrors(context: Context, log?: string): Promise<Outcome> {
  const { workspace, door } = context;
  const path = log && resolve(door === "cli" ? process.cwd() : workspace.root, log);
  const report = await (path ? readBuildLog(workspace.root, path) : buildProject(context));
  const fault = faultOf(report);
  if (fault) throw fault;
  const { book, added, resolved, reopened } = await new ErrorRegistry(workspace).update(report);
  const news = `${added.length} new, ${resolved.length} resolved, ${reopened.length} reopened`;
  const lines = [
    `${log ? "The saved build" : `\`${report.command}\``} ${report.ending}: ${news}.`,
    ...(report.isTruncated ? ["There were too many messages to keep, so none was resolved."] : []),
    describe(context, book),
  ];
  return { text: lines.join("\n"), data: book, isFinding: report.ending !== "passed" };
}

/** `/errors`: has the groups refined by an agent, if there are any. */
export async function diagnoseErrors(context: Context): Promise<Outcome> {
  const registry = new ErrorRegistry(context.workspace);
  const outcome = await ((await registry.read()).last_updated ? showErrors(context) : updateErrors(context));
  if (openGroupsOf(await registry.read()).length === 0) return outcome;
  return { ...outcome, delegate: { agent: "idumb-error-diagnostics", description: DIAGNOSE, prompt: DIAGNOSE } };
}

/** Gives a group a task, linked both ways. The slash command goes on to have it planned. */
export async function planGroup(context: Context, written: string): Promise<Outcome> {
  const { workspace } = context;
  const [board, registry] = [boardOf(workspace), new ErrorRegistry(workspace)];
  const task = await workspace.storage.withLock("error tasks", async () => {
    const book = await registry.read();
    const groups = openGroupsOf(book);
    const group = groups.find(({ group_id }) =>
      [written.toLowerCase(), `group_${written}`].includes(group_id.toLowerCase()),
    );
    if (!group) {
      const known =
        groups
          .slice(0, MAX_GROUPS)
          .map(({ group_id }) => group_id)
          .join(", ") || "none";
      throw new IdumbError("refused", `"${excerpt(written, 40)}" is no open group of errors. Open groups: ${known}.`);
    }
    const errors = openErrorsOf(book, group);
    const earlier = (await board.list()).find(
      ({ fields, status }) =>
        fields[GROUP_FIELD.toLowerCase()] === group.group_id && !/^(completed|abandoned)$/.test(status),
    );
    const task =
      earlier ??
      (await board.add({
        title: excerpt(`Fix: ${group.root_cause}`, 120),
        priority: String(group.fix_priority),
        language: errors.every(({ file }) => file.endsWith(".lean")) ? "lean" : undefined,
        file: errors[0]?.file,
        line: errors[0]?.line || undefined,
        fields: { Effort: group.estimated_effort, [GROUP_FIELD]: group.group_id },
      }));
    await registry.link(group.group_id, Number(task.number));
    if (!earlier) await new TaskLedger(workspace, Number(task.number)).annotate({ knownErrors: openErrorIds(book) });
    return task;
  });
  if (context.door === "slash") return requestStep(context, "plan", Number(task.number));
  return { text: `Its task is ${lineOf(task)}`, data: { number: task.number, title: task.title, status: task.status } };
}

export function describe(context: Context, book: ErrorBook): string {
  const groups = openGroupsOf(book);
  const open = book.errors.filter(({ status }) => status !== "resolved");
  if (open.length === 0) return "No errors or warnings are open.";
  const errors = open.filter(({ severity }) => severity === "error").length;
  const lines = [
    `${plural(errors, "error")} and ${plural(open.length - errors, "warning")} in ${plural(groups.length, "group")}.`,
    ...groups.slice(0, MAX_GROUPS).flatMap((group) => groupLines(book, group, 3)),
    ...(groups.length > MAX_GROUPS ? [`The other groups are in ${ERRORS_PATH}.`] : []),
    ...(groups[0] && context.door !== "tool"
      ? [`Make a task of one: ${typed(context, `errors --plan ${groups[0].group_id}`)}`]
      : []),
  ];
  return escapeMarkers(lines.join("\n"));
}
