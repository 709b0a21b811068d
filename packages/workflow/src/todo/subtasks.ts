import { bulletOf, type Field, fieldLine, lastLineOf } from "./fields.js";
import { type Line, type Source, scan } from "./lines.js";
import { Patch } from "./patch.js";
import { joinPointer, splitPointer } from "./pointer.js";
import { findSection, notFound, refuseTwins, type Section } from "./sections.js";
import { escapeTitle, unescapeText } from "./text.js";
import type { Pointer, Subtask } from "./types.js";

const CHECKBOX = /^(\s*[-*+]\s+)\[([ xX]?)\]\s+(?:(\d{1,15})\.(\d{1,9})[.:]?(?:\s+|$))?/;
/** After the Subtasks key, this keeps the number of a removed subtask taken. */
const NOTE = /<!-- Numbers up to \d+\.(\d{1,9}) are used\. -->/;

/** A checkbox that a person left unnumbered takes the next free number. */
export function subtasksIn(section: Section): { subtask: Subtask; line: Line; bullet: string; isNumbered: boolean }[] {
  const parent = section.number;
  const boxes = section.fields
    .flatMap((field) => (field.key === "subtasks" ? field.children : []))
    .flatMap((line) => {
      const match = line.isHidden ? null : CHECKBOX.exec(line.text);
      return match ? [{ line, match }] : [];
    });
  let highest = boxes.reduce((most, { match }) => Math.max(most, Number(match[4] ?? 0)), notedIndex(section));
  return boxes.map(({ line, match }) => {
    const { title, ...pointer } = splitPointer(line.text.slice(match[0].length).trim());
    const number = `${parent}.${Number(match[4] ?? ++highest)}`;
    const status = match[2]?.toLowerCase() === "x" ? "completed" : "not_started";
    const subtask: Subtask = { number, level: "subtask", title: unescapeText(title), status, parent, ...pointer };
    return { subtask, line, bullet: match[1] ?? "", isNumbered: match[4] !== undefined };
  });
}

export function addSubtask(
  text: string,
  parent: number,
  subtask: { title: string } & Pointer,
): { text: string; number: string } {
  const source = scan(text);
  const section = findSection(source, parent);
  const siblings = subtasksIn(section);
  const highest = siblings.reduce(
    (most, each) => Math.max(most, Number(each.subtask.number.split(".")[1])),
    notedIndex(section),
  );
  const number = `${parent}.${highest + 1}`;
  const list = section.fields.filter((field) => field.key === "subtasks").at(-1);
  const bullet = bulletOf(list ?? section.status);
  const itemBullet = siblings[0]?.bullet ?? `${bullet.replace(/\S/, " ")}- `;
  const item = `${itemBullet}[ ] ${number} ${joinPointer(escapeTitle(subtask.title), subtask)}`;
  const patch = withNumbersWritten(new Patch(source), section);
  const added = list ? [item] : [fieldLine(bullet, "Subtasks", ""), item];
  patch.addAfter(lastLineOf(list ?? section.fields.at(-1) ?? section.status), added);
  return { text: patch.toString(), number };
}

export function setSubtask(text: string, number: string, isDone: boolean): string {
  const source = scan(text);
  const { subtask, line } = findSubtask(source, number);
  if ((subtask.status === "completed") === isDone) return text;
  return new Patch(source).replace(line, line.text.replace(/\[[ xX]?\]/, isDone ? "[x]" : "[ ]")).toString();
}

/** What `edit` leaves out stays, and an empty file or agent is taken away. */
export function editSubtask(text: string, number: string, edit: { title?: string | undefined } & Pointer): string {
  const source = scan(text);
  const { subtask, line } = findSubtask(source, number);

  const box = CHECKBOX.exec(line.text)?.[0] ?? "";
  const title =
    edit.title === undefined ? splitPointer(line.text.slice(box.length).trim()).title : escapeTitle(edit.title);
  const place = edit.file === undefined ? subtask : edit;
  const pointer = { file: place.file, line: place.line, agent: edit.agent ?? subtask.agent };

  return new Patch(source).replace(line, box + joinPointer(title, pointer)).toString();
}

export function findSubtask(source: Source, number: string): { section: Section; subtask: Subtask; line: Line } {
  const parent = /^(\d+)\.\d+$/.exec(number)?.[1];
  if (parent === undefined) throw notFound(number);

  const section = findSection(source, Number(parent));
  const found = subtasksIn(section).filter(({ subtask }) => subtask.number === number);
  refuseTwins(
    `Subtask ${number}`,
    found.map(({ line }) => line),
  );
  if (!found[0]) throw notFound(number);

  return { section, ...found[0] };
}

/** Unnumbered boxes are counted after the others, so their numbers are written down before one comes or goes. */
export function withNumbersWritten(patch: Patch, section: Section): Patch {
  for (const { line, subtask, isNumbered } of subtasksIn(section)) {
    if (!isNumbered) patch.replace(line, line.text.replace("]", `] ${subtask.number}`));
  }
  return patch;
}

/** The value of the Subtasks field, once it says that the numbers up to `index` are used. */
export function withSubtaskNote(section: Section, list: Field, index: number): string {
  const highest = Math.max(index, notedIndex(section));

  return `${list.value.replace(NOTE, "").trim()} <!-- Numbers up to ${section.number}.${highest} are used. -->`.trim();
}

function notedIndex({ fields }: Section): number {
  const list = fields.find(({ key }) => key === "subtasks");

  return Number(NOTE.exec(list?.value ?? "")?.[1] ?? 0);
}
