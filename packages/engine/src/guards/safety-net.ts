import { Authorship, SessionChanges, Storage } from "@idumb/core";
import { findLosses } from "@idumb/enforcement";
import { weighLosses } from "../safety/weigh/verdict.js";
import { ALLOW } from "../verdict.js";
import type { Guard } from "./guard.js";

/** Judges a call by what it would lose. It binds every agent, and not the user's own commands. */
export const safetyNet: Guard = async (use, { call, facts, job, settings, callers }) => {
  const { enabled, allowCommands } = settings.safety;
  if (!enabled || !call || !facts || job) return ALLOW;

  const { place } = facts;
  const losses = await findLosses(call, use, place, allowCommands);
  if (losses.length === 0) return ALLOW;

  let reading: Promise<Authorship> | undefined;
  const authorship = (): Promise<Authorship> => {
    reading ??= authorshipOf(place.root, callers[0]?.session);
    return reading;
  };
  return weighLosses(losses, use, { place, authorship });
};

/** Outside a session, or when its record cannot be read, all uncommitted work counts as the user's. */
async function authorshipOf(root: string, topSession: string | undefined): Promise<Authorship> {
  const record = topSession === undefined ? undefined : new SessionChanges(new Storage(root), topSession);

  return new Authorship((await record?.read().catch(() => undefined)) ?? []);
}
