import { Refusal } from "@idumb/core";
import { unmaskCall } from "../secrets/write-back.js";
import { ALLOW } from "../verdict.js";
import type { Guard } from "./guard.js";

/** A mask must never take the place of the value that it stands for. */
export const secretMasks: Guard = async (use, { call, secrets }) => {
  const outcome = secrets && (await unmaskCall(secrets, use, call));

  return outcome instanceof Refusal ? { kind: "deny", refusal: outcome, isFinal: true } : ALLOW;
};
