import { type Delegation, excerpt } from "@idumb/core";

/** The delegations in reading order: each one, then those that its child made. */
export function inTreeOrder(delegations: readonly Delegation[]): Delegation[] {
  const parentOf = (one: Delegation, at: number): Delegation | undefined =>
    delegations.slice(0, at).findLast(({ childSession }) => childSession === one.session);
  const parents = delegations.map(parentOf);
  const under = (parent: Delegation | undefined): Delegation[] =>
    delegations.filter((_, at) => parents[at] === parent).flatMap((one) => [one, ...under(one)]);
  return under(undefined);
}

/** One line for each delegation, with its result under it. */
export function treeLines(delegations: readonly Delegation[], now: Date): string[] {
  return inTreeOrder(delegations).flatMap((one) => {
    const indent = "  ".repeat(one.depth - 1);
    const state =
      one.status === "running"
        ? `running, ${timeLeft(one, now)} left`
        : [statusOf(one), one.code !== "INTERRUPTED" && one.code].filter(Boolean).join(" ");
    const head = `${indent}${one.caller} > ${one.target}: ${excerpt(one.description, 60)} [${state}]`;
    const warnings = (one.warnings ?? []).map(({ code, message }) => `${code}: ${message}`);
    const details = one.summary ? [one.summary, ...warnings] : warnings;
    return [head, ...details.map((detail) => `${indent}  ${excerpt(detail, 300)}`)];
  });
}

/** The status as a person reads it, in which a success with warnings is no plain success. */
export function statusOf({ status, warnings = [] }: Pick<Delegation, "status" | "warnings">): string {
  return warnings.length > 0 ? `${status} with warnings` : status;
}

export function timeLeft({ deadline }: Delegation, now: Date): string {
  const seconds = Math.max(0, Math.round((Date.parse(deadline) - now.getTime()) / 1000));
  return seconds < 120 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;
}
