import { adoptTasks, editTask, removeTask } from "../actions/tasks/edit.js";
import type { TaskRequest } from "../actions/tasks/manage.js";
import type { Argument, Command, Input, Option } from "./spec.js";

export const TASK_NUMBER: Argument = { name: "n", help: "The task's number", fits: /^#?\d+(\.\d+)?$/ };

/** The options that `task add` and `task edit` share. */
export const DETAIL_OPTIONS: Option[] = [
  { name: "description", value: "text", help: "What is to be done, in one line or several" },
  { name: "epic", help: "Make it an epic" },
  { name: "parent", value: "n", help: "Under an epic it is a task, and under a task a subtask" },
  { name: "depends", value: "n", repeats: true, help: "Tasks that must be completed first" },
  { name: "priority", value: "level", help: "Such as high, medium or low" },
  { name: "language", value: "name", help: "The language that it is written in" },
  { name: "file", value: "path:line", help: "Where the work lies" },
  { name: "agent", value: "name", help: "Who is to do it" },
];

export function detailsIn(input: Input): Omit<TaskRequest, "title" | "depends"> {
  return {
    description: input.text("description"),
    isEpic: input.has("epic") || undefined,
    parent: input.text("parent"),
    priority: input.text("priority"),
    language: input.text("language"),
    file: input.text("file"),
    agent: input.text("agent"),
  };
}

export const editingCommands: Command[] = [
  {
    name: "task edit",
    help: "Change a task's details. An empty value takes one away",
    args: [TASK_NUMBER],
    options: [
      { name: "title", value: "text", help: "At most 300 characters" },
      ...DETAIL_OPTIONS.map((option) =>
        option.name === "parent" ? { ...option, help: "The epic to move it under" } : option,
      ),
      { name: "not-epic", help: "Make an epic a plain task" },
    ],
    run: (input, context) =>
      editTask(context, input.text("n") ?? "", {
        ...detailsIn(input),
        ...(input.has("not-epic") && { isEpic: false }),
        title: input.text("title"),
        depends: input.has("depends") ? input.list("depends") : undefined,
      }),
  },
  {
    name: "task remove",
    help: "Remove a task with its subtasks, or one subtask",
    args: [TASK_NUMBER],
    options: [{ name: "force", help: "Also if other tasks link to it. They stay, without that link" }],
    run: (input, context) => removeTask(context, input.text("n") ?? "", input.has("force")),
  },
  {
    name: "task adopt",
    help: "Make tasks of the plain checkboxes in TODO.md and in spec-kit's tasks.md",
    args: [{ name: "file", help: "Only those of this file", optional: true, fits: /\.(md|markdown|txt)$/i }],
    run: (input, context) => adoptTasks(context, input.text("file")),
  },
];
