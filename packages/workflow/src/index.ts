export { TaskBoard, type TaskChange } from "./board/index.js";
export { lostTasks } from "./board/uncommitted.js";
export { commitPaths, TaskLedger } from "./commit/index.js";
export { recordBaseline, recordSorries } from "./completion/baseline.js";
export { claimRefusal, statusClaimRefusal } from "./completion/claims.js";
export { type EarlierTask, judgeStatusEdit, type StatusEdit, statusEditsToJudge } from "./completion/edits.js";
export { judgeCompletion, recordCompletion } from "./completion/judge.js";
export type { CompletionVerdict } from "./completion/verdict.js";
export type { WorkflowContext } from "./context.js";
export { detectBuild, readBuildLog, runBuild } from "./errors/build/index.js";
export { taskForGroup } from "./errors/group-task.js";
export { groupLines, openGroupsOf } from "./errors/listing.js";
export { buildFaultOf, buildProject } from "./errors/project-build.js";
export {
  type BuildError,
  checkRefinements,
  ERRORS_PATH,
  type ErrorBook,
  type ErrorGroup,
  ErrorRegistry,
  openErrorsOf,
} from "./errors/registry/index.js";
export type { BuildReport, Diagnostic } from "./errors/report.js";
export { agentFor, languageKey, type Step, stepOfAgent } from "./languages.js";
export { committedSorries, findSorries, isLeanProject, newSorries } from "./lean/index.js";
export { mergeSharedFile, SHARED_FILES } from "./merge/index.js";
export { commitStep, type StepCommit } from "./steps/commit.js";
export { abandonStep, finishStep } from "./steps/finish.js";
export { prepareStep, startStep } from "./steps/prepare.js";
export { newReviewProgress, type ReviewProgress, reviewAnswer } from "./steps/review.js";
export { STEPS, type StepAnswer, type StepJob } from "./steps/table.js";
export { taskBeforeStep, undoStep } from "./steps/undo.js";
export {
  type Artifact,
  markerOf,
  type NewTask,
  type Phase,
  parsePlan,
  parseTodo,
  STATUSES,
  type Subtask,
  statusOf,
  type Task,
} from "./todo/index.js";
export { isFinished, isInProgress, phaseLine } from "./todo/progress.js";
