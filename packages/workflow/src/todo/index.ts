export { addTask } from "./add.js";
export { editTask } from "./edit.js";
export { parseTodo } from "./parse.js";
export { markPhases, markPlan, parsePlan } from "./plan.js";
export { highestNumber, notFound } from "./sections.js";
export { markerOf, statusOf } from "./status.js";
export { addSubtask, setSubtask } from "./subtasks.js";
export type { Artifact, NewTask, Phase, Subtask, Task } from "./types.js";
export { STATUSES } from "./types.js";
