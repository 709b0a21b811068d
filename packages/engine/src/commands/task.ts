import { addTask, setTask } from "../actions/tasks/manage.js";
import { listTasks, showTask } from "../actions/tasks/show.js";
import type { Group } from "./spec.js";
import { DETAIL_OPTIONS, detailsIn, editingCommands, TASK_NUMBER } from "./task-details.js";

export const taskGroup: Group = {
  name: "task",
  help: "Add, list and update the tasks in TODO.md",
  slash: "alias",
  commands: [
    {
      name: "task add",
      help: "Add an epic, a task or a subtask",
      fallback: "text",
      args: [{ name: "title", help: "At most 300 characters", text: true }],
      options: DETAIL_OPTIONS,
      run: (input, context) =>
        addTask(context, { ...detailsIn(input), title: input.text("title") ?? "", depends: input.list("depends") }),
    },
    {
      name: "task list",
      help: "List the tasks",
      fallback: "empty",
      options: [{ name: "ready", help: "Only those that can start now" }],
      run: (input, context) => listTasks(context, input.has("ready")),
    },
    {
      name: "task show",
      help: "Show one task",
      args: [TASK_NUMBER],
      run: (input, context) => showTask(context, input.text("n") ?? ""),
    },
    {
      name: "task set",
      help: "Set a task's status in TODO.md, state.json and its plan",
      args: [TASK_NUMBER, { name: "status", help: "Such as in_progress, blocked or completed", text: true }],
      options: [
        { name: "reason", value: "text", help: "Why it is blocked or abandoned" },
        { name: "depends", value: "n", repeats: true, help: "Replaces its dependencies" },
      ],
      run: (input, context) =>
        setTask(context, input.text("n") ?? "", input.text("status") ?? "", {
          reason: input.text("reason"),
          depends: input.list("depends"),
        }),
    },
    ...editingCommands,
  ],
};
