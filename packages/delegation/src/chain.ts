import { Refusal } from "@idumb/core";

/** `chain` runs from the top-level agent to the caller. */
export function judgeChain(chain: readonly string[], target: string, maxDepth: number): Refusal | undefined {
  const shown = [...chain, target].join(" > ");
  if (chain.includes(target)) {
    const next = "Do this step yourself, delegate to an agent outside the chain, or report what blocks you.";
    return new Refusal("CYCLE_DETECTED", `${target} is already in the chain: ${shown}.`, next);
  }
  if (chain.length > maxDepth) {
    const reason = `This would be level ${chain.length}, and delegation.maxDepth is ${maxDepth}: ${shown}.`;
    return new Refusal("MAX_DEPTH_EXCEEDED", reason, "Do this step yourself, or report what is left to your caller.");
  }
  return undefined;
}
