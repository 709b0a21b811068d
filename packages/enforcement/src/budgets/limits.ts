import type { Settings } from "@idumb/core";

export type Limits = Settings["budget"];
export type BudgetName = keyof Limits;
/** What has been used of each budget, in the unit of its setting. */
export type Amounts = Record<BudgetName, number>;

/** How far one budget is used. */
export interface BudgetUse {
  name: BudgetName;
  used: number;
  limit: number;
  isUsedUp: boolean;
}

const NAMES: readonly BudgetName[] = ["sessionCost", "sessionTokens", "turnMinutes", "turnToolCalls"];
const WARNING_SHARE = 0.8;
/** Sums of prices are inexact: 0.7 + 0.1 falls just short of 0.8. */
const TOLERANCE = 1e-9;

export function isTurnBudget(name: BudgetName): boolean {
  return name === "turnMinutes" || name === "turnToolCalls";
}

/** The budgets of which 80% or more is used. One that the user has `renewed` counts from what was used by then. */
export function budgetsNearLimit(limits: Limits, amounts: Amounts, renewed: Partial<Amounts>): BudgetUse[] {
  return NAMES.flatMap((name) => {
    const limit = limits[name];
    if (limit === undefined) return [];

    const used = amounts[name] - (renewed[name] ?? 0);
    const share = used / limit + TOLERANCE;
    return share >= WARNING_SHARE ? [{ name, used, limit, isUsedUp: share >= 1 }] : [];
  });
}
