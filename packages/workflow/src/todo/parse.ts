import { artifactsIn } from "./artifacts.js";
import { dependenciesIn, dependenciesOn, holdsDependencies } from "./dependencies.js";
import { readDescription } from "./description.js";
import { scan } from "./lines.js";
import { readPlace } from "./pointer.js";
import { type Section, sectionsIn } from "./sections.js";
import { statusOf } from "./status.js";
import { subtasksIn } from "./subtasks.js";
import { collapse, unescapeText } from "./text.js";
import type { Task } from "./types.js";

/** In file order. `folder` is TODO.md's folder, relative to the root. */
export function parseTodo(text: string, folder: string): Task[] {
  // Most projects have no TODO.md, and need not load the Markdown lexer.
  if (text === "") return [];
  return sectionsIn(scan(text)).map((section) => taskOf(section, folder));
}

function taskOf(section: Section, folder: string): Task {
  const values = new Map<string, string>();
  for (const { key, value } of section.fields) if (!values.has(key)) values.set(key, unescapeText(value.trim()));

  const description = readDescription(section);
  if (description && !values.get("description")) values.set("description", collapse(description));

  const text = section.lines.map((line) => line.text + line.end).join("");
  return {
    number: section.number,
    level: /^\W*epic\b/i.test(values.get("type") ?? "") ? "epic" : "task",
    title: unescapeText(section.title),
    description,
    status: statusOf(section.status.value),
    priority: values.get("priority") || undefined,
    language: values.get("language") || undefined,
    parent: dependenciesIn((values.get("parent") ?? "").replace(/^epic\b/i, "task"))[0],
    ...readPlace(values.get("file") ?? ""),
    agent: values.get("agent")?.replace(/^@/, "") || undefined,
    dependencies: dependenciesOf(section),
    subtasks: subtasksIn(section).map(({ subtask }) => subtask),
    artifacts: artifactsIn(section.fields, folder),
    fields: Object.fromEntries(values),
    text: text.trimEnd(),
    sourceLine: section.heading.index + 1,
  };
}

function dependenciesOf({ fields }: Section): number[] {
  const field = fields.find(holdsDependencies);
  if (!field) return [];
  return [...new Set([...dependenciesIn(field.value), ...field.children.flatMap(dependenciesOn)])];
}
