import { excerpt, maskSecrets } from "@idumb/core";
import type { Context } from "../context.js";
import { delegationsOf, journalOf, sessionsByActivity, subagentsIn } from "../log/sessions.js";
import { localTime } from "../log/time.js";

const RECENT_SESSIONS = 20;

type LastRefusal = { at: string; code: string | undefined; agent: string | undefined; message: string };

/** In a session, that of its own tree. Outside one, that of the recent sessions. */
export async function lastRefusalInView({ workspace, lineage }: Context): Promise<LastRefusal | undefined> {
  const top = lineage.at(-1);
  const sessions = top
    ? [top, ...subagentsIn(await delegationsOf(workspace, top))]
    : (await sessionsByActivity(workspace)).slice(0, RECENT_SESSIONS).map(({ id }) => id);
  const last = (await journalOf(workspace, sessions)).findLast(({ type }) => type === "refusal");
  return last && { at: last.at, code: last.code, agent: last.agent, message: maskSecrets(last.message) };
}

export function refusalLines({ at, code = "Refused", agent, message }: LastRefusal): string[] {
  const who = agent ? ` for ${excerpt(agent, 40)}` : "";
  return [`${excerpt(code, 40)}${who}, ${localTime(new Date(at))}`, excerpt(message, 200)];
}
