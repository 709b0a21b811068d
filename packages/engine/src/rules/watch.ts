// Before a call whose writes its words may not show: decides which rules to check afterwards, and keeps their files.

import { join } from "node:path";
import { type Call, exceptsCommand, rulesInForce } from "@idumb/enforcement";
import { trackerId } from "../calls/effects.js";
import type { Judgement } from "../calls/judgement.js";
import type { ToolCall } from "../calls/tool-call.js";
import { isEnforcing } from "../level.js";
import type { Runtime } from "../runtime.js";
import { commandOf } from "../safety/copy-words.js";
import { QUICK_COPY, storeOf } from "../safety/precaution.js";
import { isToolMade } from "../safety/precaution-files.js";
import type { OpenCall } from "../session-state.js";
import { isObjection } from "../verdict.js";
import { isContentRuled } from "./added-content.js";
import { isAboutFiles, protects } from "./breaches.js";
import type { RuleWatch } from "./watch-state.js";

const BRINGS_WORK =
  /^(git (pull|merge|rebase|cherry-pick|revert|switch|stash|submodule|worktree|clone)|gh pr checkout)( |$)/;

/** Undefined when nothing need be checked after this call, which is about to run. */
export function ruleWatchFor(
  { workspace }: Runtime,
  { use }: ToolCall,
  { call, facts, verdicts }: Judgement,
): RuleWatch | undefined {
  if (!call || !facts || call.acts.every(({ effect }) => effect === "reads")) return undefined;

  const { place } = facts;
  const all = rulesInForce(facts.rules, facts.branch).filter(isAboutFiles);
  if (all.length === 0) return undefined;

  // A call that runs despite an objection was let through by the user, unless objections are only recorded.
  const codes = verdicts.filter(isObjection).map(({ refusal }) => refusal.code);
  const isRuleLifted = codes.includes("ANCHOR_DENIED");
  const isApproved = codes.length > 0 && isEnforcing(workspace.settings);
  if (isRuleLifted && !isApproved) return undefined;

  // An editing tool has shown all that it writes.
  if (use.kind === "write" && !isRuleLifted) return undefined;

  const waived = all.filter((rule) => isRuleLifted || exceptsCommand(rule, call, place));
  const rules = all.filter((rule) => !waived.includes(rule));
  return { place, startedAt: Date.now(), rules, waived, isApproved, bringsWork: bringsWork(call) };
}

/** Call it once the tracker has begun. git has the files that are committed, so only the others are copied. */
export async function keepRuledFiles(runtime: Runtime, session: string, open: OpenCall): Promise<void> {
  const { ruleWatch: watch, use } = open;
  const before = watch && (await runtime.memory.tracker.uncommittedBefore(trackerId(session, open)));
  if (!watch || !before) return;

  const { rules, place } = watch;
  const isRuled = (path: string): boolean =>
    rules.some((rule) => protects(rule, path, place)) || (!isToolMade(path) && isContentRuled(rules, path, place));

  const store = storeOf(runtime);
  const paths = [...before.files.keys(), ...(before.hidden ?? [])].filter(isRuled);
  const keep = { paths: paths.map((path) => join(store.root, path)), commits: [] };

  const { head } = before;
  watch.earlier = { head, copy: undefined };
  watch.earlier.copy = (await store.save(keep, commandOf(use), { head, ...QUICK_COPY })).copy;
}

function bringsWork({ acts }: Call): boolean {
  return acts.some(({ effect, spellings }) => effect !== "reads" && spellings.some((one) => BRINGS_WORK.test(one)));
}
