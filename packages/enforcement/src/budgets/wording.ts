import { frame, Refusal } from "@idumb/core";
import { type BudgetName, type BudgetUse, isTurnBudget } from "./limits.js";

const number = (value: number, maximumFractionDigits: number): string =>
  value.toLocaleString("en-US", { maximumFractionDigits });

const AMOUNTS: Record<BudgetName, (used: number, limit: number) => string> = {
  turnMinutes: (used, limit) => `${number(used, 2)} of ${number(limit, 4)} minutes`,
  turnToolCalls: (used, limit) => `${number(used, 0)} of ${number(limit, 2)} tool calls`,
  sessionTokens: (used, limit) => `${number(used, 0)} of ${number(limit, 0)} tokens`,
  sessionCost: (used, limit) => `$${number(used, 4)} of $${number(limit, 6)}`,
};

/** A sentence for each budget, which names its setting. */
export function describeBudgets(budgets: readonly BudgetUse[]): string {
  const sentences = budgets.map(({ name, used, limit }) => {
    const subject = isTurnBudget(name) ? "turn" : "session";
    return `This ${subject} has used ${AMOUNTS[name](used, limit)} (budget.${name}).`;
  });

  return sentences.join(" ");
}

export function budgetNote(budgets: readonly BudgetUse[]): string {
  const advice =
    "At the limit, calls are refused and the turn ends. Wrap up now, and say what is done and what is left.";

  return frame("NOTE", `${describeBudgets(budgets)} ${advice}`);
}

/** The user reads this as well as the model. */
export function budgetRefusal(budgets: readonly BudgetUse[]): Refusal {
  const isOnlyTurn = budgets.every(({ name }) => isTurnBudget(name));
  const commands = budgets.map(({ name }) => `/idumb:config budget.${name} <n>`).join(" and ");
  const next = isOnlyTurn
    ? `A new message starts a new turn. For a longer one, run /idumb:allow, or raise the limit with ${commands}.`
    : `To go on in this session, run /idumb:allow, or raise the limit with ${commands}. Then send a message.`;

  return new Refusal("BUDGET_EXCEEDED", describeBudgets(budgets), next);
}
