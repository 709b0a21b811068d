import { addTask, setTask } from "../actions/tasks/manage.js";
import { listTasks, showTask } from "../actions/tasks/show.js";
import type { Argument, Group } from "./spec.js";

const number: Argument = { name: "n", help: "The task's number", fits: /^#?\d+(\.\d+)?$/ };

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
      options: [
        { name: "epic", help: "Make it an epic" },
        { name: "parent", value: "n", help: "Under an epic it is a task, and under a task a subtask" },
        { name: "depends", value: "n", repeats: true, help: "Tasks that must be completed first" },
        { name: "priority", value: "level", help: "Such as high, medium or low" },
        { name: "language", value: "name", help: "The language that it is written in" },
        { name: "file", value: "path:line", help: "Where the work lies" },
        { name: "agent", value: "name", help: "Who is to do it" },
      ],
      run: (input, context) =>
        addTask(context, {
          title: input.text("title") ?? "",
          isEpic: input.has("epic"),
          parent: input.text("parent"),
          depends: input.list("depends"),
          priority: input.text("priority"),
          language: input.text("language"),
          file: input.text("file"),
          agent: input.text("agent"),
        }),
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
      args: [number],
      run: (input, context) => showTask(context, input.text("n") ?? ""),
    },
    {
      name: "task set",
      help: "Set a task's status in TODO.md, state.json and its plan",
      args: [number, { name: "status", help: "Such as in_progress, blocked or completed", text: true }],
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
  ],
};
