import { excerpt, type JournalEntry, maskSecrets } from "@idumb/core";
import type { Context } from "../context.js";
import { delegationsOf, sessionsByActivity, subagentsIn } from "../log/sessions.js";
import { localTime } from "../log/time.js";

const RECENT_SESSIONS = 30;

export type LastRefusal = { at: string; code: string | undefined; agent: string | undefined; message: string };

/** The latest refusal in the caller's tree of sessions or, outside a session, in any recent one. */
export async function lastRefusalInView(context: Context): Promise<LastRefusal | undefined> {
  let last: JournalEntry | undefined;

  for (const session of new Set(await sessionsInView(context))) {
    const entries = await context.workspace.session(session).journal.read();
    const refusal = entries.findLast(({ type }) => type === "refusal");
    if (!refusal) continue;

    const isOlder = last !== undefined && Date.parse(refusal.at) < Date.parse(last.at);
    if (!isOlder) last = refusal;
  }

  return last && { at: last.at, code: last.code, agent: last.agent, message: maskSecrets(last.message) };
}

async function sessionsInView({ workspace, lineage }: Context): Promise<string[]> {
  const top = lineage.at(-1);
  if (top) {
    const subagents = subagentsIn(await delegationsOf(workspace, top));
    return [...lineage, ...subagents.slice(-RECENT_SESSIONS)];
  }

  const sessions = await sessionsByActivity(workspace);
  return sessions.slice(0, RECENT_SESSIONS).map(({ id }) => id);
}

export function refusalLines({ at, code = "Refused", agent, message }: LastRefusal): string[] {
  const who = agent ? ` for ${excerpt(agent, 40)}` : "";

  return [`${excerpt(code, 40)}${who}, ${localTime(new Date(at))}`, excerpt(message, 200)];
}
