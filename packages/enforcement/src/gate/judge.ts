import { type Anchor, excerpt, Refusal, type Settings } from "@idumb/core";
import type { Act, Call } from "./call.js";
import { judgeLimits } from "./limits.js";
import { canUse, isRestricted, type Means, REPORT } from "./next-steps.js";
import { judgeProtection, type Protection } from "./protection.js";
import { limitersOf } from "./roles.js";
import { askRules, judgeRules } from "./rules.js";

/** Planning comes before there is a task. */
const HOST_PLAN = /opencode\/plans?\/[^/]+\.md$/;

/** All that the gate's judges know besides the call. */
export interface Situation extends Protection, Means {
  /** The anchors that are enforced. */
  rules: readonly Anchor[];
  /** The branch on which the call does its work. It is looked up only when a rule names one. */
  branch?: string | undefined;
  settings: Settings;
  /** No task is in progress. It matters only to a coordinator, and at the `strict` level. */
  lacksTask?: boolean;
}

/** Refuses a command or a write that one of the user's anchors denies. */
export function judgeAnchorRules(call: Call, { rules, place }: Situation): Refusal | undefined {
  return judgeRules(call, rules, place);
}

/** The question to put to the user about a command or a write that one of their rules asks about. */
export function judgeAskRules(call: Call, { rules, place }: Situation): Refusal | undefined {
  return askRules(call, rules, place);
}

/** Refuses a call that would switch iDumb off through its files or its CLI. */
export function judgeOwnFiles(call: Call, situation: Situation): Refusal | undefined {
  return firstRefusal(call.acts, (act) => judgeProtection(act, situation));
}

/** Refuses a call that the caller's role forbids, or the role of an agent above it. */
export function judgeRoles(call: Call, situation: Situation): Refusal | undefined {
  return firstRefusal(limitersOf(situation.chain), (limiter) => judgeLimits(call, limiter, situation));
}

/** At the `strict` level, refuses a command that discards work for good. With `allowsRemovals`, `rm` is let through. */
export function judgeDestruction({ acts }: Call, situation: Situation, allowsRemovals = false): Refusal | undefined {
  if (situation.settings.governance.level !== "strict") return undefined;

  const isExcused = ({ words: [program] }: Act): boolean =>
    allowsRemovals && (program === "rm" || program === "rimraf");
  const act = acts.find((candidate) => candidate.kind === "destructive" && !isExcused(candidate));
  if (!act) return undefined;

  return new Refusal(
    "DESTRUCTIVE_COMMAND",
    `\`${excerpt(act.words.join(" "), 120)}\` discards work for good, and governance.level is strict.`,
    isRestricted(situation)
      ? REPORT
      : "Take a step that can be undone, such as git stash or removing single files, or ask the user to run it.",
  );
}

/** While no task is in progress, refuses a coordinator's delegations, and at the `strict` level anyone's, and writes. */
export function judgeActiveTask(call: Call, situation: Situation): Refusal | undefined {
  const { lacksTask, chain, settings } = situation;
  if (!lacksTask) return undefined;

  const [caller] = chain;
  const isStrict = settings.governance.level === "strict";
  const needsTask = call.isDelegation ? isStrict || caller?.role === "coordinator" : isStrict && call.acts.some(isWork);
  if (!needsTask) return undefined;

  return new Refusal(
    "NO_ACTIVE_TASK",
    `${caller?.agent} cannot ${call.isDelegation ? "delegate" : "write"} while no task is in progress.`,
    canUse("idumb_todo", situation)
      ? 'Start one with idumb_todo: {action: "add", title} if needed, then {action: "set", number, status: "in_progress"}.'
      : "Go on by reading, or ask the user to start one with /task.",
  );
}

/** Whether an act could write anything other than a plan. */
function isWork({ effect, kind, writes }: Act): boolean {
  if (kind === "inline") return effect !== "reads";

  const writesOnlyPlans = writes.length > 0 && writes.every(({ real }) => HOST_PLAN.test(real));
  return effect === "writes" && !writesOnlyPlans;
}

function firstRefusal<T>(items: readonly T[], judge: (item: T) => Refusal | undefined): Refusal | undefined {
  for (const item of items) {
    const refusal = judge(item);
    if (refusal) return refusal;
  }
  return undefined;
}
