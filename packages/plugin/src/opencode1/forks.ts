import { isJsonObject } from "@idumb/core";
import type { HostClient } from "./client.js";

/**
 * A fork names no origin, but gets a copy of its origin's metadata. So each session's metadata is marked with its own
 * id, and a session that carries another's mark is a fork of that one.
 */
export async function originOf(client: HostClient, session: string): Promise<string | undefined> {
  const { metadata = {} } = await client.session(session);
  const mark = isJsonObject(metadata.idumb) ? metadata.idumb : {};

  const named = mark.session === session ? mark.origin : mark.session;
  const origin = typeof named === "string" ? named : undefined;

  if (mark.session !== session) await client.setMetadata(session, { ...metadata, idumb: { session, origin } });
  return origin;
}
