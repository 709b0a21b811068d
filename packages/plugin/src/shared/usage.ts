import type { Usage } from "@idumb/core";

/** What both hosts say of a request. `input` is without cached tokens, and `output` without reasoning. */
export interface ReportedUsage {
  cost?: number;
  tokens?: { input?: number; output?: number; reasoning?: number; cache?: { read?: number; write?: number } };
}

export function toUsage({ cost, tokens }: ReportedUsage): Usage {
  return {
    input: amountOf(tokens?.input),
    output: amountOf(tokens?.output),
    reasoning: amountOf(tokens?.reasoning),
    cacheRead: amountOf(tokens?.cache?.read),
    cacheWrite: amountOf(tokens?.cache?.write),
    cost: amountOf(cost),
  };
}

/** One bad figure from a provider must not spoil a total. */
function amountOf(value: number | undefined): number {
  return value !== undefined && Number.isFinite(value) && value > 0 ? value : 0;
}
