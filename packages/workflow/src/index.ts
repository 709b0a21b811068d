export { TaskBoard, type TaskChange } from "./board/index.js";
export { commitPaths, TaskLedger } from "./commit/index.js";
export { detectBuild, readBuildLog, runBuild } from "./errors/build/index.js";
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
