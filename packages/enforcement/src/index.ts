export { type Amounts, type BudgetName, type BudgetUse, budgetsNearLimit, isTurnBudget } from "./budgets/limits.js";
export { budgetNote, budgetRefusal, describeBudgets } from "./budgets/wording.js";
export { changedSince, type Doubt, judgeClaims } from "./claims/judge.js";
export { claimsIn, leadsToCall } from "./claims/read.js";
export { conflictsAmongAnchors, conflictsWithAnchors } from "./contradiction/anchors.js";
export { type HeardInstructions, hearMessage, newHeardInstructions } from "./contradiction/index.js";
export { type Call, type Place, readToolUse, shellPlaceOf } from "./gate/call.js";
export { realPathOf } from "./gate/disk.js";
export { sweeps } from "./gate/git-sweeps.js";
export {
  judgeActiveTask,
  judgeAnchorRules,
  judgeAskRules,
  judgeDestruction,
  judgeOwnFiles,
  judgeRoles,
  type Situation,
} from "./gate/judge.js";
export { editsStyleFile } from "./gate/protection.js";
export { type Actor, type Grant, limitersOf, roleOf } from "./gate/roles.js";
export { matchesWildcard } from "./gate/wildcard.js";
export { type Expansion, expandCall } from "./indirection/expand.js";
export {
  CallWatch,
  Instructions,
  type Item,
  judgeCall,
  planPruning,
  readCall,
  type SeenCall,
} from "./opencode1-compat.js";
export { applyCuts, type ConversationItem, planCuts } from "./pruning/index.js";
export { branchOf } from "./rules/branches.js";
export { judgeCommitMessages, judgeSubject } from "./rules/commit-message.js";
export { coversContent, type ForbiddenLine, forbiddenLines, type TextChange } from "./rules/content.js";
export { deadPatternsOf } from "./rules/dead-patterns.js";
export { checkExamples } from "./rules/examples.js";
export { faultsOf } from "./rules/faults.js";
export { rulesInForce } from "./rules/in-force.js";
export { judgeInnerCalls } from "./rules/indirect.js";
export { commandMatch, exceptsCommand, pathMatch } from "./rules/matching.js";
export { judgeReads } from "./rules/reads/judge.js";
export { ResultFilter } from "./rules/reads/result-filter.js";
export { type Sweep, sweepOf } from "./rules/reads/sweep.js";
export { quoteOf, ruleRefusal } from "./rules/refusal.js";
export { judgeRequiredRuns, type ProvenRun, provenRuns, type RunRecord } from "./rules/required.js";
export { shownWrites } from "./rules/shown-writes.js";
export {
  type CompactionStreak,
  countCompaction,
  countEdit,
  countRequest,
  isCompactionLoop,
  MAX_COMPACTIONS_IN_A_ROW,
  newCompactionStreak,
} from "./runaways/compactions.js";
export { addPiece, newStreamedText, type StreamedText } from "./runaways/repetition.js";
export { findChecks } from "./runs/find.js";
export { outcomesOf } from "./runs/result.js";
export type { CheckOutcome, CheckRun } from "./runs/types.js";
export { removedPaths } from "./safety/files/index.js";
export { type FoundLoss, findLosses } from "./safety/find.js";
export { exitProvesSuccess } from "./shell/exit-status.js";
export { analyzeShell, type ShellAnalysis, type Step } from "./shell/index.js";
export {
  type CallHistory,
  type CallResult,
  type Finding,
  judgeRepetition,
  newCallHistory,
  noteCall,
  noteFor,
  noteLoopRefusal,
  noteResult,
  overloadOf,
  pathsIn,
  scoreOf,
  type WatchedCall,
} from "./signals/index.js";
export { findWeakenings } from "./weakening/compare.js";
export { bearsOnTests, outlineOf } from "./weakening/outline.js";
export type { Outline, OutlineChange, Weakening } from "./weakening/types.js";
export { describeWeakenings } from "./weakening/wording.js";
