import { type Anchor, excerpt, Refusal, type Settings } from "@idumb/core";
import type { Act, Call } from "./call.js";
import { judgeLimits } from "./limits.js";
import { judgeProtection, type Protection } from "./protection.js";
import { type Actor, limitersOf } from "./roles.js";
import { judgeRules } from "./rules.js";

/** Planning comes before there is a task. */
const HOST_PLAN = /opencode\/plans\/[^/]+\.md$/;

export interface Situation extends Protection {
  /** The caller, then the agents above it. */
  chain: readonly Actor[];
  /** The anchors that carry deny patterns. */
  rules: readonly Anchor[];
  settings: Settings;
  /** No task is in progress. It matters only to a coordinator, and at the `strict` level. */
  lacksTask?: boolean;
}

/** Why a call must not run, if there is a reason. At the `observe` level, the caller only records it. */
export function judgeCall(call: Call, situation: Situation): Refusal | undefined {
  const { chain, rules, settings, place } = situation;
  return (
    judgeRules(call, rules, place) ??
    first(call.acts, (act) => judgeProtection(act, situation)) ??
    first(limitersOf(chain), (limiter) => judgeLimits(call, limiter, chain[0] as Actor, settings, place)) ??
    (settings.governance.level === "strict" ? judgeDestruction(call) : undefined) ??
    judgeTask(call, situation)
  );
}

function judgeDestruction({ acts }: Call): Refusal | undefined {
  const act = acts.find(({ kind }) => kind === "destructive");
  if (!act) return undefined;
  return new Refusal(
    "DESTRUCTIVE_COMMAND",
    `\`${excerpt(act.words.join(" "), 120)}\` discards work for good, and governance.level is strict.`,
    "Take a step that can be undone, such as git stash or removing single files, or ask the user to run it.",
  );
}

function judgeTask({ tool, acts }: Call, { lacksTask, chain, settings }: Situation): Refusal | undefined {
  const isStrict = settings.governance.level === "strict";
  const isWrite = ({ effect, kind, writes }: Act): boolean =>
    kind === "inline" ||
    (effect === "writes" && !(writes.length > 0 && writes.every(({ real }) => HOST_PLAN.test(real))));
  const needsTask = tool === "task" ? isStrict || chain[0]?.role === "coordinator" : isStrict && acts.some(isWrite);
  if (!lacksTask || !needsTask) return undefined;
  const mayStartOne = limitersOf(chain).every(({ role }) => role === "coordinator");
  return new Refusal(
    "NO_ACTIVE_TASK",
    `${chain[0]?.agent} cannot ${tool === "task" ? "delegate" : "write"} while no task is in progress.`,
    mayStartOne
      ? 'Start one with idumb_todo: {action: "add", title} if needed, then {action: "set", number, status: "in_progress"}.'
      : "Go on by reading, or ask the user to start one with /task.",
  );
}

function first<T>(items: readonly T[], judge: (item: T) => Refusal | undefined): Refusal | undefined {
  for (const item of items) {
    const refusal = judge(item);
    if (refusal) return refusal;
  }
  return undefined;
}
