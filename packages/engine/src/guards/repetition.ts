import { judgeRepetition } from "@idumb/enforcement";
import { ALLOW, denyIf } from "../verdict.js";
import type { Guard } from "./guard.js";

/** The score of a loop. A higher threshold turns the refusal off. */
const LOOP_SEVERITY = 90;

/** Stops a call that keeps giving the same result. */
export const repetition: Guard = (_use, situation) => {
  if (!situation.repetition || situation.settings.thresholds.loop > LOOP_SEVERITY) return ALLOW;

  const { history, watched } = situation.repetition;
  return denyIf(judgeRepetition(history, watched));
};
