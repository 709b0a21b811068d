import { maskSecrets } from "@idumb/core";
import { type Context, delegationsOf, type LastRefusal } from "@idumb/engine";

/** Every refusal in the open session's tree of sessions, newest first. */
export async function refusalsInView({ workspace, lineage }: Context): Promise<LastRefusal[]> {
  const top = lineage.at(-1);
  if (!top) return [];

  const delegations = await delegationsOf(workspace, top);
  const sessions = new Set([...lineage, ...delegations.flatMap(({ childSession }) => childSession ?? [])]);

  const refusals: LastRefusal[] = [];
  for (const session of sessions) {
    for (const { type, at, code, agent, message } of await workspace.session(session).journal.read()) {
      if (type === "refusal") refusals.push({ at, code, agent, message: maskSecrets(message) });
    }
  }

  return refusals.sort((a, b) => Date.parse(a.at) - Date.parse(b.at)).reverse();
}
