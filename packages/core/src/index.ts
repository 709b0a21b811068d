export { headMovesSince } from "./changes/arrivals.js";
export { Authorship, type Version } from "./changes/authorship.js";
export { ABSENT, fingerprintOf, UNKNOWN } from "./changes/fingerprint.js";
export { ChangeLedger, changeLedgerSchema } from "./changes/ledger.js";
export { innerRepositoryOf } from "./changes/paths.js";
export { type RecordedCall, type RecordedChange, SessionChanges } from "./changes/session-record.js";
export { isSourceFile } from "./changes/source-files.js";
export { ChangeTracker, type FileChange, type TrackedCall } from "./changes/tracker.js";
export { treeStateOf } from "./changes/tree-state.js";
export { detectCheck } from "./checks/detect.js";
export { failedAssertion } from "./checks/failure-finder.js";
export { membersOf as workspaceMembers } from "./checks/javascript.js";
export { type CheckPlan, checkPlanSchema, filesOfPlan, planCheck, runCheckPlan } from "./checks/plan.js";
export { type CheckResult, runCheck } from "./checks/run.js";
export { type RecordedCheck, SessionChecks } from "./checks/session-record.js";
export { type Keep, type KeptCommit, mergeKeeps } from "./copies/keep.js";
export { whyTooLarge } from "./copies/limits.js";
export { type Earlier, putBack } from "./copies/put-back.js";
export { type Restored, restoreCopy } from "./copies/restore.js";
export { type Copy, narrowed as narrowCopy, pathsOf as pathsOfCopy } from "./copies/schema.js";
export { CopyStore } from "./copies/store.js";
export { type ErrorKind, errnoOf, IdumbError, messageOf } from "./errors.js";
export { splitFrontMatter } from "./front-matter.js";
export { runGit } from "./git.js";
export { isJsonObject, type JsonObject } from "./json.js";
export { appendItem, endOf, removeItem, splice } from "./jsonc-items.js";
export { escapeMarkers, frame, marker, stripMarkers } from "./markers.js";
export { nearest } from "./nearest.js";
export { isWithin, repositoryAround } from "./paths.js";
export { matchesPattern, patternProblem, searchLines } from "./patterns.js";
export { personalFolder } from "./personal.js";
export { type RunOptions, type RunResult, runProgram, runShell } from "./process/run.js";
export { isRunning, statusOf as processStatusOf } from "./process/status.js";
export { CODES, type Code, Refusal } from "./refusal.js";
export { findRoot } from "./root.js";
export { type AnchoredRule, rulesOf, type StoredRules, storedFormOf } from "./rules.js";
export {
  ANCHOR_TYPES,
  type Anchor,
  type AnchorType,
  anchorId,
  anchorSchema,
  PRIORITIES,
  type Priority,
} from "./schemas/anchor.js";
export { type Delegation, delegationSchema } from "./schemas/delegation.js";
export { exportSchema, type SessionExport } from "./schemas/export.js";
export { type JournalEntry, journalEntrySchema } from "./schemas/journal.js";
export { type Receipt, receiptSchema, type Warning } from "./schemas/receipt.js";
export {
  describeIssue,
  type Staleness,
  type Stamped,
  stalenessOf,
  stampsAt,
  touchedAt,
} from "./schemas/record.js";
export { type Rule, ruleSchema, unknownKeysOf } from "./schemas/rule.js";
export type { Addition, Checkpoint, Cut, FrozenBlock, SentAnchor, SessionRecord } from "./schemas/session.js";
export { type Signal, signalSchema } from "./schemas/signal.js";
export { type State, stateSchema } from "./schemas/state.js";
export { type Todo, todoSchema } from "./schemas/todo.js";
export { applyMasks, maskFor, masksIn, removeMasks, type SecretSpan } from "./secrets/masks.js";
export { ProjectSecrets } from "./secrets/project-secrets.js";
export { maskSecrets } from "./secrets.js";
export { SessionCache } from "./session-cache.js";
export type { SettingEntry, SettingsScope } from "./settings/layers.js";
export { parseSettings } from "./settings/parse.js";
export { type Role, type Settings, settingsJsonSchema, settingsSchema } from "./settings/schema.js";
export * from "./storage/index.js";
export { decodeText, digest, excerpt, plural } from "./text.js";
export type { FileWrite, Shell, ToolUse } from "./tool-use.js";
export { SessionUsage, sumUsage, tokensIn, type Usage } from "./usage/session-record.js";
export { Workspace } from "./workspace.js";
