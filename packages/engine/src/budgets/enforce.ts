import type { Refusal } from "@idumb/core";
import { type BudgetUse, budgetNote, budgetRefusal, describeBudgets, isTurnBudget } from "@idumb/enforcement";
import type { ToolCall } from "../calls/tool-call.js";
import { isEnforcing, isWaived } from "../level.js";
import { topOf } from "../lineage.js";
import type { Runtime } from "../runtime.js";
import { alone, isNews, offerPermit, tightBudgets } from "./allowance.js";
import { isAtWork } from "./state.js";
import { stopForBudget } from "./stop.js";
import { markWorking, turnOf } from "./turn.js";

/** Counts a call, or refuses it. The turn ends only before its next request, so calls beside this one can finish. */
export async function admitCall(runtime: Runtime, { session }: ToolCall): Promise<Refusal | undefined> {
  const top = await topOf(runtime, session);
  markWorking(runtime, top, session);

  return alone(runtime, top, async () => {
    const usedUp = await usedUpBudgets(runtime, top);
    const turn = turnOf(runtime, top);

    if (usedUp.length === 0) {
      turn.calls++;
      return undefined;
    }

    turn.hasRefused = true;
    await runtime.faults.attempt("/idumb:allow", () => offerPermit(runtime, top, usedUp));
    return budgetRefusal(usedUp);
  });
}

/** Ends a turn that cannot pay for this request, or has had a call refused. After its last call, it may still reply. */
export async function admitRequest(runtime: Runtime, session: string): Promise<void> {
  const top = await topOf(runtime, session);

  await endTurnIf(runtime, top, ({ name }) => !isTurnBudget(name) || turnOf(runtime, top).hasRefused);
}

/** Ends a turn whose minutes are over, whatever it is doing. */
export async function checkMinutes(runtime: Runtime, top: string): Promise<void> {
  await endTurnIf(runtime, top, ({ name }) => name === "turnMinutes");
}

/** Tells each agent, once, of a budget that is 80% used. The user hears it with the main agent. */
export async function budgetWarning(runtime: Runtime, session: string): Promise<string[]> {
  if (!isEnforcing(runtime.workspace.settings)) return [];
  const top = await topOf(runtime, session);

  return alone(runtime, top, async () => {
    const news = await newsFor(runtime, top, session, await tightBudgets(runtime, top));
    if (news.length === 0) return [];

    if (session === top) runtime.host.notify(describeBudgets(news), "warning");
    return [budgetNote(news)];
  });
}

async function endTurnIf(runtime: Runtime, top: string, endsTurn: (budget: BudgetUse) => boolean): Promise<void> {
  const usedUp = await alone(runtime, top, async () => {
    // What the user asks for between turns, such as a compaction, is never stopped.
    const turn = turnOf(runtime, top);
    if (!isAtWork(turn) || turn.isEnding) return undefined;

    const budgets = await usedUpBudgets(runtime, top);
    if (!budgets.some(endsTurn)) return undefined;

    // This keeps parallel subagents from each ending the turn.
    turn.isEnding = true;
    return budgets;
  });
  if (!usedUp) return;

  await runtime.faults.attempt("/idumb:allow", () => offerPermit(runtime, top, usedUp));
  await stopForBudget(runtime, top, budgetRefusal(usedUp));
}

/** The budgets that stop work. At a level that only records, there are none, and each is recorded once. */
async function usedUpBudgets(runtime: Runtime, top: string): Promise<BudgetUse[]> {
  const usedUp = (await tightBudgets(runtime, top)).filter(({ isUsedUp }) => isUsedUp);
  if (usedUp.length === 0 || isEnforcing(runtime.workspace.settings)) return usedUp;

  const news = await newsFor(runtime, top, "journal", usedUp);
  if (news.length > 0) await isWaived(runtime.workspace, budgetRefusal(news), top);
  return [];
}

async function newsFor(runtime: Runtime, top: string, listener: string, budgets: BudgetUse[]): Promise<BudgetUse[]> {
  const news: BudgetUse[] = [];

  for (const budget of budgets) {
    if (await isNews(runtime, top, listener, budget)) news.push(budget);
  }
  return news;
}
