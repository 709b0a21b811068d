import { type Delegation, escapeMarkers, IdumbError, plural } from "@idumb/core";
import { inTreeOrder, statusOf, treeLines } from "@idumb/delegation";
import { ErrorRegistry } from "@idumb/workflow";
import { permitData, permitLine, permitsInView } from "./allow.js";
import { anchorsInForce, countOf, isEnforced } from "./anchors.js";
import { asTyped, type Context, type Outcome } from "./context.js";
import { importDrift } from "./import/drift.js";
import { delegationsOf, withoutInternals } from "./log/sessions.js";
import { lastRefusalInView, refusalLines } from "./status/last-refusal.js";
import { currentStyleName } from "./styles.js";
import { tasksInProgress, titleOf } from "./tasks/board.js";

const MAX_SHOWN = 30;
const MAX_TASKS = 5;
const MAX_DRIFTED = 5;
const LABEL_WIDTH = 15;

export async function showStatus(context: Context): Promise<Outcome> {
  const { level } = context.workspace.settings.governance;
  const style = await currentStyleName(context);
  const anchors = await anchorsInForce(context);
  const stale = anchors.filter(({ isStale }) => isStale).length;
  const { drifted } = await importDrift(context);
  const tasks = await tasksInProgress(context);
  const delegations = await delegationsInView(context);
  const lastRefusal = await lastRefusalInView(context);
  const permits = (await permitsInView(context)).filter(
    ({ scope }) => scope === "always" || context.lineage.length > 0,
  );
  const buildErrors = await openBuildErrors(context);

  const moreTasks = tasks.length > MAX_TASKS ? [`and ${tasks.length - MAX_TASKS} more`] : [];
  const lines = [
    ...row("Level", [level]),
    ...row("Style", [style]),
    ...row("Anchors", [countOf(anchors)]),
    ...row("Outdated", driftLines(context, drifted)),
    ...row("In progress", tasks.length > 0 ? [...tasks.slice(0, MAX_TASKS).map(titleOf), ...moreTasks] : ["no task"]),
    ...row("Build errors", buildErrors > 0 ? [`${buildErrors} open`] : []),
    ...row("Last refusal", lastRefusal ? refusalLines(lastRefusal) : []),
    ...row("Allowed", permits.map(permitLine)),
    ...row("Delegations", [tally(delegations)]),
    ...treeLines(delegations.slice(-MAX_SHOWN), new Date()).map((line) => `  ${line}`),
  ];

  const data = {
    level,
    style,
    anchors: { count: anchors.length, stale, enforced: anchors.filter(isEnforced).length },
    outdatedRules: drifted,
    tasksInProgress: tasks.map(({ number, title }) => ({ number, title })),
    delegations: inTreeOrder(delegations).map(withoutInternals),
    buildErrors,
    lastRefusal: lastRefusal ?? null,
    allowed: permits.map(permitData),
  };

  return { text: escapeMarkers(lines.join("\n")), data };
}

/** One line for each value, so a row without values is left out. */
function row(label: string, values: readonly string[]): string[] {
  return values.map((value, index) => {
    const heading = index === 0 ? `${label}:` : "";
    return `${heading.padEnd(LABEL_WIDTH)}${value}`;
  });
}

function driftLines(context: Context, drifted: readonly { message: string }[]): string[] {
  if (drifted.length === 0) return [];

  const shown = drifted.slice(0, MAX_DRIFTED).map(({ message }) => message);
  return [...shown, `${plural(drifted.length, "imported rule")} to review: ${asTyped(context, "anchor import")}`];
}

/** An unreadable registry is a warning, and does not hide the rest of the status. */
async function openBuildErrors({ workspace }: Context): Promise<number> {
  try {
    const { errors } = await new ErrorRegistry(workspace).read();
    return errors.filter(({ status, severity }) => status !== "resolved" && severity === "error").length;
  } catch (error) {
    if (!(error instanceof IdumbError)) throw error;
    workspace.onProblem(error.message);
    return 0;
  }
}

/** In a session, its own tree. Outside one, every tree that is running, or else the latest. */
async function delegationsInView({ workspace, lineage }: Context): Promise<Delegation[]> {
  const sessions = lineage.length > 0 ? lineage.slice(-1) : await workspace.sessionIds();
  const trees: Delegation[][] = [];
  for (const id of sessions) trees.push(await delegationsOf(workspace, id));

  const running = trees.filter((tree) => tree.some(({ status }) => status === "running"));
  if (running.length > 0) return running.flat();

  const latestStartOf = (tree: Delegation[]): string => tree.at(-1)?.createdAt ?? "";
  trees.sort((a, b) => latestStartOf(a).localeCompare(latestStartOf(b)));
  return trees.at(-1) ?? [];
}

/** Such as `2 success, 1 running`. */
function tally(delegations: readonly Delegation[]): string {
  const countByStatus = new Map<string, number>();
  for (const status of delegations.map(statusOf)) countByStatus.set(status, (countByStatus.get(status) ?? 0) + 1);

  const counts = [...countByStatus].map(([status, count]) => `${count} ${status}`).join(", ") || "none";
  const hidden = delegations.length - MAX_SHOWN;
  return hidden > 0 ? `${counts}; ${plural(hidden, "earlier one")} not shown` : counts;
}
