// After a call: finds the rules that its changes broke, and has the agent's own put back.

import { decodeText, type FileChange, headMovesSince, type Refusal } from "@idumb/core";
import type { ToolCall } from "../calls/tool-call.js";
import { isWaived } from "../level.js";
import { applyPermits, noteStopped } from "../permits/apply.js";
import { announce, type Runtime } from "../runtime.js";
import { storeOf } from "../safety/precaution.js";
import { isLikelyOutput } from "../safety/precaution-files.js";
import type { OpenCall } from "../session-state.js";
import { isObjection, type Objection } from "../verdict.js";
import { AcceptedContents } from "./accepted.js";
import { isContentRuled } from "./added-content.js";
import { type Breach, findBreaches, protects } from "./breaches.js";
import { NOTHING_UNDONE, undoChanges } from "./undo.js";
import type { RuleWatch } from "./watch-state.js";
import { brokenRules } from "./wording.js";

const ABSENT = "absent";

export interface RuleReview {
  /** What the agent is told. */
  refusal?: Refusal;
  /** The files that are again as they were before the call. */
  restored: string[];
}

/** With `hasRun` false the call may never have begun, so that nothing is the agent's for certain. */
export async function reviewRules(
  runtime: Runtime,
  session: string,
  open: OpenCall,
  changes: readonly FileChange[],
  hasRun: boolean,
): Promise<RuleReview> {
  const watch = open.ruleWatch;
  if (!watch) return { restored: [] };

  try {
    const call = { session, id: open.id, agent: open.agent, use: open.use };
    const judged = changes.map((change) => ({ ...change, isCertain: change.isCertain && hasRun }));

    return changes.length > 0 ? await review(runtime, call, watch, judged) : { restored: [] };
  } finally {
    if (watch.earlier?.copy) await storeOf(runtime).remove(watch.earlier.copy);
  }
}

async function review(runtime: Runtime, call: ToolCall, watch: RuleWatch, changes: FileChange[]): Promise<RuleReview> {
  const { workspace } = runtime;
  const { session, agent } = call;
  const { waived, place } = watch;

  const accepted = new AcceptedContents(workspace);
  const accept = (isWanted: (path: string) => boolean): Promise<void> =>
    accepted.add(
      "allowed",
      changes.filter(({ path }) => isWanted(path)).map(({ path, after }) => [path, after]),
    );

  const breaches = await breachesAmong(runtime, watch, changes);
  const broken = new Set(breaches.map(({ path }) => path));

  const isWaivedFor = (path: string): boolean =>
    waived.some((rule) => protects(rule, path, place)) || isContentRuled(waived, path, place);
  await accept((path) => isWaivedFor(path) && !broken.has(path));
  if (breaches.length === 0) return { restored: [] };

  const found: Objection = { kind: "deny", refusal: brokenRules(breaches, NOTHING_UNDONE) };
  if (await isWaived(workspace, found.refusal, session, agent)) return { restored: [] };

  const isPermitted = !(await applyPermits(runtime, call, [found])).some(isObjection);
  if (isPermitted) {
    await accept((path) => broken.has(path));
    return { restored: [] };
  }

  // Beside a merge or a stash, even a brief call's changes need not be its own.
  const mayUndo = !watch.isApproved && !watch.bringsWork;
  const own = changes.filter(({ path, isCertain }) => mayUndo && isCertain && broken.has(path));
  const undone = await undoChanges(runtime, call, watch, own, changes);

  // A call that began meanwhile sees the putting back as a change, and must not undo that.
  const restored = new Set(undone.restored);
  await accepted.add(
    "putBack",
    own.filter(({ path }) => restored.has(path)).map(({ path, before }) => [path, before]),
  );

  const refusal = brokenRules(breaches, undone);
  await announce(runtime, refusal, session, agent);
  if (restored.size > 0) await noteStopped(runtime, call, [found]);

  return { refusal, restored: undone.restored };
}

async function breachesAmong(runtime: Runtime, watch: RuleWatch, changes: readonly FileChange[]): Promise<Breach[]> {
  const { workspace, faults } = runtime;
  const { rules, place, startedAt, bringsWork } = watch;
  const { copy, head } = watch.earlier ?? {};

  // A build rewrites its output all the time, and a rule that protects that is about edits by hand.
  const isExpected = ({ path, isCertain, before, wasDirty }: FileChange): boolean =>
    !isCertain && (bringsWork || (isLikelyOutput(path) && (wasDirty || before === ABSENT)));
  const isRuled = ({ path }: FileChange): boolean =>
    rules.some((rule) => protects(rule, path, place)) || isContentRuled(rules, path, place);

  const ruled = changes.filter((change) => isRuled(change) && !isExpected(change));
  if (ruled.length === 0) return [];

  // A call also sees what was written beside it, by another call or by iDumb.
  const accepted = new AcceptedContents(workspace);
  const beside = [await accepted.read("allowed", startedAt), await accepted.read("putBack", startedAt)];
  const isAccepted = ({ path, after }: FileChange): boolean => beside.some((contents) => contents.get(path) === after);

  const { brought, committed: inCommits } = await headMovesSince(place.root, head);
  const suspects = ruled.filter((change) => !brought.has(change.path) && !isAccepted(change));
  const byPath = new Map(suspects.map((change) => [change.path, change]));

  const before = async (path: string, committed: string | undefined): Promise<string | undefined> => {
    const change = byPath.get(path);
    if (change?.before === ABSENT) return "";
    if (!change?.wasDirty) return committed;

    const saved = copy && (await storeOf(runtime).contentOf(copy, path));
    return saved && decodeText(saved);
  };
  const setting = { place, head, before, onProblem: (message: string) => faults.warn(message) };

  const breaches = await findBreaches(rules, [...byPath.keys()], setting);
  return breaches.map((breach) => ({ ...breach, isCommitted: inCommits.has(breach.path) }));
}
