import { messageOf, Refusal } from "@idumb/core";
import type { Failure } from "@idumb/delegation";

/** Turns a fault in a job's bookkeeping into something that the user can act on. */
export function asRefusal(error: unknown): Refusal {
  if (error instanceof Refusal) return error;

  return new Refusal("STATUS_SYNC_FAILED", messageOf(error), "Mend that, and run `idumb validate`.");
}

export function failureOf({ code, reason }: Refusal): Failure {
  return { kind: "invalid", code, faults: [reason] };
}
