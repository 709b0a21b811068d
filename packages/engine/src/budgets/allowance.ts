// Holds what a session has used against the settings, and against what the user has allowed.

import type { Store } from "@idumb/core";
import { type Amounts, type BudgetName, type BudgetUse, budgetsNearLimit, isTurnBudget } from "@idumb/enforcement";
import * as z from "zod";
import { inTurn } from "../memory.js";
import { type Permit, PermitBook } from "../permits/book.js";
import { journal, type Runtime } from "../runtime.js";
import { turnOf } from "./turn.js";
import { spendingOf } from "./usage.js";

/** As in `TurnBudget`, for the budgets that last a whole session. */
const storedSchema = z.looseObject({ renewed: z.record(z.string(), z.number()), said: z.array(z.string()) });

/** The budgets that are 80% used or more, without those that the user has lifted. */
export async function tightBudgets(runtime: Runtime, top: string): Promise<BudgetUse[]> {
  const limits = runtime.workspace.settings.budget;
  const needsSpending = limits.sessionTokens !== undefined || limits.sessionCost !== undefined;
  const { tokens, cost } = needsSpending ? await spendingOf(runtime, top) : { tokens: 0, cost: 0 };

  const turn = turnOf(runtime, top);
  const amounts: Amounts = {
    turnMinutes: turn.workedMs / 60_000,
    turnToolCalls: turn.calls,
    sessionTokens: tokens,
    sessionCost: cost,
  };
  // Most calls end here, with no file read.
  if (budgetsNearLimit(limits, amounts, turn.renewed).length === 0) return [];

  const { renewed } = await storeOf(runtime, top).read();
  const near = budgetsNearLimit(limits, amounts, { ...renewed, ...turn.renewed });
  return near.length > 0 ? withoutAllowed(runtime, top, near, amounts) : [];
}

/** Lets `/idumb:allow` lift these budgets. */
export function offerPermit(runtime: Runtime, top: string, budgets: readonly BudgetUse[]): Promise<void> {
  const settings = budgets.map(({ name }) => `budget.${name}`);

  return new PermitBook(runtime.workspace).noteStopped({
    key: settings.join(" "),
    label: `going past ${settings.join(" and ")}`,
    session: top,
    codes: ["BUDGET_EXCEEDED"],
  });
}

/** Whether this is the first time that `listener` hears of a budget. A limit that was raised or renewed is news again. */
export async function isNews(runtime: Runtime, top: string, listener: string, budget: BudgetUse): Promise<boolean> {
  const { name, limit } = budget;
  const key = `${name} ${limit} ${listener}`;

  if (isTurnBudget(name)) {
    const { said } = turnOf(runtime, top);
    if (said.includes(key)) return false;

    said.push(key);
    return true;
  }

  const store = storeOf(runtime, top);
  if ((await store.read()).said.includes(key)) return false;

  await store.update((file) => ({ ...file, said: [...file.said, key] }));
  return true;
}

/** Runs `work` apart from all other work on the session's budgets, so that parallel calls cannot share the last one. */
export function alone<T>(runtime: Runtime, top: string, work: () => Promise<T>): Promise<T> {
  return inTurn(runtime.memory, `budgets ${top}`, work);
}

/** A permit for once is spent when its budget runs out, and gives the same amount again. The others lift the limit. */
async function withoutAllowed(
  runtime: Runtime,
  top: string,
  budgets: readonly BudgetUse[],
  amounts: Amounts,
): Promise<BudgetUse[]> {
  const book = new PermitBook(runtime.workspace);
  const permits = await book.list(top);
  const covers = ({ key }: Permit, { name }: BudgetUse): boolean => key.split(" ").includes(`budget.${name}`);

  for (const permit of permits) {
    const covered = budgets.filter((budget) => covers(permit, budget));
    if (permit.scope !== "once" || !covered.some(({ isUsedUp }) => isUsedUp)) continue;

    for (const { name } of covered) await renew(runtime, top, name, amounts[name]);
    await book.remove(permit.id);
    await journal(runtime, top, { type: "allowed", message: permit.label });
  }

  return budgets.filter((budget) => !permits.some((permit) => covers(permit, budget)));
}

async function renew(runtime: Runtime, top: string, name: BudgetName, used: number): Promise<void> {
  const isOfOthers = (key: string): boolean => !key.startsWith(`${name} `);

  if (isTurnBudget(name)) {
    const turn = turnOf(runtime, top);
    turn.renewed[name] = used;
    turn.said = turn.said.filter(isOfOthers);
    return;
  }

  await storeOf(runtime, top).update((file) => ({
    ...file,
    renewed: { ...file.renewed, [name]: used },
    said: file.said.filter(isOfOthers),
  }));
}

function storeOf({ workspace }: Runtime, top: string): Store<z.infer<typeof storedSchema>> {
  return workspace.storage.store(`.idumb/sessions/${top}/budget.json`, {
    version: 1,
    schema: storedSchema,
    empty: () => ({ renewed: {}, said: [] }),
  });
}
