import { excerpt, type JournalEntry, maskSecrets } from "@idumb/core";
import type { Context } from "../context.js";
import { delegationsOf, sessionsByActivity, subagentsIn } from "../log/sessions.js";
import { localTime } from "../log/time.js";

const RECENT_SESSIONS = 30;

export type LastRefusal = { at: string; code: string | undefined; agent: string | undefined; message: string };

/** In a session, that of its own tree. Outside one, that of the recent sessions. */
export async function lastRefusalInView({ workspace, lineage }: Context): Promise<LastRefusal | undefined> {
  const top = lineage.at(-1);
  const sessions = top
    ? [...lineage, ...subagentsIn(await delegationsOf(workspace, top)).slice(-RECENT_SESSIONS)]
    : (await sessionsByActivity(workspace)).slice(0, RECENT_SESSIONS).map(({ id }) => id);
  let last: JournalEntry | undefined;
  for (const session of new Set(sessions)) {
    const entries = await workspace.session(session).journal.read();
    const refusal = entries.findLast(({ type }) => type === "refusal");
    if (refusal && !(last && Date.parse(refusal.at) < Date.parse(last.at))) last = refusal;
  }
  return last && { at: last.at, code: last.code, agent: last.agent, message: maskSecrets(last.message) };
}

export function refusalLines({ at, code = "Refused", agent, message }: LastRefusal): string[] {
  const who = agent ? ` for ${excerpt(agent, 40)}` : "";
  return [`${excerpt(code, 40)}${who}, ${localTime(new Date(at))}`, excerpt(message, 200)];
}
