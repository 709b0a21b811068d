export { TaskBoard, type TaskChange } from "./board/index.js";
export { commitPaths, TaskLedger } from "./commit/index.js";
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
