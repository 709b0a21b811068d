import {
  AnchorBook,
  anchorBlock,
  inForce,
  isRecord,
  type Listed,
  type PinRequest,
  type Scope,
  withStaleness,
} from "@idumb/anchors";
import { escapeMarkers, excerpt, plural } from "@idumb/core";
import { asTyped, authorOf, type Context, type Outcome } from "./context.js";

const REACH: Record<Scope, string> = {
  project: "for the whole project, shared through git",
  local: "for this project, for you alone",
  session: "for this session",
};

function bookOf({ workspace, lineage }: Context): AnchorBook {
  return new AnchorBook(workspace, lineage);
}

/** The anchors that hold for the caller, with their staleness as of now. */
export async function anchorsInForce(context: Context): Promise<Listed[]> {
  const [now, { hours }] = [new Date(), context.workspace.settings.staleness];
  return inForce(await bookOf(context).shelves()).map((anchor) => withStaleness(anchor, now, hours));
}

/** Such as `5 (2 stale)`. */
export function countOf(anchors: readonly { isStale: boolean }[]): string {
  const stale = anchors.filter(({ isStale }) => isStale).length;
  return `${anchors.length}${stale > 0 ? ` (${stale} stale)` : ""}`;
}

export async function pinAnchor(context: Context, request: Omit<PinRequest, "author">): Promise<Outcome> {
  const { anchor, change, superseded } = await bookOf(context).pin({ ...request, author: authorOf(context) });
  const { id, scope, priority, type, denyCommands = [], denyPaths = [] } = anchor;
  const verb = { added: "Pinned", updated: "Updated", kept: "Already pinned:" }[change];
  const lines = [
    `${verb} ${id} ${REACH[scope]} (${priority} ${type}${anchor.author === "agent" ? ", agent's note" : ""}).`,
    ...superseded.filter((old) => old.id !== id).map((old) => `It replaces ${old.id}: ${excerpt(old.content, 2000)}`),
  ];
  if (context.invokedVia !== "tool") {
    lines.splice(1, 0, indent(anchor.content));
    if (denyCommands.length > 0) lines.push(`Commands denied: ${denyCommands.join(", ")}`);
    if (denyPaths.length > 0) lines.push(`Paths denied: ${denyPaths.join(", ")}`);
    lines.push(...(await budgetWarning(context)), `Undo: ${asTyped(context, `anchor remove ${id}`)}`);
  }
  const data = withStaleness(anchor, new Date(), context.workspace.settings.staleness.hours);
  return { text: shown(context, lines), data };
}

export async function listAnchors(context: Context): Promise<Outcome> {
  const anchors = await bookOf(context).list();
  const listed = anchors.filter((anchor) => anchor.author === "user" || !isRecord(anchor));
  const hint = context.invokedVia === "tool" ? "" : ` Pin one: ${asTyped(context, 'anchor add "Never push to main"')}`;
  const lines = listed.length === 0 ? [`No anchors.${hint}`] : listed.flatMap(describe);
  if (context.invokedVia !== "tool") lines.push(...(await budgetWarning(context)));
  return { text: shown(context, lines), data: anchors };
}

export async function removeAnchor(context: Context, id: string): Promise<Outcome> {
  const anchor = await bookOf(context).remove(id, authorOf(context));
  return { text: shown(context, [`Removed ${anchor.id} (${anchor.scope}).`, indent(anchor.content)]), data: anchor };
}

export async function confirmAnchor(context: Context, id: string): Promise<Outcome> {
  const anchor = await bookOf(context).confirm(id, authorOf(context));
  const data = withStaleness(anchor, new Date(), context.workspace.settings.staleness.hours);
  return {
    text: shown(context, [`Confirmed ${anchor.id}. It is fresh again.`, indent(excerpt(anchor.content, 120))]),
    data,
  };
}

export function overBudgetWarning(budgetChars: number): string {
  return `The critical anchors alone exceed anchors.budgetChars (${budgetChars}). All are still sent; remove some, or raise the setting.`;
}

async function budgetWarning(context: Context): Promise<string[]> {
  const { budgetChars } = context.workspace.settings.anchors;
  const { isOverBudget, omitted } = anchorBlock(await anchorsInForce(context), budgetChars);
  return [
    ...(isOverBudget ? [`Warning: ${overBudgetWarning(budgetChars)}`] : []),
    ...(omitted > 0 ? [`Warning: anchors.budgetChars (${budgetChars}) leaves out ${plural(omitted, "anchor")}.`] : []),
  ];
}

function describe(anchor: Listed): string[] {
  const facts = [
    anchor.priority,
    anchor.type,
    anchor.scope,
    anchor.author === "agent" && "agent's note",
    anchor.topic && `topic ${anchor.topic}`,
    anchor.isStale && `stale, unconfirmed for ${Math.floor(anchor.stalenessHours)} h`,
  ];
  const details = [
    anchor.content,
    anchor.reason && `Reason: ${anchor.reason}`,
    anchor.denyCommands?.length && `Commands denied: ${anchor.denyCommands.join(", ")}`,
    anchor.denyPaths?.length && `Paths denied: ${anchor.denyPaths.join(", ")}`,
  ];
  return [`${anchor.id}  ${facts.filter(Boolean).join(", ")}`, indent(details.filter(Boolean).join("\n"))];
}

function indent(text: string): string {
  return text.replace(/^/gm, "  ");
}

function shown({ invokedVia }: Context, lines: string[]): string {
  return invokedVia === "tool" ? escapeMarkers(lines.join("\n")) : lines.join("\n");
}
