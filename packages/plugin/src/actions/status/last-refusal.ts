import { join } from "node:path";
import { excerpt, type JournalEntry, maskSecrets, SessionCache, stampOf, type Workspace } from "@idumb/core";
import { type Context, perWorkspace } from "../context.js";
import { delegationsOf, SESSIONS, sessionsByActivity, subagentsIn } from "../log/sessions.js";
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
    const refusal = await lastRefusalOf(workspace, session);
    if (refusal && !(last && Date.parse(refusal.at) < Date.parse(last.at))) last = refusal;
  }
  return last && { at: last.at, code: last.code, agent: last.agent, message: maskSecrets(last.message) };
}

const seenOf = perWorkspace(() => new SessionCache((): { stamp?: string; refusal?: JournalEntry } => ({})));

/** The sidebar asks every few seconds, so a journal is parsed only when it has changed. */
async function lastRefusalOf(workspace: Workspace, session: string): Promise<JournalEntry | undefined> {
  const { journal } = workspace.session(session);
  const [seen, stamp] = [
    seenOf(workspace).get(session),
    stampOf(join(workspace.root, SESSIONS, session, "journal.jsonl")),
  ];
  if (stamp === undefined || stamp !== seen.stamp) {
    seen.refusal = (await journal.read()).findLast(({ type }) => type === "refusal");
    seen.stamp = stamp;
  }
  return seen.refusal;
}

export function refusalLines({ at, code = "Refused", agent, message }: LastRefusal): string[] {
  const who = agent ? ` for ${excerpt(agent, 40)}` : "";
  return [`${excerpt(code, 40)}${who}, ${localTime(new Date(at))}`, excerpt(message, 200)];
}
