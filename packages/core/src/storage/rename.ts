import { setTimeout as sleep } from "node:timers/promises";
import { errnoOf } from "../errors.js";

/** About a second in all. */
const PAUSES_MS = [5, 10, 20, 40, 80, 160, 320, 400];

/**
 * Windows refuses a rename while a virus scanner, an indexer or any reader has one of its files open. That passes,
 * so `attempt` is repeated for a while.
 */
export async function retryRename<R>(attempt: () => Promise<R>): Promise<R> {
  for (const pause of PAUSES_MS) {
    try {
      return await attempt();
    } catch (error) {
      if (!isInUse(error)) throw error;
    }
    await sleep(pause);
  }
  return attempt();
}

function isInUse(error: unknown): boolean {
  const code = errnoOf(error);

  return code === "EPERM" || code === "EBUSY" || (code === "EACCES" && process.platform === "win32");
}
