import type { SessionState } from "../session-state.js";

/** What tells a silent model from one that is at work or kept waiting. A turn and a delegation each have one. */
export interface LifeSigns {
  /** The model has sent something since the last tick. */
  hasSpoken: boolean;
  /** When the host will try the provider again, in epoch milliseconds. */
  retriesAt?: number;
  /** The ids of the calls whose arguments the model is still sending. */
  unfinishedCalls?: string[];
  /** The ids of the session's open questions to the user. */
  waits: string[];
}

export function isSilent(signs: LifeSigns, { openCalls }: SessionState, now: number): boolean {
  const isProviderBusy = now < (signs.retriesAt ?? 0) || (signs.unfinishedCalls ?? []).length > 0;

  return !signs.hasSpoken && !isProviderBusy && signs.waits.length === 0 && openCalls.length === 0;
}

export function noteRetry(signs: LifeSigns, at: number): void {
  signs.retriesAt = at;
  signs.unfinishedCalls = [];
}

export function noteArguments(signs: LifeSigns, call: string, isStreaming: boolean): void {
  signs.unfinishedCalls = withMember(signs.unfinishedCalls ?? [], call, isStreaming);
}

export function noteQuestion(signs: LifeSigns, question: string, isOpen: boolean): void {
  signs.waits = withMember(signs.waits, question, isOpen);
}

function withMember(list: readonly string[], member: string, isIn: boolean): string[] {
  const others = list.filter((other) => other !== member);
  return isIn ? [...others, member] : others;
}
