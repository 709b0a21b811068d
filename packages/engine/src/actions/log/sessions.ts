import { statSync } from "node:fs";
import { join } from "node:path";
import { type Delegation, excerpt, IdumbError, type JournalEntry, type Workspace } from "@idumb/core";
import { Registry } from "@idumb/delegation";
import type { Context } from "../context.js";

export const SESSIONS = ".idumb/sessions";
/** Stands for what is done outside any session. */
export const PROJECT = "project";

export type Entry = JournalEntry & { session: string };

/** When a file under the sessions folder last changed, in epoch milliseconds. It is 0 for one that is absent. */
export function changedAt({ root }: Workspace, ...path: string[]): number {
  return statSync(join(root, SESSIONS, ...path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

/** Every session with the time at which one of its files last changed, the latest first. */
export async function sessionsByActivity(workspace: Workspace): Promise<{ id: string; at: number }[]> {
  const files = ["session.json", "journal.jsonl", "delegations.json", "export.json"];
  const ids = await workspace.sessionIds();

  const sessions = ids.map((id) => ({ id, at: Math.max(...files.map((file) => changedAt(workspace, id, file))) }));
  return sessions.sort((a, b) => b.at - a.at);
}

/** The session that the user named, or else the top-level one whose tree worked last. */
export async function chooseSession(workspace: Workspace, named: string | undefined): Promise<string> {
  const sessions = await sessionsByActivity(workspace);
  const ids = sessions.map(({ id }) => id).filter((id) => id !== PROJECT);

  if (named !== undefined) {
    if (named === PROJECT || ids.includes(named)) return named;

    const known = ids.length > 0 ? `The latest are ${ids.slice(0, 3).join(", ")}.` : "There is none yet.";
    throw new IdumbError("refused", `There is no session "${excerpt(named, 60)}" in ${SESSIONS}. ${known}`);
  }

  // The latest session may be a subagent's, which the session above it lists.
  const [latest = PROJECT] = ids;
  for (const id of ids) {
    const delegations = await delegationsOf(workspace, id).catch(() => []);
    if (subagentsIn(delegations).includes(latest)) return id;
  }

  return latest;
}

/** As `chooseSession`, but a slash command means the session in which it was typed. */
export async function sessionInView({ workspace, lineage }: Context, named: string | undefined): Promise<string> {
  const top = lineage.at(-1);

  return named === undefined && top ? top : chooseSession(workspace, named);
}

/** A top-level session holds the delegations of its whole tree. */
export function delegationsOf(workspace: Workspace, session: string): Promise<Delegation[]> {
  return new Registry(workspace, session).list();
}

/** A delegation as `--json` and the export show it. */
export function withoutInternals({ lateResult: _, owner: __, ...delegation }: Delegation): Delegation {
  return delegation;
}

export function subagentsIn(delegations: readonly Delegation[]): string[] {
  return delegations.flatMap(({ childSession }) => childSession ?? []);
}

/** The journals of these sessions as one, oldest first. */
export async function journalOf(workspace: Workspace, sessions: readonly string[]): Promise<Entry[]> {
  const journals: Entry[][] = [];
  for (const session of new Set(sessions)) {
    const entries = await workspace.session(session).journal.read();
    journals.push(entries.map((entry) => ({ ...entry, session })));
  }

  return journals.flat().sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
}
