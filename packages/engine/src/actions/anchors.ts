import {
  AnchorBook,
  anchorBlock,
  inForce,
  isRecord,
  type Listed,
  type PinRequest,
  type Scope,
  type Scoped,
  withStaleness,
} from "@idumb/anchors";
import { type Anchor, escapeMarkers, excerpt, plural, type Rule, rulesOf } from "@idumb/core";
import { deadPatternsOf } from "@idumb/enforcement";
import { keepUsersFiles } from "../checkpoints/users-files.js";
import { isEnforcing } from "../level.js";
import { conflictWarnings } from "./anchor-conflicts.js";
import { asTyped, authorOf, type Context, type Outcome } from "./context.js";
import { ruleLinesOf } from "./rule-lines.js";

const REACH: Record<Scope | "global", string> = {
  global: "for you alone, in every project",
  project: "for the whole project, shared through git",
  local: "for this project, for you alone",
  session: "for this session",
};

const REFUSING = ["denyCommands", "denyPaths", "denyReads", "denyContent", "require", "commitMessage"] as const;

/** An anchor's scope as users know it. */
function reachOf({ scope, isGlobal }: Scoped): Scope | "global" {
  return isGlobal ? "global" : scope;
}

/** An anchor as `--json` prints it. */
function dataOf(anchor: Scoped): Anchor {
  const { isGlobal: _, ...fields } = anchor;

  return { ...fields, scope: reachOf(anchor), isEnforced: isEnforced(anchor) };
}

/** Whether an anchor has a rule, and is more than remembered. */
export function isEnforced(anchor: Anchor): boolean {
  return !isRecord(anchor) && rulesOf(anchor).length > 0;
}

function bookOf({ workspace, lineage }: Context): AnchorBook {
  return new AnchorBook(workspace, lineage);
}

/** Makes a change, and sees that neither an undo nor a vanishing file takes it back. */
async function changing<T>(context: Context, change: (book: AnchorBook) => Promise<T>): Promise<T> {
  const result = await change(bookOf(context));

  // The change is stored by now, so a failed precaution must not read as a failed change.
  await keepUsersFiles(context).catch(() => {});
  await bookOf(context)
    .watchProjectFile()
    .catch(() => {});

  return result;
}

/** The anchors that hold for the caller, with their staleness as of now. */
export async function anchorsInForce(context: Context): Promise<Listed[]> {
  const { hours } = context.workspace.settings.staleness;
  const now = new Date();

  const anchorsByScope = await bookOf(context).byScope();
  return inForce(anchorsByScope).map((anchor) => withStaleness(anchor, now, hours));
}

/** Such as `5 (3 enforced, 2 stale)`. */
export function countOf(anchors: readonly Listed[]): string {
  const counts = {
    enforced: anchors.filter(isEnforced).length,
    stale: anchors.filter(({ isStale }) => isStale).length,
  };
  const notes = Object.entries(counts).flatMap(([name, count]) => (count > 0 ? `${count} ${name}` : []));

  return notes.length > 0 ? `${anchors.length} (${notes.join(", ")})` : `${anchors.length}`;
}

export async function pinAnchor(context: Context, request: Omit<PinRequest, "author">): Promise<Outcome> {
  const { anchor, change, superseded } = await changing(context, (book) =>
    book.pin({ ...request, author: authorOf(context) }),
  );
  const { id, priority, type } = anchor;

  const verb = { added: "Pinned", updated: "Updated", kept: "Already pinned:" }[change];
  const authorNote = anchor.author === "agent" ? ", agent's note" : "";
  const headline = `${verb} ${id} ${REACH[reachOf(anchor)]} (${priority} ${type}${authorNote}).`;

  const replaced = superseded.filter((old) => old.id !== id);
  const replacements = replaced.map((old) => `It replaces ${old.id}: ${excerpt(old.content, 2000)}`);
  const data = dataOf(withStaleness(anchor, new Date(), context.workspace.settings.staleness.hours));

  const conflicts = await conflictWarnings(context, id);

  // The model knows what it pinned, and pays for every line.
  if (context.invokedVia === "tool") return { text: textFor(context, [headline, ...replacements, ...conflicts]), data };

  const lines = [headline, indent(anchor.content), ...replacements, ...ruleLinesOf(anchor)];
  lines.push(enforcementLine(context, rulesOf(anchor)));
  lines.push(...ruleWarnings(anchor, request.rules ?? []), ...conflicts);
  lines.push(...(await budgetWarnings(context)));
  lines.push(`Undo: ${asTyped(context, `anchor remove ${id}`)}`);

  return { text: textFor(context, lines), data };
}

/** People take a pinned "Never push" for a guarantee, so the answer says whether it is one. */
function enforcementLine({ workspace }: Context, rules: readonly Rule[]): string {
  if (rules.length === 0) {
    return "Remembered, not enforced: every request carries it. To enforce a rule, add --deny-command or --deny-path.";
  }
  if (!isEnforcing(workspace.settings)) {
    const { level } = workspace.settings.governance;
    return `Remembered, not enforced: governance.level is ${level}, so a call that matches is only recorded.`;
  }

  const asks = rules.some(({ askCommands, askPaths }) => askCommands ?? askPaths);
  const refuses = rules.some((rule) => REFUSING.some((field) => rule[field]?.length));
  const outcomes = [refuses && "is refused", asks && "waits for your approval"];

  return `Enforced: a call that matches ${outcomes.filter(Boolean).join(", or ")}.`;
}

function ruleWarnings(anchor: Anchor, added: readonly Rule[]): string[] {
  const warnings = added.flatMap((rule) => deadPatternsOf(rule));

  // `/api/` may well be meant as a path, so `validate` does not report this.
  const patterns = added.flatMap(({ denyContent = [], commitMessage = [] }) => denyContent.concat(commitMessage));
  if (patterns.some((pattern) => /^\/.+\/[gimsu]*$/.test(pattern))) {
    warnings.push("The slashes around a pattern are matched as text. Write a regular expression without them.");
  }

  // Someone who pins a text again with an exception expects it to narrow the rule, and it does not.
  const isNarrowed = added.some(({ except, onBranch }) => except ?? onBranch);
  if (isNarrowed && rulesOf(anchor).length > added.length) {
    warnings.push("The anchor's earlier rules still hold as they were. To replace them, remove it and add it again.");
  }

  return warnings.map((warning) => `Warning: ${warning}`);
}

export async function listAnchors(context: Context): Promise<Outcome> {
  const isForUser = context.invokedVia !== "tool";
  const anchors = await bookOf(context).list();
  const listed = anchors.filter((anchor) => anchor.author === "user" || !isRecord(anchor));

  const hint = isForUser ? ` Pin one: ${asTyped(context, 'anchor add "Never push to main"')}` : "";
  const lines = listed.length === 0 ? [`No anchors.${hint}`] : listed.flatMap(describe);
  if (isForUser) lines.push(...(await budgetWarnings(context)));

  return { text: textFor(context, lines), data: anchors.map(dataOf) };
}

export async function removeAnchor(context: Context, id: string): Promise<Outcome> {
  const anchor = await changing(context, (book) => book.remove(id, authorOf(context)));

  const lines = [`Removed ${anchor.id} (${reachOf(anchor)}).`, indent(anchor.content)];
  return { text: textFor(context, lines), data: dataOf(anchor) };
}

export async function confirmAnchor(context: Context, id: string): Promise<Outcome> {
  const anchor = await changing(context, (book) => book.confirm(id, authorOf(context)));
  const data = dataOf(withStaleness(anchor, new Date(), context.workspace.settings.staleness.hours));

  const lines = [`Confirmed ${anchor.id}. It is fresh again.`, indent(excerpt(anchor.content, 120))];
  return { text: textFor(context, lines), data };
}

export function overBudgetWarning(budgetChars: number): string {
  return `The critical anchors alone exceed anchors.budgetChars (${budgetChars}). All are still sent; remove some, or raise it with \`idumb config anchors.budgetChars <n>\`.`;
}

async function budgetWarnings(context: Context): Promise<string[]> {
  const { budgetChars } = context.workspace.settings.anchors;
  // Imported rules take only the room that is left, and hold whether or not they fit.
  const pinned = (await anchorsInForce(context)).filter(({ source }) => !source);
  const { isOverBudget, omitted } = anchorBlock(pinned, budgetChars);

  const warnings: string[] = [];
  if (isOverBudget) warnings.push(overBudgetWarning(budgetChars));
  if (omitted > 0) warnings.push(`anchors.budgetChars (${budgetChars}) leaves out ${plural(omitted, "anchor")}.`);

  return warnings.map((warning) => `Warning: ${warning}`);
}

function describe(anchor: Listed): string[] {
  const facts = [
    anchor.priority,
    anchor.type,
    reachOf(anchor),
    anchor.author === "agent" && "agent's note",
    anchor.topic && `topic ${anchor.topic}`,
    anchor.isStale && `stale, unconfirmed for ${Math.floor(anchor.stalenessHours)} h`,
  ];
  const details = [
    anchor.content,
    anchor.reason && `Reason: ${anchor.reason}`,
    anchor.source && `From ${anchor.source.file}:${anchor.source.line}`,
    ...ruleLinesOf(anchor),
  ];

  return [`${anchor.id}  ${facts.filter(Boolean).join(", ")}`, indent(details.filter(Boolean).join("\n"))];
}

function indent(text: string): string {
  return text.replace(/^/gm, "  ");
}

/** Text for a model has iDumb's markers escaped, so that an anchor cannot pose as a note from iDumb. */
function textFor({ invokedVia }: Context, lines: string[]): string {
  const text = lines.join("\n");

  return invokedVia === "tool" ? escapeMarkers(text) : text;
}
