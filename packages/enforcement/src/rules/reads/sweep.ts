import type { AnchoredRule, ToolUse } from "@idumb/core";
import type { Call, Place } from "../../gate/call.js";
import type { Situation } from "../../gate/judge.js";
import { exceptsAct } from "../matching.js";
import { withTemplateSteps } from "../templates.js";
import { judgeReads } from "./judge.js";
import { readRulesOf } from "./private-files.js";
import { readingOf } from "./readers.js";

/** A call that may pass over private files, with what is needed to take them out of its result. Plain data. */
export interface Sweep {
  rules: AnchoredRule[];
  place: Place;
  /** The names in the result start from one of these. */
  folders: string[];
  /** Some lines of the result may not say which file they are from. */
  omitsNames: boolean;
}

/** These can cut a file's name off its lines, or a diff's heading. */
const CUTTER = /^(cut|g?sed|g?awk|tr|tail|sort|e?grep|rg)$/;

/** Undefined too for a read that a rule refuses: if that runs, the user has allowed it. */
export function sweepOf(use: ToolUse, call: Call | undefined, situation: Situation): Sweep | undefined {
  if (use.kind !== "search" && use.kind !== "shell") return undefined;

  const { place, branch } = situation;
  const all = readRulesOf(situation.rules, branch);
  if (all.length === 0) return undefined;

  if (use.kind === "search") return { rules: all, place, folders: [place.cwd, place.root], omitsNames: false };

  const acts = (call?.acts ?? []).flatMap((act) => withTemplateSteps(act, place));
  const sweeping = acts.filter((act) => readingOf(act).isSweeping);
  const [first] = sweeping;
  if (!first || judgeReads(use, call, situation)) return undefined;

  const isCut = acts.slice(acts.indexOf(first) + 1).some(({ words: [program = ""] }) => CUTTER.test(program));
  return {
    rules: all.filter((rule) => !sweeping.every((act) => exceptsAct(rule, act, place))),
    place,
    folders: [...new Set([...sweeping.map(({ cwd }) => cwd ?? place.cwd), place.root])],
    omitsNames: isCut || sweeping.some((act) => readingOf(act).omitsNames),
  };
}
