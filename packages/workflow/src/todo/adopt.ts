import { excerpt } from "@idumb/core";
import { type ChecklistItem, checkboxOn, indentWidth } from "./checkboxes.js";
import { quotedDescription } from "./description.js";
import { fieldLine } from "./fields.js";
import { isBlank, isRule, type Line, type Source } from "./lines.js";
import { Patch } from "./patch.js";
import { END_OF_TASK, endsTask } from "./sections.js";
import { collapse, MAX_TITLE } from "./text.js";

/** spec-kit begins each item with an id, and names others as in "(depends on T012, T013)". */
const ID = /^\W{0,3}(T\d{3,4}[a-z]?)\b/;
const DEPENDS = /\bdepends on:? ((?:T\d{3,4}[a-z]?(?:, and |, ?| and )?)+)/i;

/** The Markdown of each item as a task. `numbers` has one for each, and `origin` names a file other than TODO.md. */
export function asTasks(items: readonly ChecklistItem[], numbers: readonly number[], origin?: string): string[][] {
  const numbersById = new Map<string, number>();

  return items.map((item, position) => {
    const number = numbers[position] ?? 0;

    // Only earlier items are linked, so there can be no cycle.
    const named = DEPENDS.exec(collapse(item.text))?.[1]?.match(/T\d+[a-z]?/g) ?? [];
    const dependencies = named.flatMap((id) => numbersById.get(id) ?? []);
    const id = ID.exec(item.text)?.[1];
    if (id) numbersById.set(id, number);

    const fields = [fieldLine("- ", "Status", item.isTicked ? "[COMPLETED]" : "[NOT STARTED]")];
    if (dependencies.length > 0) fields.push(fieldLine("- ", "Dependencies", dependencies.join(", ")));
    if (origin) fields.push(fieldLine("- ", "Source", origin));

    return taskLines(item, number, fields);
  });
}

/** Puts each task where its item was. Headings and notes stay as they are. */
export function replaceItems(source: Source, items: readonly ChecklistItem[], tasks: readonly string[][]): string {
  const patch = new Patch(source);
  const starts = new Set(items.map(({ line }) => line));

  for (const [position, { line, body }] of items.entries()) {
    const lines = [...(tasks[position] ?? [])];
    const end = body.at(-1) ?? line;

    const above = source.lines[line.index - 1];
    if (above && !isBlank(above)) lines.unshift("");

    if (hasNotesAfter(source, end, starts)) lines.push("", END_OF_TASK);
    const below = source.lines[end.index + 1];
    if (below && !isBlank(below) && !starts.has(below)) lines.push("");

    for (const old of [line, ...body]) patch.replace(old, undefined);
    patch.addAfter(line, lines);
  }
  return patch.toString();
}

/** A task runs up to the next heading, so it would take in a note below it, and lose it when it is removed. */
function hasNotesAfter({ lines }: Source, end: Line, starts: ReadonlySet<Line>): boolean {
  for (let index = end.index + 1; index < lines.length; index++) {
    const line = lines[index] as Line;
    if (isBlank(line) || isRule(line)) continue;

    const beginsSection = starts.has(line) || (line.heading !== undefined && line.heading.depth <= 3);
    return !beginsSection && !endsTask(line);
  }
  return false;
}

/** What stands above the first nested checkbox is the description. The rest keeps its nesting, as subtasks. */
function taskLines({ text, body }: ChecklistItem, number: number, fields: string[]): string[] {
  const firstBox = body.findIndex((line) => checkboxOn(line));
  const notes = firstBox < 0 ? body : body.slice(0, firstBox);
  const nested = body.slice(notes.length);

  const isLong = text.length > MAX_TITLE;
  // Markdown drops the `#` signs that end a heading.
  const title = (isLong ? excerpt(text, 100) : text).replace(/(?<=^|\s)#+$/, "\\$&");
  const description = [...(isLong ? [text] : []), ...reindented(notes, 0)];
  while (description[0] === "") description.shift();
  while (description.at(-1) === "") description.pop();

  return [
    `### ${number}. ${title}`,
    ...fields,
    ...(description.length > 0 ? quotedDescription("- ", description) : []),
    ...(nested.length > 0 ? [fieldLine("- ", "Subtasks", ""), ...subtaskLines(nested, number)] : []),
  ];
}

function subtaskLines(lines: readonly Line[], parent: number): string[] {
  let count = 0;

  return reindented(lines, 2).map((text, position) => {
    const box = checkboxOn(lines[position] as Line);
    if (!box) return text;

    const indent = " ".repeat(text.search(/\S/));
    return `${indent}- [${box.isTicked ? "x" : " "}] ${parent}.${++count} ${box.text}`;
  });
}

/** Moves the lines sideways together, until the outermost is indented by `width`. */
function reindented(lines: readonly Line[], width: number): string[] {
  const written = lines.filter((line) => !isBlank(line));
  const margin = written.reduce((least, line) => Math.min(least, indentWidth(line)), Number.POSITIVE_INFINITY);

  return lines.map((line) => {
    return isBlank(line) ? "" : " ".repeat(indentWidth(line) - margin + width) + line.text.trimStart();
  });
}
