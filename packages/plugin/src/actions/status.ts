import { type Delegation, escapeMarkers, plural } from "@idumb/core";
import { inTreeOrder, Registry, treeLines } from "@idumb/delegation";
import { anchorsInForce } from "./anchors.js";
import type { Context, Outcome } from "./context.js";
import { currentStyleName } from "./styles.js";
import { tasksInProgress, titleOf } from "./tasks/board.js";

const MAX_SHOWN = 30;

export async function showStatus(context: Context): Promise<Outcome> {
  const { level } = context.workspace.settings.governance;
  const style = await currentStyleName(context);
  const anchors = await anchorsInForce(context);
  const stale = anchors.filter(({ isStale }) => isStale).length;
  const tasks = await tasksInProgress(context.workspace);
  const delegations = await delegationsInView(context);
  const lines = [
    `Level: ${level}`,
    `Style: ${style}`,
    `Anchors: ${anchors.length}${stale > 0 ? ` (${stale} stale)` : ""}`,
    `In progress: ${tasks.slice(0, 5).map(titleOf).join("; ") || "no task"}${tasks.length > 5 ? `; and ${tasks.length - 5} more` : ""}`,
    `Delegations: ${tally(delegations)}`,
    ...treeLines(delegations.slice(-MAX_SHOWN), new Date()).map((line) => `  ${line}`),
  ];
  const data = {
    level,
    style,
    anchors: { count: anchors.length, stale },
    tasksInProgress: tasks.map(({ number, title }) => ({ number, title })),
    delegations: inTreeOrder(delegations).map(({ lateResult: _, owner: __, ...delegation }) => delegation),
  };
  return { text: escapeMarkers(lines.join("\n")), data };
}

/** In a session, its own tree. Outside one, every tree that is running, or else the latest. */
async function delegationsInView({ workspace, lineage }: Context): Promise<Delegation[]> {
  const trees: Delegation[][] = [];
  for (const id of lineage.length > 0 ? lineage.slice(-1) : await workspace.sessionIds()) {
    trees.push(await new Registry(workspace, id).list());
  }
  const running = trees.filter((tree) => tree.some(({ status }) => status === "running"));
  const startOf = (tree: Delegation[]): string => tree.at(-1)?.createdAt ?? "";
  return (running.length > 0 ? running : trees.sort((a, b) => startOf(a).localeCompare(startOf(b))).slice(-1)).flat();
}

function tally(delegations: readonly Delegation[]): string {
  const statuses = delegations.map(({ status }) => status);
  const counts = [...new Set(statuses)].map((status) => `${statuses.filter((one) => one === status).length} ${status}`);
  const hidden =
    delegations.length > MAX_SHOWN ? `; ${plural(delegations.length - MAX_SHOWN, "earlier one")} not shown` : "";
  return `${counts.join(", ") || "none"}${hidden}`;
}
