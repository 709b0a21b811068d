import { isJsonObject, messageOf } from "@idumb/core";
import type { RevertEvent, RevertOutcome } from "../../shared/rpc.js";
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

  const outcome = await revert(context, event);
  await server.reverted({ request, ...outcome }, options);
}

async function revert({ client }: TuiContext, { sessionID, messageID }: RevertEvent): Promise<RevertOutcome> {
  try {
    const { files = [] } = await client.session.revert.stage({ sessionID, messageID });

    // While a revert is only staged, the host shows no new message, and so not the command's answer either.
    await client.session.revert.commit({ sessionID });
    return { files: files.map(({ file }) => file) };
  } catch (error) {
    // The client rejects with the response's body, which is no Error.
    return { error: isJsonObject(error) && typeof error.message === "string" ? error.message : messageOf(error) };
  }
}
