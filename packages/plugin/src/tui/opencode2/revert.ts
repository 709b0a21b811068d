import { isJsonObject, messageOf } from "@idumb/core";
import type { Cut, RevertEvent, RevertOutcome } from "../../shared/rpc.js";
import type { ServerHalf, TuiContext } from "./types.js";

/** Makes the reverts that the server half asks for: see `RevertEvent`. Returns what stops it. */
export function revertOnRequest(context: TuiContext, server: ServerHalf): () => void {
  return server.events.on("revert", ({ data }) => {
    // When no answer reaches the server half, it tells the user so itself.
    answer(context, server, data).catch(() => {});
  });
}

async function answer(context: TuiContext, server: ServerHalf, event: RevertEvent): Promise<void> {
  const { request, directory } = event;
  const options = { location: { directory } };

  const { isClaimed } = await server.claimRevert({ request }, options);
  if (!isClaimed) return;

  const outcome = await revert(context, event.cuts);
  await server.reverted({ request, ...outcome }, options);
}

async function revert({ client }: TuiContext, cuts: readonly Cut[]): Promise<RevertOutcome> {
  const restored = new Set<string>();

  try {
    // Every message is looked up first, so that a session which is gone stops the rewind before it changes anything.
    const starts = await Promise.all(cuts.map((cut) => cut.messageID ?? firstMessageOf(client, cut.sessionID)));

    for (const [at, { sessionID, isStagedOnly }] of cuts.entries()) {
      const messageID = starts[at];
      if (messageID === undefined) continue;

      const { files = [] } = await client.session.revert.stage({ sessionID, messageID });
      for (const { file } of files) restored.add(file);

      // While a revert is only staged, the host shows no new message, and so no answer to the command.
      if (!isStagedOnly) await client.session.revert.commit({ sessionID });
    }
    return { files: [...restored] };
  } catch (error) {
    // The client rejects with the response's body, which is no Error.
    return { error: isJsonObject(error) && typeof error.message === "string" ? error.message : messageOf(error) };
  }
}

/** Unlike the server half, a client also sees the messages before a compaction. */
async function firstMessageOf(client: TuiContext["client"], sessionID: string): Promise<string | undefined> {
  const { data } = await client.message.list({ sessionID, order: "asc", limit: 1 });

  return data[0]?.id;
}
