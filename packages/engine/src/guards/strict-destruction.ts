import { judgeDestruction, removedPaths } from "@idumb/enforcement";
import { areDisposable } from "../safety/weigh/disposable.js";
import { ALLOW, denyIf } from "../verdict.js";
import type { Guard } from "./guard.js";

/** At the `strict` level, refuses what discards work for good, but not the removal of build output and temporary files. */
export const strictDestruction: Guard = async (use, { call, facts, job }) => {
  const refusal = call && facts && !job ? judgeDestruction(call, facts) : undefined;
  if (!call || !facts || !refusal) return ALLOW;

  const paths = await removedPaths(call, use, facts.place).catch(() => undefined);
  const removesOnlyOutput = paths !== undefined && (await areDisposable(paths, facts.place).catch(() => false));

  return denyIf(removesOnlyOutput ? judgeDestruction(call, facts, true) : refusal);
};
