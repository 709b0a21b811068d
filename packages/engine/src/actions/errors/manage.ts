import { resolve } from "node:path";
import { escapeMarkers, plural, Refusal } from "@idumb/core";
import {
  type BuildReport,
  buildFaultOf,
  buildProject,
  ERRORS_PATH,
  type ErrorBook,
  ErrorRegistry,
  groupLines,
  openGroupsOf,
  readBuildLog,
  taskForGroup,
} from "@idumb/workflow";
import { asTyped, type Context, type Delegate, type Outcome } from "../context.js";
import { lineOf } from "../tasks/board.js";
import { requestStep } from "../tasks/steps.js";

const MAX_GROUPS = 20;
const MAX_ERRORS_PER_GROUP = 3;

export async function showErrors(context: Context): Promise<Outcome> {
  const book = await new ErrorRegistry(context.workspace).read();
  if (book.last_updated) return { text: describeErrors(context, book), data: book };

  const update = context.invokedVia === "tool" ? 'the action "update"' : asTyped(context, "errors --update");
  return { text: `No errors are on record. To read the build, use ${update}.`, data: book };
}

/** Runs the build, or reads its saved `log`, and records its errors. */
export async function updateErrors(context: Context, log?: string): Promise<Outcome> {
  const report = log ? await readLog(context, log) : await buildProject(context);
  const fault = buildFaultOf(report);
  if (fault) throw log ? unreadableLog(report) : fault.refusal;

  const { book, added, resolved, reopened } = await new ErrorRegistry(context.workspace).update(report);
  const source = log ? "The saved build" : `\`${report.command}\``;
  const counts = `${added.length} new, ${resolved.length} resolved, ${reopened.length} reopened`;

  const lines = [`${source} ${report.ending}: ${counts}.`];
  if (report.isTruncated) lines.push("There were too many messages to keep, so none was resolved.");
  lines.push(describeErrors(context, book));

  return { text: lines.join("\n"), data: book, isFinding: report.ending !== "passed" };
}

/** What `/errors` does: shows the groups, and has an agent find their causes if any is open. */
export async function diagnoseErrors(context: Context): Promise<Outcome> {
  const registry = new ErrorRegistry(context.workspace);
  const { last_updated } = await registry.read();
  const outcome = last_updated ? await showErrors(context) : await updateErrors(context);

  const openGroups = openGroupsOf(await registry.read());
  if (openGroups.length === 0) return outcome;

  const prompt = "diagnose the build errors";
  const delegate: Delegate = {
    agent: "idumb-error-diagnostics",
    description: prompt,
    prompt,
    job: { kind: "diagnosis" },
  };
  return { ...outcome, delegate };
}

/** Gives a group a task. The slash command goes on to have that task planned. */
export async function planGroup(context: Context, written: string): Promise<Outcome> {
  const task = await taskForGroup(context, written);
  const { number, title, status } = task;
  if (context.invokedVia === "slash") return requestStep(context, "plan", Number(number));

  return { text: `Its task is ${lineOf(task)}`, data: { number, title, status } };
}

export function describeErrors(context: Context, book: ErrorBook): string {
  const open = book.errors.filter(({ status }) => status !== "resolved");
  if (open.length === 0) return "No errors or warnings are open.";

  const groups = openGroupsOf(book);
  const errorCount = open.filter(({ severity }) => severity === "error").length;
  const warningCount = open.length - errorCount;

  const lines = [
    `${plural(errorCount, "error")} and ${plural(warningCount, "warning")} in ${plural(groups.length, "group")}.`,
    ...groups.slice(0, MAX_GROUPS).flatMap((group) => groupLines(book, group, MAX_ERRORS_PER_GROUP)),
  ];
  if (groups.length > MAX_GROUPS) lines.push(`The other groups are in ${ERRORS_PATH}.`);

  const [mostUrgent] = groups;
  if (mostUrgent && context.invokedVia !== "tool") {
    lines.push(`Make a task of one: ${asTyped(context, `errors --plan ${mostUrgent.group_id}`)}`);
  }

  return escapeMarkers(lines.join("\n"));
}

function unreadableLog({ command, tail }: BuildReport): Refusal {
  const cause = tail.trim() === "" ? "is empty" : "holds no error and no result that iDumb can read";
  const next = "Save the whole output of the build, its standard error too, and read that.";

  return new Refusal("BUILD_ERROR", `The log \`${command}\` ${cause}. Nothing was resolved.`, next);
}

function readLog({ workspace, invokedVia }: Context, log: string): Promise<BuildReport> {
  const base = invokedVia === "cli" ? process.cwd() : workspace.root;

  return readBuildLog(workspace.root, resolve(base, log));
}
