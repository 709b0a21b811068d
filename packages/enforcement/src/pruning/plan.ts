import type { Cut, ToolUse } from "@idumb/core";
import type { ConversationItem, Span } from "./item.js";
import { LARGE, reasonsToCut } from "./reasons.js";
import { applyCuts, gapsIn, notesIn } from "./spans.js";
import { stubFor } from "./stub.js";

const KEPT_TOOLS: readonly string[] = ["idumb_anchor", "idumb_todo"];
const KEPT_STEPS = 3;
/** Each batch costs the provider's cache, so a small one is not worth making. */
const MIN_SAVING = 10_000;
const MIN_SHARE = 0.1;

/** A subagent's answer cannot be had again, and instructions must stay in sight. */
function isKept(use: ToolUse): boolean {
  const holdsInstructions = use.kind === "other" && use.holdsInstructions === true;
  return holdsInstructions || use.kind === "delegate" || KEPT_TOOLS.includes(use.tool);
}

function sizeOf(spans: readonly Span[]): number {
  return spans.reduce((sum, { start, end }) => sum + end - start, 0);
}

function cutsOf(item: ConversationItem, spans: readonly Span[], reason: string): Cut[] {
  return spans
    .map(({ start, end }) => ({ id: item.id, start, end, stub: stubFor(item, end - start, reason) }))
    .filter(({ start, end, stub }) => stub.length < end - start);
}

/** The new cuts of one batch, or none if it would save little. `items` is oldest first. */
export function planCuts(items: readonly ConversationItem[], made: readonly Cut[], currentTurn: number): Cut[] {
  const tools = items.filter((item) => item.kind === "tool");
  const latestSteps = [...new Set(tools.map(({ step }) => step))].slice(-KEPT_STEPS);
  const reasons = reasonsToCut(tools);
  const madeIn = new Map<string, Cut[]>(items.map(({ id }) => [id, []]));
  for (const cut of made) madeIn.get(cut.id)?.push(cut);

  const cuts = items.flatMap((item): Cut[] => {
    const taken = madeIn.get(item.id) ?? [];
    const whole = { start: 0, end: item.text.length };
    if (item.kind === "user") {
      if (item.turn >= currentTurn - 1 || sizeOf(item.pasted) < LARGE) return [];
      return cutsOf(item, gapsIn(whole, [...gapsIn(whole, item.pasted), ...taken]), "old and large");
    }
    const reason = reasons.get(item);
    const isLatest = latestSteps.includes(item.step) && item.turn >= currentTurn - 2;
    if (reason === undefined || isLatest || isKept(item.use)) return [];
    return cutsOf(item, gapsIn(whole, [...notesIn(item.text), ...taken]), reason);
  });

  const saving = cuts.reduce((sum, { start, end, stub }) => sum + end - start - stub.length, 0);
  const left = items.reduce((sum, { id, text }) => sum + applyCuts(text, madeIn.get(id) ?? []).length, 0);
  return saving < Math.max(MIN_SAVING, left * MIN_SHARE) ? [] : cuts;
}
